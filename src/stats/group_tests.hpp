#pragma once
#include "stats/test_result.hpp"

// Tests of a numeric variable between groups, with R's defaults. A positive effect means that x is higher than y.
namespace progsig {
/// Welch's test. The effect is the difference in means.
[[nodiscard]] TestResult run_welch_t_test(Values x, Values y);
[[nodiscard]] TestResult run_paired_t_test(Values x, Values y);
/// One-way analysis of variance. The effect is the between-group proportion of variance. Empty groups are ignored.
[[nodiscard]] TestResult run_anova(const std::vector<Vector>& groups);

/// Wilcoxon-Mann-Whitney test: exact if both groups have under 50 values and no ties, else a normal approximation with
/// continuity correction. The effect is P(x > y) - P(x < y), with DeLong's interval.
[[nodiscard]] TestResult run_rank_sum_test(Values x, Values y);
/// Wilcoxon's paired test: exact for under 50 pairs without ties or zeros. The effect is the proportion of the rank sum
/// with x > y minus the proportion with x < y.
[[nodiscard]] TestResult run_signed_rank_test(Values x, Values y);
/// The effect is the between-group proportion of the variance of ranks. Empty groups are ignored.
[[nodiscard]] TestResult run_kruskal_wallis_test(const std::vector<Vector>& groups);

/// Groups `values` by level 0, 1, ..., excluding patients with a missing value or level.
[[nodiscard]] std::vector<Vector> split_by_level(Values values, Values level, size_t level_count);
}  // namespace progsig
