#pragma once
#include "stats/accuracy.hpp"

// A higher score predicts a case; the direction is never inferred from the data. `is_case` is 1 or 0 for each patient.
// All functions take O(n log n).
namespace progsig {
/// With DeLong's (1988) standard error, so that compute_paired_difference() is DeLong's test. Ties count half.
/// Throws FitError unless there is at least one case and one control.
[[nodiscard]] Accuracy compute_auc(Values score, Values is_case);

/// Returns the AUC when each patient has both a case weight and a control weight. Each patient's influence is
/// weight x (the proportion of the other class that is concordant with the patient - AUC) / the class's total weight.
[[nodiscard]] Accuracy compute_weighted_auc(Values score, Values case_weight, Values control_weight);

struct RocPoint {
    double cut_off = missing;  // a higher score is classified as a case; the midpoint of adjacent scores
    double sensitivity = 0;
    double specificity = 1;
};
/// Ordered from no predicted cases to all patients predicted as cases.
using RocCurve = std::vector<RocPoint>;
[[nodiscard]] RocCurve compute_roc_curve(Values score, Values is_case);
[[nodiscard]] RocCurve compute_weighted_roc_curve(Values score, Values case_weight, Values control_weight);

/// The interior point that maximises sensitivity + specificity (Youden 1950). Throws FitError if the score is constant.
[[nodiscard]] RocPoint find_youden_point(const RocCurve& curve);

/// Returns t with lower <= t < upper: their midpoint, unless that rounds to `upper`.
[[nodiscard]] double compute_threshold_between(double lower, double upper);

/// count / total with Clopper and Pearson's exact 95% interval; all `missing` if the total is zero.
struct Proportion {
    size_t count = 0;
    size_t total = 0;
    double value = missing;
    double lower = missing;
    double upper = missing;
};
[[nodiscard]] Proportion estimate_proportion(size_t count, size_t total);

struct ClassificationMetrics {
    Proportion sensitivity;
    Proportion specificity;
    Proportion positive_predictive_value;
    Proportion negative_predictive_value;
    Proportion accuracy;
};
[[nodiscard]] ClassificationMetrics compute_classification_metrics(Values predicted_case, Values is_case);
}  // namespace progsig
