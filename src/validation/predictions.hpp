#pragma once
#include "validation/validation_context.hpp"

namespace progsig {
/// One model's absolute risks for the patients of one cohort: S(t) = exp(-H(t) exp(log hazard)).
struct RiskPrediction {
    std::string model;                                   // "score", "traits" or "nomogram"
    Vector log_hazard;                                   // per patient; NaN where the model does not apply
    Indices baseline_indices;                            // per patient: the index of H in `hazards`
    std::vector<std::function<double(double)>> hazards;  // several if they come from cross-validation
    bool is_in_sample = false;                           // the baseline and slope were fitted to these patients

    [[nodiscard]] RiskPrediction select_patients(const Indices& patient_indices) const;
    /// Throws FitError if `years` is beyond the model's follow-up.
    [[nodiscard]] Vector predict_survival(double years) const;
};

/// Returns the predictions for each cohort with follow-up. Models fitted by this function predict their own training
/// patients out of fold. Adds the nomogram to `results`.
[[nodiscard]] std::vector<std::vector<RiskPrediction>> predict_risks(const ValidationContext& context,
                                                                     Results& results);
}  // namespace progsig
