#pragma once
#include "core/table.hpp"
#include "survival/timeline.hpp"
#include "validation/clinical_design.hpp"

namespace progsig {
/// A Cox model of clinical variables, the score or both, that can be applied unchanged to other patients.
struct RiskModel {
    ClinicalDesign design;
    bool uses_score = false;  // as the last predictor
    Vector coefficients;
    Vector standard_errors;
    double centre = 0;    // the mean linear predictor of the patients it was fitted to
    StepFunction hazard;  // cumulative, at that centre; `missing` beyond their follow-up

    /// Returns patients x predictors, with NaN for missing values.
    [[nodiscard]] Matrix make_predictor_matrix(const EvaluationCohort& cohort) const;
    /// Returns each patient's linear predictor minus `centre`.
    [[nodiscard]] Vector predict_log_hazards(const EvaluationCohort& cohort) const;
};

/// `cohort` must hold complete cases of the design's variables. Throws FitError if a coefficient is infinite.
[[nodiscard]] RiskModel fit_risk_model(const EvaluationCohort& cohort, const ClinicalDesign& design, bool uses_score);

/// Returns the table `nomogram`. The predictor with the largest effect range in `cohort`,
/// to which the model was fitted, spans 100 points.
[[nodiscard]] Table make_nomogram_table(const RiskModel& model, const EvaluationCohort& cohort, const Vector& horizons);
}  // namespace progsig
