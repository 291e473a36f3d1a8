#pragma once
#include "stats/roc.hpp"
#include "survival/horizon.hpp"

// ROC curves of cases by a horizon against controls beyond it. All throw FitError if there is no case.
namespace progsig {
/// The censoring-weighted AUC with the standard error of timeROC (Blanche, Dartigues and Jacqmin-Gadda 2013), in
/// O(n log n); compute_paired_difference() compares two scores. The value is always in [0, 1].
[[nodiscard]] Accuracy compute_time_dependent_auc(Values score, const Horizon& horizon);
[[nodiscard]] RocCurve compute_time_dependent_roc(Values score, const Horizon& horizon);

/// The cut-off that maximises sensitivity + specificity on that curve. Also throws FitError if no patient has follow-up
/// beyond the horizon or the score is constant.
[[nodiscard]] double find_youden_cut_off(Values score, const Survival& survival, double years);

// The two estimators of survivalROC (Heagerty, Lumley and Pepe 2000), which take O(n^2).
/// From a Kaplan-Meier curve above each cut-off. It may be non-monotone and lie outside the unit square.
[[nodiscard]] RocCurve compute_kaplan_meier_roc(Values score, const Horizon& horizon);
/// From a Kaplan-Meier curve in a symmetric window around each score, whose radius is the distance to the score that
/// ranks `span` x n higher.
[[nodiscard]] RocCurve compute_nearest_neighbour_roc(Values score, const Horizon& horizon, double span);
[[nodiscard]] double integrate_roc_curve(const RocCurve& curve);
}  // namespace progsig
