#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// Componentwise likelihood-based boosting (Binder and Schumacher 2008) on standardised genes, with Efron's ties.
/// Each step takes the gene with the largest U^2 / (I + penalty) and adds U / (I + penalty) to its coefficient.
[[nodiscard]] Vector fit_coxboost_coefficients(const TrainingSet& data, double penalty, size_t step_count);

/// The learner: searches for a penalty at which cross-validation selects 50 to 190 steps, then selects among up to
/// 500 steps. Throws FitError if the optimal step count is 0.
[[nodiscard]] Fit fit_coxboost(const TrainingSet& data, const LearnOptions& options);
}  // namespace progsig
