#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// Stochastic gradient boosting of trees on the Cox partial likelihood (Friedman 2002; Ridgeway 1999), with the number
/// of trees chosen by cross-validation. The score is a log hazard ratio; importance is each feature's proportion of the
/// total gain.
[[nodiscard]] Fit fit_gbm(const TrainingSet& data, const LearnOptions& options);
}  // namespace progsig
