#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// A random survival forest (Ishwaran et al. 2008). The score is the trees' mean mortality; importance is the decrease
/// in the out-of-bag C-index when a feature is permuted, clamped at 0.
[[nodiscard]] Fit fit_rsf(const TrainingSet& data, const LearnOptions& options);
}  // namespace progsig
