#pragma once
#include "core/outcome.hpp"

namespace progsig {
/// The incident/dynamic AUC averaged over event times up to `years` with weights 2 f(t) S(t), as risksetROC's Cox
/// method (Heagerty and Zheng 2005). At each time a patient at risk is the case with probability proportional to
/// exp(coefficient x score), where `coefficient` is the score's Cox coefficient in these patients. Patients are ranked
/// by the score itself, so an inverted score has an AUC below 0.5. O(n log n). Throws FitError if no event up to
/// `years` has a control.
[[nodiscard]] double compute_integrated_auc(Values score, double coefficient, const Survival& survival, double years);
}  // namespace progsig
