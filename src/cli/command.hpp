#pragma once
#include <memory>
#include <optional>

#include "config/settings.hpp"
#include "core/input_source.hpp"
#include "core/results.hpp"
#include "io/output_directory.hpp"
#include "report/plot/drawing.hpp"
#include "run/job.hpp"

namespace progsig {
inline constexpr std::string_view program_summary = "prognostic signatures from tumour expression and follow-up";

class Cache;

/// The flags that every command accepts, and what its front end supplies.
struct CommonOptions {
    size_t seed = 1;
    bool has_seed = false;
    size_t thread_count = 0;
    bool quiet = false;
    Cache* cache = nullptr;        // set while running a shard or merging shards
    bool returns_results = false;  // the caller reads the tables and models of CommandOutput, so -o is optional
    const Results* stored_results = nullptr;  // the input of the API's commands that render results

    /// Returns the seed that overrides a study's seed, if --seed was passed.
    [[nodiscard]] std::optional<size_t> get_seed_override() const {
        return has_seed ? std::optional(seed) : std::nullopt;
    }
};

/// What a job produced. The program prints only `text`.
struct CommandOutput {
    std::string text;
    Results results;
    std::string main_table;  // the name of the table that the program prints, if any
    std::vector<Signature> models;
    Drawing figure;
    std::string error;  // if set, the job failed after it produced the rest; the front end reports an InputError
};

/// One declared flag or positional argument.
struct Flag {
    enum class Kind { number, count, boolean, text, file, choice };
    std::string name;
    std::string help;
    Kind kind;
    bool is_list = false;
    std::string default_value;  // as displayed in help
    Names choices;              // the valid choices, or the keywords accepted instead of a file
    bool required = false;
    bool is_required_only_as_flag = false;  // settings may omit it
    /// Declares the flag to the interface that assigns its value.
    std::function<void(Options&)> declare_to;

    [[nodiscard]] bool is_positional() const;
    /// Returns its key in settings.
    [[nodiscard]] std::string get_key() const;
    [[nodiscard]] bool is_required_key() const { return required && !is_required_only_as_flag; }
    /// Returns the command-line forms, such as "-o" and "--output".
    [[nodiscard]] Names get_spellings() const;
    /// Returns the value placeholder for help, such as "FILE".
    [[nodiscard]] std::string get_placeholder() const;
    /// Returns the help text, including the choices.
    [[nodiscard]] std::string format_description() const;
};

class Command;
struct CommandEntry {
    const char* name;
    const char* group;  // heading in the list of commands
    const char* summary;
    void (*declare_options)(Command&);
};

/// One subcommand: its flags, and the job that runs once they are parsed. The parser, the manual page, the shell
/// completions and the C API all read these declarations.
class Command : public Options {
public:
    using JobFunction = std::function<CommandOutput(const CommonOptions&)>;

    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    /// Declares the flags and the job of `entry`.
    void initialise(const CommandEntry& entry);

    /// Returns default-constructed storage for flag values, with the lifetime of the command.
    template <class State>
    State& make_state() {
        return *static_cast<State*>(states_.emplace_back(std::make_shared<State>()).get());
    }

    // An upper-case name ("STUDY") declares a positional argument, which is required unless it is a list.
    void add_number(std::string_view name, double& value, std::string_view help, Bounds bounds = {}) override;
    void add_count(std::string_view name, size_t& value, std::string_view help, Bounds bounds = {}) override;
    void add_flag(std::string_view name, bool& value, std::string_view help) override;
    void add_string(std::string_view name, std::string& value, std::string_view help) override;
    void add_number_list(std::string_view name, Vector& values, std::string_view help, Bounds bounds = {}) override;
    void add_string_list(std::string_view name, Names& values, std::string_view help) override;
    void add_file(std::string_view name, InputSource& input, std::string_view help) override;
    void add_file_list(std::string_view name, InputSources& inputs, std::string_view help) override;
    void add_file_or_keyword(std::string_view name, InputSource& input, const Names& keywords,
                             std::string_view help) override;
    /// Declares the argument STUDY, for load_study().
    void add_study(std::string_view help);
    void require_flag(std::string_view name);
    /// Shown under the flags in --help.
    void add_example(std::string_view text);

    // A command's declaration ends by setting its job with one of these.
    /// Writes the job's text to standard output or -o FILE.
    void set_text_job(std::function<std::string(const CommonOptions&)> job);
    /// Writes the table `table_name` to standard output or -o FILE, and the notes to standard error.
    /// With `has_report_flag`, --report DIR also writes every table, the figures and a report.
    void set_table_job(const std::string& table_name, std::function<Results(const CommonOptions&)> job,
                       bool has_report_flag = false);
    /// Writes every table, the figures and a report into -o DIR.
    void set_report_job(std::function<Results(const CommonOptions&)> job);
    /// The job writes -o DIR itself. Only a caller that reads the results may omit the directory.
    void set_results_job(
        const std::function<CommandOutput(const CommonOptions&, const std::optional<OutputDirectory>&)>& job);
    /// The job writes -o DIR itself. The flag is required if `default_directory` is empty.
    void set_directory_job(std::function<CommandOutput(const CommonOptions&, const OutputDirectory&)> job,
                           const std::string& default_directory = {});
    /// The job writes any output files itself.
    void set_job(JobFunction job) { job_ = std::move(job); }

    /// Adds --shard i/n; call it after setting the job. The flag runs `work` instead of the job, with a cache, and
    /// -o names the shard file for `merge`, which reruns the command with the cached results of all shards.
    void enable_sharding(std::function<void(const CommonOptions&)> work);

    /// Assigns the flags from `settings`, in place of a command line. For a command with STUDY and without the key
    /// `study`, the other keys are the study itself. Throws InputError for an invalid, unknown or missing key.
    void read_settings(Settings settings);
    /// Parses the study, and protects its inputs; valid once the flags are assigned.
    [[nodiscard]] Study load_study(const CommonOptions& common_options);

    [[nodiscard]] const std::vector<Flag>& flags() const { return flags_; }
    [[nodiscard]] Names get_keys() const;
    [[nodiscard]] const Names& examples() const { return examples_; }
    /// Returns the inputs other than keywords; valid once the flags are parsed.
    [[nodiscard]] InputSources get_inputs() const;
    [[nodiscard]] Names get_input_paths() const { return list_input_paths(get_inputs()); }
    /// Registers indirect inputs, such as the files of a study. Throws InputError if -o is one of them.
    void protect_inputs(const InputSources& inputs);
    /// Equivalent to passing -o.
    void set_output_path(const std::string& path) { output_path_ = path; }
    [[nodiscard]] CommandOutput run_job(const CommonOptions& common_options) const;

private:
    void add_indexed_choice(std::string_view name, const Names& choices, size_t current_index,
                            std::function<void(size_t)> set_index, std::string_view help) override;
    Flag& register_flag(std::string_view name, std::string_view help, Flag::Kind kind, bool is_list,
                        std::string default_value);
    /// Writes the job's text to -o FILE, if that is set.
    void set_file_job(JobFunction job);

    std::string name_;
    std::vector<Flag> flags_;
    Names examples_;
    std::vector<std::shared_ptr<void>> states_;
    std::vector<std::function<void()>> pending_choices_;
    std::vector<std::function<InputSources()>> input_getters_;
    InputSources indirect_inputs_;
    std::string output_path_;
    std::optional<InputSource> study_input_;  // set if STUDY is declared
    std::optional<Settings> inline_study_;
    JobFunction job_;
};

/// For an option that accepts only files. Throws InputError if one of `inputs` is in memory.
[[nodiscard]] Names require_input_paths(const InputSources& inputs);

/// Declares --threads, --seed and --quiet. Call resolve_seed() after they are parsed.
void declare_common_flags(Command& command, CommonOptions& common_options);
void resolve_seed(CommonOptions& common_options);

[[nodiscard]] std::vector<CommandEntry> list_commands();
/// Throws InputError if `entries` has no command `name`.
[[nodiscard]] CommandEntry find_command(std::string_view name,
                                        const std::vector<CommandEntry>& entries = list_commands());
}  // namespace progsig
