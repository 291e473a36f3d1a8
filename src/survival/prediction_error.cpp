#include "survival/prediction_error.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/summary.hpp"
#include "survival/kaplan_meier.hpp"

namespace progsig {
Accuracy compute_brier_score(Values predicted_survival, const Horizon& horizon) {
    const size_t n = predicted_survival.size();
    Vector contributions(n);
    for (size_t i = 0; i < n; ++i) {
        const double s = predicted_survival[i];
        contributions[i] = (horizon.case_weights()[i] * s * s + horizon.control_weights()[i] * (1 - s) * (1 - s)) / n;
    }
    const double score = compute_sum(contributions);
    Vector influence = horizon.compute_censoring_influence(contributions);
    for (size_t i = 0; i < n; ++i) influence[i] += contributions[i] - score / n;
    return make_accuracy(score, std::move(influence));
}

Accuracy compute_integrated_brier_score(const std::function<Vector(double)>& predict, const Survival& survival,
                                        double years, size_t step_count) {
    const Timeline timeline = make_pooled_timeline(survival);
    const Horizon final_horizon(timeline, years);
    double integral = 0;
    Vector influence(survival.size());
    for (size_t step = 0; step < step_count; ++step) {
        const double time = final_horizon.years() * step / step_count;
        const Accuracy score = compute_brier_score(predict(time), Horizon(timeline, time));
        integral += score.value / step_count;
        for (size_t i = 0; i < influence.size(); ++i) influence[i] += score.influence[i] / step_count;
    }
    return make_accuracy(integral, std::move(influence));
}

NormalEstimate compute_net_benefit(Values predicted_survival, const Horizon& horizon, double threshold) {
    const auto is_treated = [&](size_t i) { return 1 - predicted_survival[i] > threshold; };
    const Indices treated_indices = find_indices(predicted_survival.size(), is_treated);
    if (treated_indices.empty()) return {0, 0};
    const NormalEstimate treated_survival = horizon.estimate_subset_survival(treated_indices.size(), is_treated);
    if (treated_survival.value > 0 && compute_sum(select_elements(horizon.control_weights(), treated_indices)) == 0)
        throw FitError("nobody above the threshold is followed beyond year {:g}", horizon.years());
    const double n = predicted_survival.size();
    const double treated_fraction = treated_indices.size() / n;
    const double benefit_per_treated = 1 - treated_survival.value / (1 - threshold);
    return {treated_fraction * benefit_per_treated,
            std::hypot(benefit_per_treated * std::sqrt(treated_fraction * (1 - treated_fraction) / n),
                       treated_fraction * treated_survival.standard_error / (1 - threshold))};
}

std::vector<CalibrationBin> compute_calibration_bins(Values predicted_survival, const Survival& survival, double years,
                                                     size_t bin_count) {
    const Vector rank = compute_ranks(predicted_survival);
    std::vector<Indices> members(bin_count);
    for (size_t i = 0; i < rank.size(); ++i)
        members[static_cast<size_t>((rank[i] - 0.5) * bin_count / rank.size())].push_back(i);
    std::vector<CalibrationBin> result;
    for (const Indices& patients : members) {
        if (patients.empty()) continue;
        CalibrationBin bin{patients.size(), compute_mean(select_elements(predicted_survival, patients))};
        const KaplanMeier curve = fit_kaplan_meier(survival.select_rows(patients));
        const auto step = curve.find_step(years);
        if (step.survival == 0 || curve.steps.back().time >= years)
            bin = {bin.patient_count, bin.predicted, step.survival, step.lower, step.upper};
        result.push_back(bin);
    }
    return result;
}
}  // namespace progsig
