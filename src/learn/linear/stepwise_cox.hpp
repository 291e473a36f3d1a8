#pragma once
#include "learn/learner.hpp"
#include "stats/stepwise.hpp"

namespace progsig {
/// Cox regression with Efron's ties on the genes that a stepwise search by AIC selects. Throws FitError if it selects
/// none, if a coefficient is infinite, or if a model would have as many genes as there are events.
[[nodiscard]] Fit fit_stepwise_cox(const TrainingSet& data, StepDirection direction, const LearnOptions& options);
}  // namespace progsig
