#pragma once
#include "core/results.hpp"
#include "results/schema.hpp"
#include "validation/estimate_table.hpp"

namespace progsig {
struct Regression;

/// Compares survival in a low and a high group: the two tables of compare_risk_groups() with extra key columns.
class GroupComparison {
public:
    GroupComparison(const TableSchema& curves, const TableSchema& contrasts);

    /// `group` is 0, 1 or `missing` for each patient. `p`, if set, replaces that of the log-rank test.
    void add_cohort(const EvaluationCohort& cohort, const std::vector<Cell>& keys, Values group, double p = missing);
    [[nodiscard]] const Table& curves() const { return curves_; }
    [[nodiscard]] Table make_contrast_table() const { return contrasts_.to_table(); }

private:
    Table curves_;
    EstimateTable contrasts_;
};

/// One coefficient of a fit. Throws FitError if it is aliased or infinite.
[[nodiscard]] NormalEstimate get_coefficient_estimate(const Regression& fit, size_t column);
/// Returns the log hazard ratio per standard deviation of the score. Throws FitError if it is undefined.
[[nodiscard]] NormalEstimate estimate_log_hazard_per_sd(const EvaluationCohort& cohort);
/// Compares the score's C-index, `score_c_index`, with that of `comparator`, like make_paired_estimate_row().
[[nodiscard]] EstimateRow compare_concordance(const EvaluationCohort& cohort, const Accuracy& score_c_index,
                                              Values comparator);

inline constexpr EstimateSpec hazard_ratio_spec{EstimateSpec::ratio, column::hazard_ratio, column::p};

/// Compares the high- and low-risk groups of each cohort with follow-up.
/// Returns the tables judged_endpoints, kaplan_meier and risk_groups.
[[nodiscard]] Results compare_risk_groups(std::span<const ScoredCohort> cohorts);
}  // namespace progsig
