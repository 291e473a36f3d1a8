#pragma once
#include "core/outcome.hpp"
#include "stats/accuracy.hpp"

namespace progsig {
/// Harrell's C of `first` minus that of `second`, given both from compute_concordance(), with the unbiased variance of
/// Kang et al. (2015), as in R's compareC. Falls back to the jackknife variance where that is not positive.
[[nodiscard]] NormalEstimate compute_concordance_difference(Values first, const Accuracy& first_c, Values second,
                                                            const Accuracy& second_c, const Survival& survival);
}  // namespace progsig
