#pragma once
#include <memory>

#include "core/input_source.hpp"
#include "core/options.hpp"

namespace progsig {
/// One table of a study file. Declaring an option reads it immediately and records the resolved value, default or not.
/// Copies refer to the same table. Errors name the file, line and key.
class Settings : public Options {
public:
    /// `path` identifies the source in error messages; relative paths are resolved against its directory.
    [[nodiscard]] static Settings parse_toml(std::string_view toml_text, const std::string& path);
    /// Takes unset keys from `preset`. Tables are merged key by key, as are elements of an array of tables with
    /// the same `name`. A preset's [cohort] table supplies defaults for every [[cohort]].
    void inherit_defaults(const Settings& preset);
    /// Sets a key, at any depth, to an input that an option declared with add_file() or its relatives then reads.
    /// Missing tables and lists are created. Throws InputError if the key is malformed or conflicts with the document.
    void bind_input(const InputBinding& binding);
    /// Moves the keys in `names` to a new document. Call it before they are declared.
    [[nodiscard]] Settings extract_keys(const Names& names);
    /// Overrides the file's value of `name`, for a command-line flag.
    void override_value(std::string_view name, size_t value);

    void add_number(std::string_view name, double& value, std::string_view help, Bounds bounds = {}) override;
    void add_count(std::string_view name, size_t& value, std::string_view help, Bounds bounds = {}) override;
    void add_flag(std::string_view name, bool& value, std::string_view help) override;
    /// A number or boolean is converted to a string, so `event_value = 2` needs no quotes.
    void add_string(std::string_view name, std::string& value, std::string_view help) override;
    /// A scalar is read as a one-element list.
    void add_number_list(std::string_view name, Vector& values, std::string_view help, Bounds bounds = {}) override;
    void add_string_list(std::string_view name, Names& values, std::string_view help) override;
    void add_file(std::string_view name, InputSource& input, std::string_view help) override;
    void add_file_list(std::string_view name, InputSources& inputs, std::string_view help) override;
    void add_file_or_keyword(std::string_view name, InputSource& input, const Names& keywords,
                             std::string_view help) override;

    [[nodiscard]] bool has_key(std::string_view name) const;
    [[nodiscard]] bool has_string(std::string_view name) const;
    [[nodiscard]] bool has_table(std::string_view name) const;
    [[nodiscard]] Names get_keys() const;
    /// Throws InputError if the key is missing, reporting a likely misspelling if there is one.
    void require_key(std::string_view name) const;
    /// Returns the nested table `name`, or an empty table if it is missing.
    [[nodiscard]] Settings declare_table(std::string_view name);
    /// Returns the elements of [[name]]; a single [name] is read as a one-element array.
    [[nodiscard]] std::vector<Settings> declare_tables(std::string_view name);
    /// Throws an InputError that starts with the file, line and key.
    [[noreturn]] void throw_key_error(std::string_view name, std::string_view message) const;

    /// Throws InputError for any undeclared key in the whole file. Call it after all options are declared.
    void reject_unknown_keys() const;
    /// Returns every declared setting of this table as TOML, with absolute paths. An input in memory is "memory:LABEL".
    [[nodiscard]] std::string format_resolved_toml() const;
    /// Every declared input of the whole file, in order of declaration, except keywords.
    [[nodiscard]] const InputSources& inputs() const;

private:
    struct Document;
    struct TableState;
    Settings(std::shared_ptr<Document> document, TableState* state) : document_(std::move(document)), state_(state) {}
    void add_indexed_choice(std::string_view name, const Names& choices, size_t current_index,
                            std::function<void(size_t)> set_index, std::string_view help) override;
    /// `text` is the key's value, or an element of it.
    [[nodiscard]] InputSource resolve_input(std::string_view name, const std::string& text, const Names& keywords);

    std::shared_ptr<Document> document_;
    TableState* state_;
};

/// Returns `text` as a quoted, escaped TOML string.
[[nodiscard]] std::string format_toml_string(const std::string& text);
}  // namespace progsig
