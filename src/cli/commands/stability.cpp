#include "study/jobs/stability.hpp"

#include "cli/command.hpp"

namespace progsig {
void declare_stability(Command& command) {
    auto& request = command.make_state<StabilityRequest>();
    StabilityConfig& config = request.config;
    command.add_choice("resample", config.lasso.resampling, {"folds", "bootstrap"},
                       "What changes between rounds: the folds alone, or the patients too");
    declare_options(command, config);
    command.add_file("genes_file", request.genes_file, "The candidates, one a line (default: every gene)");
    command.add_flag("pairs", config.data.pairs,
                     "Use pairs of candidates: 1 where the first is above the second, else 0");
    command.add_string_list("covariates", config.data.covariates,
                            "Clinical columns kept in the fit, so that genes must add to them");
    request.cohort.declare_options(command);
    command.add_example("progsig stability --expression expr.tsv --clinical clin.tsv --time os_days --event os_event");
    command.set_table_job(
        "stability",
        [&request](const CommonOptions& common_options) {
            return run_stability_selection(request, common_options.seed);
        },
        true);
}
}  // namespace progsig
