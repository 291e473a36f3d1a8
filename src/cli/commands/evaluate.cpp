#include "study/jobs/evaluate.hpp"

#include "cli/command.hpp"

namespace progsig {
void declare_evaluate(Command& command) {
    auto& request = command.make_state<EvaluateRequest>();
    declare_options(command, request);
    command.add_example(
        "progsig evaluate --model model.json --expression new.tsv --clinical new.clin.tsv --report new");
    command.add_example("progsig evaluate --clinical patients.tsv --score risk --time os_days --event os_event");
    command.set_table_job(
        "evaluation",
        [&request](const CommonOptions& common_options) { return evaluate_cohort(request, common_options.seed); },
        true);
}
}  // namespace progsig
