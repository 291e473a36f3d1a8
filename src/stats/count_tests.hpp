#pragma once
#include "core/matrix.hpp"
#include "stats/test_result.hpp"

// Tests of contingency tables. Empty rows and columns are ignored.
namespace progsig {
/// Cross-tabulates patients by the levels (0, 1, ...) of two variables, excluding patients with a missing level.
[[nodiscard]] Matrix make_contingency_table(Values row_level, size_t row_count, Values column_level,
                                            size_t column_count);

/// Pearson's test, with Yates's correction for 2 x 2 as in R. The effect is Cramer's V, without the correction.
[[nodiscard]] TestResult run_chi_squared_test(const Matrix& counts);

/// p is the probability, given the margins, of a table at most as probable as `counts`. For 2 x 2 the effect is the
/// conditional maximum-likelihood odds ratio (0,0)(1,1) / (0,1)(1,0) with its exact interval; otherwise Cramer's V.
/// p is `missing` for a larger table whose margins admit too many tables to enumerate.
[[nodiscard]] TestResult run_fisher_test(const Matrix& counts);

/// Fisher's test if an expected count is below 5 and the tables can be enumerated; otherwise chi-square.
[[nodiscard]] TestResult run_contingency_test(const Matrix& counts);

/// Returns P(X >= observed_count) for `draw_count` draws from a population that has `success_count` successes.
[[nodiscard]] double compute_hypergeometric_upper_p(size_t observed_count, size_t success_count, size_t population_size,
                                                    size_t draw_count);
}  // namespace progsig
