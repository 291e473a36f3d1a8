#include "cli/command.hpp"
#include "cli/notes.hpp"
#include "io/model_file.hpp"
#include "run/result_files.hpp"
#include "training/classification/request.hpp"

namespace progsig {
void declare_classify(Command& command) {
    auto& request = command.make_state<ClassifyRequest>();
    declare_options(command, request);
    command.require_flag("expression");
    command.add_example(
        "progsig classify --expression mirna.tsv --clinical tmb.tsv --outcome tmb --cases-from 10 -o tmb");
    command.add_example(
        "progsig classify --expression expr.tsv --clinical clinical.tsv --horizon 3 --traits age,stage -o 3y");
    command.set_results_job(
        [&request](const CommonOptions& common_options, const std::optional<OutputDirectory>& output) {
            TrainedModel trained = classify_cohort(request, common_options.seed);
            show_notes(trained.results);
            if (output) write_report(*output, trained.results, {{"model.json", format_model(trained.signature)}});
            return CommandOutput{.results = std::move(trained.results), .models = {std::move(trained.signature)}};
        });
}
}  // namespace progsig
