#pragma once
#include "stats/group_tests.hpp"
#include "validation/estimate_table.hpp"
#include "validation/validate.hpp"

namespace progsig {
/// Selects the test by the number of non-empty groups. For two groups, the effect is the second versus the first.
[[nodiscard]] inline TestResult compare_group_values(std::vector<Vector> groups,
                                                     ValidateOptions::TestFamily test_family) {
    std::erase_if(groups, [](const Vector& group) { return group.empty(); });
    const bool by_ranks = test_family == ValidateOptions::TestFamily::ranks;
    if (groups.size() == 2)
        return by_ranks ? run_rank_sum_test(groups[1], groups[0]) : run_welch_t_test(groups[1], groups[0]);
    return by_ranks ? run_kruskal_wallis_test(groups) : run_anova(groups);
}

/// Adds a row to score_by_trait or tumour_normal, for the variable or gene `name`. Its `fdr` is NA.
template <class Columns>
void add_group_test_row(TypedTable<Columns>& table, const EvaluationCohort& cohort, const std::string& name,
                        size_t patient_count, const TestResult& result) {
    add_cohort_row(table, cohort, name, patient_count, result.test, result.measure, result.effect, result.lower,
                   result.upper, result.statistic, result.p, missing,
                   std::isnan(result.p) ? "too few patients or no variation" : "ok");
}
}  // namespace progsig
