#include "survival/time_roc.hpp"

#include <algorithm>
#include <functional>

#include "stats/summary.hpp"

namespace progsig {
Accuracy compute_time_dependent_auc(Values score, const Horizon& horizon) {
    horizon.require_cases();
    Accuracy auc = compute_weighted_auc(score, horizon.case_weights(), horizon.control_weights());
    const Vector censoring_influence = horizon.compute_censoring_influence(auc.influence);
    // The variance is not estimable with a single case or a single control.
    const double n = score.size();
    const double correction =
        std::min(horizon.case_count(), horizon.control_count()) > 1 ? std::sqrt(n / (n - 1)) : missing;
    for (size_t i = 0; i < score.size(); ++i)
        auc.influence[i] = (auc.influence[i] + censoring_influence[i]) * correction;
    return make_accuracy(auc.value, std::move(auc.influence));
}

RocCurve compute_time_dependent_roc(Values score, const Horizon& horizon) {
    horizon.require_cases();
    return compute_weighted_roc_curve(score, horizon.case_weights(), horizon.control_weights());
}

double find_youden_cut_off(Values score, const Survival& survival, double years) {
    return find_youden_point(compute_time_dependent_roc(score, Horizon(survival, years))).cut_off;
}

RocCurve compute_kaplan_meier_roc(Values score, const Horizon& horizon) {
    RocCurve curve = compute_time_dependent_roc(score, horizon);
    const double overall_survival = horizon.estimate_survival().value;
    for (RocPoint& point : curve) {
        const size_t above_count =
            std::count_if(score.begin(), score.end(), [&](double s) { return s > point.cut_off; });
        const double above_fraction = static_cast<double>(above_count) / score.size();
        const double survival_probability =
            horizon.estimate_subset_survival(above_count, [&](size_t i) { return score[i] > point.cut_off; }).value;
        point.sensitivity = above_fraction * (1 - survival_probability) / (1 - overall_survival);
        point.specificity = 1 - above_fraction * survival_probability / overall_survival;
    }
    return curve;
}

RocCurve compute_nearest_neighbour_roc(Values score, const Horizon& horizon, double span) {
    horizon.require_cases();
    const size_t n = score.size();
    const Vector sorted = select_elements(score, argsort_ascending(score));
    const auto half_window = static_cast<size_t>(std::lround(n * span));
    Vector event_probability(n);
    Vector survival_probability(n);
    for (size_t patient = 0; patient < n; ++patient) {
        const double patient_score = score[patient];
        const size_t index = std::lower_bound(sorted.begin(), sorted.end(), patient_score) - sorted.begin();
        const double radius = sorted[std::min(index + half_window, n - 1)] - patient_score;
        const auto is_near = [&](double other) { return std::abs(other - patient_score) <= radius; };
        const auto first = std::partition_point(sorted.begin(), sorted.begin() + index, std::not_fn(is_near));
        const size_t neighbour_count = std::partition_point(first, sorted.end(), is_near) - first;
        survival_probability[patient] =
            horizon.estimate_subset_survival(neighbour_count, [&](size_t i) { return is_near(score[i]); }).value;
        event_probability[patient] = 1 - survival_probability[patient];
    }
    return compute_weighted_roc_curve(score, event_probability, survival_probability);
}

double integrate_roc_curve(const RocCurve& curve) {
    double auc = 0;
    for (size_t k = 1; k < curve.size(); ++k)
        auc +=
            (curve[k - 1].specificity - curve[k].specificity) * (curve[k - 1].sensitivity + curve[k].sensitivity) / 2;
    return auc;
}
}  // namespace progsig
