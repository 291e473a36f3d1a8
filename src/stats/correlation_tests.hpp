#pragma once
#include "stats/test_result.hpp"

// The effect is the correlation, tested by Student's t on n - 2 degrees of freedom, with an interval from Fisher's z.
namespace progsig {
[[nodiscard]] TestResult run_pearson_test(Values x, Values y);
/// The variance of z is taken as 1.06 / (n - 3) (Fieller, Hartley and Pearson 1957).
[[nodiscard]] TestResult run_spearman_test(Values x, Values y);
}  // namespace progsig
