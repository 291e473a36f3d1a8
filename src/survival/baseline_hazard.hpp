#pragma once
#include "survival/timeline.hpp"

namespace progsig {
/// Breslow's (1972) cumulative hazard at a linear predictor of zero, so centre the predictor first:
/// H(t) = sum over event times u <= t of events(u) / sum over those at risk at u of exp(predictor).
/// Strata are ignored: all patients have the same baseline. S(t | predictor) = exp(-H(t) exp(predictor)).
[[nodiscard]] StepFunction estimate_baseline_hazard(Values linear_predictor, const Survival& survival);
}  // namespace progsig
