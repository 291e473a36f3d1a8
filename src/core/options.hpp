#pragma once
#include <functional>

#include "core/types.hpp"

namespace progsig {
class InputSource;

/// As the keywords of Options::add_file_or_keyword, accepts any text: the job decides whether it names a file.
inline const Names any_keyword{"*"};

/// The closed interval of valid values of a numeric option.
struct Bounds {
    double minimum = -infinity;
    double maximum = infinity;
};

/// Declares a method's settings once for every interface: the study file reads the key `max_genes`, the command line
/// accepts `--max-genes`. The variable's current value is the default; `missing` or empty means "not set".
/// The command line assigns the variable later, so it must outlive the declaration, which must not branch on it.
class Options {
public:
    virtual ~Options() = default;
    virtual void add_number(std::string_view name, double& value, std::string_view help, Bounds bounds = {}) = 0;
    virtual void add_count(std::string_view name, size_t& value, std::string_view help, Bounds bounds = {}) = 0;
    virtual void add_flag(std::string_view name, bool& value, std::string_view help) = 0;
    virtual void add_string(std::string_view name, std::string& value, std::string_view help) = 0;
    virtual void add_number_list(std::string_view name, Vector& values, std::string_view help, Bounds bounds = {}) = 0;
    virtual void add_string_list(std::string_view name, Names& values, std::string_view help) = 0;
    /// An input: a file, a directory or data in memory. It must exist, is checksummed with the run, and is never
    /// overwritten.
    virtual void add_file(std::string_view name, InputSource& input, std::string_view help) = 0;
    virtual void add_file_list(std::string_view name, std::vector<InputSource>& inputs, std::string_view help) = 0;
    /// An input or one of `keywords`, such as the name of a resource.
    virtual void add_file_or_keyword(std::string_view name, InputSource& input, const Names& keywords,
                                     std::string_view help) = 0;

    /// One of `choices`, case-insensitive. `choices` lists the enumerators in the order of their values 0, 1, ...
    template <class Enum>
    void add_choice(std::string_view name, Enum& value, const Names& choices, std::string_view help) {
        add_indexed_choice(
            name, choices, static_cast<size_t>(value), [&value](size_t index) { value = static_cast<Enum>(index); },
            help);
    }

protected:
    virtual void add_indexed_choice(std::string_view name, const Names& choices, size_t current_index,
                                    std::function<void(size_t)> set_index, std::string_view help) = 0;
};
}  // namespace progsig
