#include "survival/competing_risks.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "survival/timeline.hpp"

namespace progsig {
namespace {
/// The variance of `event_count` among `at_risk_count` relative to a Poisson count's; below 1 if events are tied.
double compute_tie_factor(double event_count, double at_risk_count) {
    return event_count > 1 ? 1 - (event_count - 1) / (at_risk_count - 1) : 1;
}

/// One group at a time at which either group has an event.
struct GroupTimePoint {
    IncidenceStep current;
    IncidenceStep previous;

    /// The group size, adjusted for censoring, that the patients at risk represent.
    [[nodiscard]] double compute_adjusted_size() const { return current.at_risk_count / previous.event_free; }
    /// The part of that size that has not had the event of interest.
    [[nodiscard]] double compute_subdistribution_risk_set_size() const {
        return compute_adjusted_size() * (1 - previous.incidence);
    }
};

/// Returns both groups at each time while both are at risk; later times carry no information on their difference.
std::vector<std::array<GroupTimePoint, 2>> align_time_points(const std::array<std::vector<IncidenceStep>, 2>& curves) {
    std::vector<std::array<GroupTimePoint, 2>> time_points;
    for (std::array<size_t, 2> next{}; next[0] < curves[0].size() && next[1] < curves[1].size();) {
        const double time = std::min(curves[0][next[0]].time, curves[1][next[1]].time);
        auto& pair = time_points.emplace_back();
        for (size_t g = 0; g < 2; ++g) {
            const IncidenceStep previous = next[g] > 0 ? curves[g][next[g] - 1] : IncidenceStep{};
            const IncidenceStep& next_step = curves[g][next[g]];
            const IncidenceStep unchanged{time, next_step.at_risk_count, 0, 0, previous.event_free, previous.incidence};
            pair[g] = {next_step.time == time ? next_step : unchanged, previous};
            next[g] += next_step.time == time;
        }
    }
    return time_points;
}
}  // namespace

CompetingRisks CompetingRisks::select_rows(const Indices& row_indices) const {
    return {first_event.select_rows(row_indices), progsig::select_elements(is_competing, row_indices)};
}

std::vector<IncidenceStep> estimate_cumulative_incidence(const CompetingRisks& outcome) {
    const Timeline timeline = make_pooled_timeline(outcome.first_event);
    std::vector<IncidenceStep> steps;
    IncidenceStep step;
    // An event at u changes F(t) in proportion to [is of interest] - (F(t) - F(u)) / S(u). The squares of these sum to
    // a quadratic in F(t), whose coefficients are accumulated over time.
    std::array<double, 3> quadratic{};
    for (const auto& time_point : timeline.time_points) {
        step.time = time_point.time;
        step.at_risk_count = time_point.at_risk_count();
        step.competing_count = 0;
        for (size_t k = time_point.begin; k < time_point.censored_begin; ++k)
            step.competing_count += outcome.is_competing[timeline.patients[k]];
        step.event_count = time_point.event_count() - step.competing_count;
        const double mass = step.event_free / step.at_risk_count;
        step.incidence += mass * step.event_count;
        step.event_free = mass * (step.at_risk_count - time_point.event_count());

        const double slope = step.event_free > 0 ? 1 / step.event_free : 0;
        for (const auto& [count, direct] : {std::pair(step.event_count, 1.0), std::pair(step.competing_count, 0.0)}) {
            const double weight = mass * mass * count * compute_tie_factor(count, step.at_risk_count);
            const double intercept = direct + slope * step.incidence;
            quadratic[0] += weight * intercept * intercept;
            quadratic[1] -= weight * 2 * intercept * slope;
            quadratic[2] += weight * slope * slope;
        }
        step.variance = std::max(quadratic[0] + step.incidence * (quadratic[1] + step.incidence * quadratic[2]), 0.0);
        steps.push_back(step);
    }
    return steps;
}

double compute_gray_statistic(const CompetingRisks& first_group, const CompetingRisks& second_group) {
    const auto time_points =
        align_time_points({estimate_cumulative_incidence(first_group), estimate_cumulative_incidence(second_group)});
    Vector null_incidence{0};  // the incidence under the null, before each time point and after the last
    double score = 0;
    for (const auto& [a, b] : time_points) {
        const double event_count = a.current.event_count + b.current.event_count;
        null_incidence.push_back(null_incidence.back() +
                                 event_count / (a.compute_adjusted_size() + b.compute_adjusted_size()));
        score += a.current.event_count -
                 event_count * a.compute_subdistribution_risk_set_size() /
                     (a.compute_subdistribution_risk_set_size() + b.compute_subdistribution_risk_set_size());
    }

    // An event changes the statistic directly, and through its group's weights at all later events (later_weight_sum).
    double variance = 0;
    double later_weight_sum = 0;
    for (size_t m = time_points.size(); m-- > 0;) {
        const auto& [a, b] = time_points[m];
        const double event_count = a.current.event_count + b.current.event_count;
        const double size = a.compute_adjusted_size() + b.compute_adjusted_size();
        const double direct = a.compute_adjusted_size() * b.compute_adjusted_size() / size;
        for (const GroupTimePoint& group : time_points[m]) {
            const double indirect = group.current.event_free > 0
                                        ? later_weight_sum * (1 - null_incidence[m + 1]) / group.current.event_free
                                        : 0;
            variance += std::pow(direct + later_weight_sum - indirect, 2) * event_count /
                        (size * group.compute_adjusted_size()) *
                        compute_tie_factor(event_count, size * group.previous.event_free);
            variance += std::pow(indirect / group.compute_adjusted_size(), 2) * group.current.competing_count *
                        compute_tie_factor(group.current.competing_count, group.current.at_risk_count);
        }
        if (event_count > 0) later_weight_sum += direct * event_count / (size * (1 - null_incidence[m]));
    }
    if (!(variance > 0)) throw FitError("no event occurs while both groups are at risk");
    return score * score / variance;
}
}  // namespace progsig
