#include "results/tables/validation.hpp"
#include "stats/summary.hpp"
#include "survival/cox.hpp"
#include "validation/group_comparison.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
/// One cut-off for all cohorts, so that their subgroups can be pooled.
double compute_pooled_median(const ValidationContext& context, const std::string& name) {
    Vector values;
    for (const EvaluationCohort& cohort : context.cohorts_with_follow_up)
        for (const ClinicalVariable& variable : select_nonconstant_variables(cohort, {name}))
            if (variable.levels.empty()) append(values, remove_missing_values(variable.values));
    return select_cut_off(values, {}, CutOffRule::median).value;
}

/// Likelihood ratio test of one slope per level versus a common slope, in a Cox model stratified by level.
void add_interaction_test(TypedTable<schema::subgroup_interaction_columns>& table, const EvaluationCohort& full_cohort,
                          const ClinicalVariable& variable) {
    EvaluationCohort cohort = full_cohort.select_observed(variable.values);
    const Vector level = remove_missing_values(variable.values);
    Indices strata(cohort.size());
    const Vector score = cohort.compute_standardised_score();
    Matrix slopes(cohort.size(), variable.levels.size());
    for (size_t i = 0; i < cohort.size(); ++i) {
        slopes(i, static_cast<size_t>(level[i])) = score[i];
        strata[i] = cohort.survival.get_stratum(i) * variable.levels.size() + static_cast<size_t>(level[i]);
    }
    cohort.survival.stratum = std::move(strata);
    try {
        cohort.require_events_and_variation();
        const CoxFit interaction_fit = fit_cox(slopes, cohort.survival);
        if (interaction_fit.get_degrees_of_freedom() < 2) throw FitError("fewer than two levels have events");
        const double statistic =
            std::fmax(2 * (interaction_fit.log_likelihood - fit_cox(score, cohort.survival).log_likelihood), 0);
        add_cohort_row(table, cohort, variable.name, statistic, interaction_fit.get_degrees_of_freedom() - 1,
                       compute_chi_squared_upper_p(statistic, interaction_fit.get_degrees_of_freedom() - 1), missing,
                       "ok");
    } catch (const FitError& error) {
        add_cohort_row(table, cohort, variable.name, missing, missing, missing, missing, error.what());
    }
}
}  // namespace

Results evaluate_subgroups(const ValidationContext& context) {
    GroupComparison comparison(schema::subgroup_kaplan_meier, schema::subgroups);
    TypedTable interactions(schema::subgroup_interaction);
    for (const EvaluationCohort& cohort : context.cohorts_with_follow_up)
        for (ClinicalVariable& variable : select_nonconstant_variables(cohort, context.options.subgroups)) {
            if (variable.levels.empty())
                variable = dichotomise_variable(variable, compute_pooled_median(context, variable.name));
            for (size_t level = 0; level < variable.levels.size(); ++level) {
                const EvaluationCohort subgroup = cohort.select_patients(
                    find_indices(cohort.size(), [&](size_t i) { return variable.values[i] == level; }));
                if (subgroup.size() > 0)
                    comparison.add_cohort(subgroup, {variable.name, variable.levels[level]}, subgroup.group);
            }
            add_interaction_test(interactions, cohort, variable);
        }
    Results results;
    if (interactions.row_count() == 0) return results;
    results.add_table(schema::subgroups, comparison.make_contrast_table());
    results.add_table(schema::subgroup_kaplan_meier, comparison.curves());
    results.add_table(schema::subgroup_interaction, fill_fdr_column(interactions, {column::cohort}));
    results.methods.push_back(
        {"Subgroups",
         "The risk groups were compared within each level of the clinical traits, numeric traits being cut at their "
         "median over all cohorts unless a cut-off was set. Whether the score's effect differed between levels was "
         "tested by the likelihood ratio in a Cox model stratified by level.",
         {}});
    return results;
}
}  // namespace progsig
