// The output destinations of a command.
#include "cli/command.hpp"
#include "cli/notes.hpp"
#include "core/names.hpp"
#include "core/progress.hpp"
#include "io/output.hpp"
#include "run/result_files.hpp"

namespace progsig {
void Command::protect_inputs(const InputSources& inputs) {
    append(indirect_inputs_, inputs);
    require_distinct_output(output_path_, list_input_paths(inputs));
}

void Command::set_file_job(JobFunction job) {
    add_string("output", output_path_, "Write to this file in place of standard output");
    job_ = [this, job = std::move(job)](const CommonOptions& common_options) {
        require_distinct_output(output_path_, get_input_paths());
        CommandOutput output = job(common_options);
        throw_if_cancelled();
        if (output_path_.empty() || output_path_ == "-") return output;
        write_file(output_path_, output.text);
        output.text.clear();
        return output;
    };
}

void Command::set_text_job(std::function<std::string(const CommonOptions&)> job) {
    set_file_job([job = std::move(job)](const CommonOptions& common_options) {
        return CommandOutput{.text = job(common_options)};
    });
}

void Command::set_table_job(const std::string& table_name, std::function<Results(const CommonOptions&)> job,
                            bool has_report_flag) {
    auto& report_directory = make_state<std::string>();
    set_file_job([this, &report_directory, table_name, job = std::move(job)](const CommonOptions& common_options) {
        if (!report_directory.empty()) check_output_directory({report_directory, name_, get_input_paths()});
        CommandOutput output{.results = job(common_options), .main_table = table_name};
        show_notes(output.results);
        if (!report_directory.empty()) write_report({report_directory, name_, get_input_paths()}, output.results);
        if (!common_options.returns_results || !output_path_.empty())
            output.text = table_text(output.results.table(table_name));
        return output;
    });
    if (has_report_flag)
        add_string("report", report_directory, "Also write every table, the figures and a report into this directory");
}

void Command::set_report_job(std::function<Results(const CommonOptions&)> job) {
    set_results_job(
        [job = std::move(job)](const CommonOptions& common_options, const std::optional<OutputDirectory>& directory) {
            CommandOutput output{.results = job(common_options)};
            show_notes(output.results);
            if (directory) write_report(*directory, output.results);
            return output;
        });
}

void Command::set_results_job(
    const std::function<CommandOutput(const CommonOptions&, const std::optional<OutputDirectory>&)>& job) {
    set_directory_job(job);
    find_by_name(flags_, "output")->is_required_only_as_flag = true;
    job_ = [this, job, directory_job = std::move(job_)](const CommonOptions& common_options) {
        return common_options.returns_results && output_path_.empty() ? job(common_options, std::nullopt)
                                                                      : directory_job(common_options);
    };
}

void Command::set_directory_job(std::function<CommandOutput(const CommonOptions&, const OutputDirectory&)> job,
                                const std::string& default_directory) {
    output_path_ = default_directory;
    add_string("output", output_path_,
               "Directory for the results; files that this command wrote there before are replaced");
    if (default_directory.empty()) require_flag("output");
    job_ = [this, job = std::move(job)](const CommonOptions& common_options) {
        const OutputDirectory directory{output_path_, name_, get_input_paths()};
        check_output_directory(directory);
        return job(common_options, directory);
    };
}
}  // namespace progsig
