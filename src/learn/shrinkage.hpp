#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// A Cox score with no tuning: the posterior mean of the coefficients under a prior that is fixed in advance.
/// Every feature has a small effect, and a few may have a large one (docs/methods/model-choice.md).
/// With more features than `max_features`, it is fitted to those with the largest score statistics.
/// Costs O(patients x features). Throws FitError if there is no event or no feature varies.
[[nodiscard]] Fit fit_shrinkage(const TrainingSet& data, size_t max_features);
}  // namespace progsig
