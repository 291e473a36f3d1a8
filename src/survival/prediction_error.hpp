#pragma once
#include <functional>

#include "stats/accuracy.hpp"
#include "survival/horizon.hpp"

// Accuracy of predicted survival probabilities as absolute values, not only as a ranking.
namespace progsig {
/// The censoring-weighted mean of (survived - predicted)^2 (Graf 1999), as in pec with marginal weights.
[[nodiscard]] Accuracy compute_brier_score(Values predicted_survival, const Horizon& horizon);

/// The mean Brier score over `step_count` equal intervals from 0 to `years`, each evaluated at its start. predict(t)
/// returns every patient's survival at t. Throws FitError if no patient has follow-up beyond `years`.
[[nodiscard]] Accuracy compute_integrated_brier_score(const std::function<Vector(double)>& predict,
                                                      const Survival& survival, double years, size_t step_count = 50);

/// True minus weighted false positives per patient, if all with a predicted risk above `threshold` are treated
/// (Vickers 2008), with its standard error by the delta method. Throws FitError if the follow-up of those patients
/// ends before the horizon.
[[nodiscard]] NormalEstimate compute_net_benefit(Values predicted_survival, const Horizon& horizon, double threshold);

struct CalibrationBin {
    size_t patient_count = 0;
    double predicted = missing;  // mean survival
    double observed = missing;   // Kaplan-Meier; missing if the bin's follow-up ends before the horizon
    double lower = missing;
    double upper = missing;
};
/// Groups patients into up to `bin_count` bins of about equal size by ascending prediction; ties stay in one bin.
[[nodiscard]] std::vector<CalibrationBin> compute_calibration_bins(Values predicted_survival, const Survival& survival,
                                                                   double years, size_t bin_count);
}  // namespace progsig
