// The commands that operate on a whole study.
#include "cli/command.hpp"
#include "cli/notes.hpp"
#include "config/presets.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "run/demo.hpp"
#include "run/example.hpp"
#include "run/stages.hpp"
#include "study/simulate/simulate.hpp"

namespace progsig {
namespace {
CommandOutput run_study(const Study& study, Job job, const CommonOptions& common_options,
                        const std::optional<OutputDirectory>& directory) {
    TrainedStudy trained = run_job_stages(*study.spec, {job, directory, common_options.cache});
    show_warnings(trained.last.results);
    CommandOutput output{.models = std::move(trained.earlier_signatures)};
    if (!trained.failure.empty()) {
        output.error = trained.failure + "\nThere is no final model.";
        if (directory)
            output.error += format_text(" The one before it is saved with its tables: {}/model{}.json", directory->path,
                                        output.models.size());
    } else {
        if (common_options.returns_results)
            output.text = job_summary(trained);
        else
            log_message(job_summary(trained));
        if (directory)
            log_message(job == Job::run ? format_text("Report: {}/report.html", directory->path)
                                        : format_text("Model: {}/model.json", directory->path));
        output.models.push_back(std::move(trained.last.signature));
    }
    output.results = std::move(trained.last.results);
    return output;
}

CommandOutput run_study_file(const std::string& path, const CommonOptions& common_options,
                             const OutputDirectory& directory) {
    return run_study(read_study(path, common_options.get_seed_override()), Job::run, common_options, directory);
}

void declare_job(Command& command, Job job) {
    command.add_study("The study file; progsig init prints one to start from");
    command.set_results_job(
        [&command, job](const CommonOptions& common_options, const std::optional<OutputDirectory>& directory) {
            return run_study(command.load_study(common_options), job, common_options, directory);
        });
    command.enable_sharding([&command, job](const CommonOptions& common_options) {
        std::ignore =
            run_job_stages(*command.load_study(common_options).spec, {.job = job, .cache = common_options.cache});
    });
}
}  // namespace

void declare_train(Command& command) {
    command.add_example("progsig train study.toml -o results");
    declare_job(command, Job::train);
}

void declare_run(Command& command) {
    command.add_example("progsig run study.toml -o results");
    declare_job(command, Job::run);
}

void declare_check(Command& command) {
    command.add_study("The study file");
    command.add_example("progsig check study.toml");
    command.set_text_job(
        [&command](const CommonOptions& common_options) { return check_study(command.load_study(common_options)); });
}

void declare_demo(Command& command) {
    auto& recipe = command.make_state<std::string>();
    recipe = "irls";
    command.add_string("recipe", recipe, "The recipe to show: " + join_strings(list_preset_names("demo")));
    command.add_example("progsig demo -o demo");
    command.set_directory_job(
        [&recipe](const CommonOptions& common_options, const OutputDirectory& output) {
            log_message(format_text("Simulating a study in {}/data", output.path));
            return run_study_file(write_demo_study(recipe, output.path + "/data", common_options.seed), common_options,
                                  output);
        },
        "demo");
}

void declare_example(Command& command) {
    auto& name = command.make_state<std::string>();
    command.add_string("NAME", name, "The example: " + join_strings(list_preset_names("example")));
    command.add_example("progsig resources get example_irls; progsig example irls -o irls");
    command.set_directory_job(
        [&name](const CommonOptions& common_options, const OutputDirectory& output) {
            return run_study_file(write_example_study(name, output.path + "/data"), common_options, output);
        },
        "example");
}

void declare_simulate(Command& command) {
    auto& options = command.make_state<SimulateOptions>();
    declare_options(command, options);
    command.add_example("progsig simulate --patients 400,200,200 --genes 2000 --effects 10 -o simulated");
    command.add_example("progsig simulate --effects 0 -o noise");
    command.set_directory_job([&options](const CommonOptions& common_options, const OutputDirectory& output) {
        write_output_directory(output, make_simulated_files(simulate_study(options, common_options.seed), ""));
        log_message(format_text("Study: {}/study.toml", output.path));
        return CommandOutput();
    });
}
}  // namespace progsig
