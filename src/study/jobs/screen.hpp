#pragma once
#include "cohort/cohorts.hpp"
#include "training/screen.hpp"

// The standalone univariate screen. Each function produces the table `screen`.
namespace progsig {
/// Screens every gene of one cohort. Hazard ratios are per unit of (log2) expression.
[[nodiscard]] Results screen_cohort(CohortSource source, const ScreenOptions& options);
}  // namespace progsig
