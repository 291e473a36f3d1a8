#include "core/format.hpp"
#include "results/tables/validation.hpp"
#include "stats/correlation_tests.hpp"
#include "stats/summary.hpp"
#include "validation/group_tests.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
TestResult test_variable_association(const ClinicalVariable& variable, Values score,
                                     ValidateOptions::TestFamily test_family) {
    if (!variable.levels.empty())
        return compare_group_values(split_by_level(score, variable.values, variable.levels.size()), test_family);
    const Indices observed_indices = find_observed_indices(variable.values);
    const auto test = test_family == ValidateOptions::TestFamily::ranks ? run_spearman_test : run_pearson_test;
    return test(select_elements(score, observed_indices), select_elements(variable.values, observed_indices));
}

void add_variable_points(TypedTable<schema::trait_values_columns>& table, const EvaluationCohort& cohort,
                         const ClinicalVariable& variable) {
    const Indices observed_indices = find_observed_indices(variable.values);
    for (const size_t i :
         select_elements(observed_indices, argsort_ascending(select_elements(variable.values, observed_indices)))) {
        const bool is_number = variable.levels.empty();
        const char* group_label = cohort.group[i] == 1 ? "high" : "low";
        add_cohort_row(
            table, cohort, variable.name, is_number ? "" : variable.levels[static_cast<size_t>(variable.values[i])],
            is_number ? variable.values[i] : missing, cohort.source->cohort.patients[cohort.patient_indices[i]],
            cohort.score[i], std::isnan(cohort.group[i]) ? Cell() : Cell(group_label));
    }
}
}  // namespace

Results test_score_associations(const ValidationContext& context) {
    const ValidateOptions& options = context.options;
    TypedTable test_table(schema::score_by_trait);
    TypedTable points(schema::trait_values);
    for (const EvaluationCohort& cohort : context.cohorts)
        for (const ClinicalVariable& variable : select_nonconstant_variables(cohort, context.variable_names)) {
            add_group_test_row(test_table, cohort, variable.name, find_observed_indices(variable.values).size(),
                               test_variable_association(variable, cohort.score, options.tests));
            add_variable_points(points, cohort, variable);
        }
    Results results;
    if (test_table.row_count() == 0) return results;
    results.add_table(schema::score_by_trait, fill_fdr_column(test_table, {column::cohort}));
    results.add_table(schema::trait_values, points);
    results.methods.push_back(
        {"Clinical traits",
         format_text("Numbers were compared between groups by {}, and counts by the chi-square test, or Fisher's "
                     "exact test where an expected count was under five. False discovery rates were taken within each "
                     "cohort's family of tests.",
                     options.tests == ValidateOptions::TestFamily::ranks
                         ? "the Wilcoxon rank-sum or Kruskal-Wallis test, with each other by Spearman's correlation"
                         : "Welch's t-test or analysis of variance, with each other by Pearson's correlation"),
         {"Benjamini and Hochberg 1995, J R Stat Soc B 57:289"}});
    return results;
}
}  // namespace progsig
