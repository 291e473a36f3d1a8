#pragma once
#include "core/types.hpp"

// Summaries of one or two vectors. Inputs hold no missing values; too few values give `missing`.
namespace progsig {
[[nodiscard]] double compute_sum(Values x);
[[nodiscard]] double compute_dot_product(Values x, Values y);
[[nodiscard]] double compute_mean(Values x);
/// With n - 1 in the denominator.
[[nodiscard]] double compute_variance(Values x);
[[nodiscard]] double compute_standard_deviation(Values x);
/// Linear interpolation between order statistics (R's type 7).
[[nodiscard]] double compute_quantile(Values x, double probability);
[[nodiscard]] double compute_median(Values x);
[[nodiscard]] bool is_constant(Values x);
/// Throws FitError, which names `subject`, unless at least two values differ.
void require_variation(Values values, std::string_view subject = "the score");
[[nodiscard]] Vector remove_missing_values(Values x);

[[nodiscard]] Scaling compute_scaling(Values x);
/// Turns x into z-scores in place.
Scaling standardise_values(std::span<double> x);

/// Returns the indices that sort x; the sort is stable.
[[nodiscard]] Indices argsort_ascending(Values x);
[[nodiscard]] Indices argsort_descending(Values x);
/// 1 to n; ties share the mean of their ranks.
[[nodiscard]] Vector compute_ranks(Values x);

/// `missing` if either is constant.
[[nodiscard]] double compute_pearson_correlation(Values x, Values y);
[[nodiscard]] double compute_spearman_correlation(Values x, Values y);

/// Benjamini and Hochberg (1995) adjusted p-values. A missing p stays missing and does not count as a test.
[[nodiscard]] Vector compute_fdr(Values p);
}  // namespace progsig
