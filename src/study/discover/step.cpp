#include "study/discover/step.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

// One line per method: its name in a study file, and the function, defined in its own file, that reads its keys.
// clang-format off
#define PROGSIG_STEPS(STEP) \
    STEP("list", read_list_step) \
    STEP("genes", read_genes_step) \
    STEP("diffexp", read_diffexp_step) \
    STEP("rank-aggregation", read_rank_aggregation_step) \
    STEP("ssgsea", read_ssgsea_step) \
    STEP("estimate", read_estimate_step) \
    STEP("cluster", read_cluster_step) \
    STEP("modules", read_modules_step) \
    STEP("regulators", read_regulators_step) \
    STEP("coexpression", read_coexpression_step) \
    STEP("gsea", read_gsea_step) \
    STEP("repeated-lasso", read_repeated_lasso_step) \
    STEP("bootstrap-lasso", read_bootstrap_lasso_step) \
    // end of the list
// clang-format on

namespace progsig {
#define PROGSIG_DECLARE_STEP(method, read) Step read(Settings&);
PROGSIG_STEPS(PROGSIG_DECLARE_STEP)

Step read_step(Settings& settings) {
#define PROGSIG_STEP_NAME(method, read) method,
#define PROGSIG_STEP_READER(method, read) read,
    const std::vector readers{PROGSIG_STEPS(PROGSIG_STEP_READER)};
    settings.require_key("method");
    size_t method = 0;
    settings.add_choice("method", method, {PROGSIG_STEPS(PROGSIG_STEP_NAME)}, "How the step finds its features");
    Step step = readers[method](settings);
    std::erase(step.dependencies, "");
    step.run = [run = std::move(step.run)](const StepInput& input) {
        try {
            return run(input);
        } catch (const InputError& error) {
            throw InputError("step '{}': {}", input.name, error.what());
        }
    };
    return step;
}

const Cohort& StepInput::get_cohort(std::string_view cohort_name) const {
    for (const Cohort& candidate : cohorts)
        if (cohort_name.empty() ? candidate.role == Role::train : candidate.name == cohort_name) return candidate;
    throw InputError("'{}' is not a train or validate cohort. {}", cohort_name,
                     format_suggestion(cohort_name, get_names(cohorts)));
}
}  // namespace progsig
