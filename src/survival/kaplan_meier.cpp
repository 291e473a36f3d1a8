#include "survival/kaplan_meier.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/distributions.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
KaplanMeier::Step KaplanMeier::find_step(double time) const {
    const auto after = std::partition_point(steps.begin(), steps.end(), [&](const Step& s) { return s.time <= time; });
    return after == steps.begin() ? Step{.at_risk_count = steps.empty() ? 0 : steps.front().at_risk_count}
                                  : *(after - 1);
}

double KaplanMeier::compute_median_time() const {
    constexpr double tolerance = 1e-9;
    const auto find_first_below = [&](double level) {
        return std::find_if(steps.begin(), steps.end(), [&](const Step& step) { return step.survival < level; });
    };
    const auto reached = find_first_below(0.5 + tolerance);
    if (reached == steps.end()) return missing;
    // If the curve has a plateau at 0.5, the median is the plateau's midpoint.
    const auto passed = find_first_below(0.5 - tolerance);
    return passed == steps.end() ? reached->time : (reached->time + passed->time) / 2;
}

KaplanMeier fit_kaplan_meier(const Survival& survival) {
    KaplanMeier curve;
    double survival_probability = 1;
    double log_variance = 0;
    for (const auto& time_point : make_pooled_timeline(survival).time_points) {
        const double at_risk_count = time_point.at_risk_count();
        const double event_count = time_point.event_count();
        survival_probability *= 1 - event_count / at_risk_count;
        log_variance +=
            event_count < at_risk_count ? event_count / (at_risk_count * (at_risk_count - event_count)) : missing;
        const double interval_factor = std::exp(z_95 * std::sqrt(log_variance));
        curve.steps.push_back({time_point.time, time_point.at_risk_count(), time_point.event_count(),
                               time_point.end - time_point.censored_begin, survival_probability,
                               survival_probability / interval_factor,
                               std::min(survival_probability * interval_factor, 1.0)});
    }
    return curve;
}

LogRank run_log_rank_test(const Indices& group, const Survival& survival) {
    if (survival.event_count() == 0) throw FitError("no events");
    const size_t group_count = *std::max_element(group.begin(), group.end()) + 1;
    const Timeline timeline = make_timeline(survival);
    LogRank test{.observed = Vector(group_count), .expected = Vector(group_count)};
    Matrix covariance(group_count, group_count);
    Vector at_risk_counts(group_count);
    for (auto time_point = timeline.time_points.rbegin(); time_point != timeline.time_points.rend(); ++time_point) {
        if (time_point->is_stratum_end()) std::fill(at_risk_counts.begin(), at_risk_counts.end(), 0.0);
        for (size_t k = time_point->begin; k < time_point->end; ++k) {
            at_risk_counts[group[timeline.patients[k]]] += 1;
            test.observed[group[timeline.patients[k]]] += k < time_point->censored_begin;
        }
        const double n = time_point->at_risk_count();
        const double event_count = time_point->event_count();
        if (event_count == 0) continue;
        const double variance_factor = n > 1 ? event_count * (n - event_count) / (n - 1) : 0;
        for (size_t g = 0; g < group_count; ++g) {
            test.expected[g] += event_count * at_risk_counts[g] / n;
            for (size_t h = 0; h < group_count; ++h)
                covariance(g, h) += variance_factor * at_risk_counts[g] / n * ((g == h) - at_risk_counts[h] / n);
        }
    }

    // The differences sum to zero, so one of the groups with positive variance is dropped.
    Indices group_indices = find_indices(group_count, [&](size_t g) { return covariance(g, g) > 0; });
    if (group_indices.size() < 2) throw FitError("only one group is at risk at the events");
    group_indices.pop_back();
    const auto factor = Cholesky::from_matrix(covariance.select_rows(group_indices).select_columns(group_indices));
    if (!factor) throw FitError("some groups never share a stratum with the others");
    Vector differences;
    for (const size_t g : group_indices) differences.push_back(test.observed[g] - test.expected[g]);
    test.statistic = compute_dot_product(differences, factor->solve(differences));
    test.degrees_of_freedom = group_indices.size();
    test.p = compute_chi_squared_upper_p(test.statistic, test.degrees_of_freedom);
    return test;
}
}  // namespace progsig
