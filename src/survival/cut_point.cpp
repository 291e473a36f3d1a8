#include "survival/cut_point.hpp"

#include <algorithm>
#include <numbers>

#include "core/errors.hpp"
#include "stats/distributions.hpp"
#include "stats/roc.hpp"
#include "stats/summary.hpp"
#include "survival/timeline.hpp"

namespace progsig {
namespace {
/// Each patient's event indicator minus the cumulative hazard at that time, with tied times given their highest rank
/// (Hothorn and Lausen 2003).
Vector compute_log_rank_scores(const Survival& survival) {
    const Timeline timeline = make_timeline(survival);
    Vector scores(survival.size());
    double hazard = 0;
    for (const auto& time_point : timeline.time_points) {
        hazard += static_cast<double>(time_point.event_count()) / (time_point.stratum_end - time_point.end + 1);
        for (size_t k = time_point.begin; k < time_point.end; ++k)
            scores[timeline.patients[k]] = (k < time_point.censored_begin) - hazard;
        if (time_point.is_stratum_end()) hazard = 0;
    }
    return scores;
}

double compute_brownian_bridge_p(double b, double min_proportion) {
    if (b < 1) return 1;  // the expansion holds in the tail, and is not monotone below 1
    const double density = std::exp(-b * b / 2) / std::sqrt(2 * std::numbers::pi);
    return std::min(density * (4 / b + (b - 1 / b) * 2 * std::log((1 - min_proportion) / min_proportion)), 1.0);
}

/// `low_counts` holds the size of the low group at each candidate cut-off.
double compute_improved_bonferroni_p(double b, const Vector& low_counts, double n) {
    double crossing_sum = 0;
    for (size_t k = 1; k < low_counts.size(); ++k) {
        const double t =
            std::sqrt(1 - low_counts[k - 1] * (n - low_counts[k]) / ((n - low_counts[k - 1]) * low_counts[k]));
        // The series in t fails for a large b with distant cut-offs; a crossing probability is never negative.
        crossing_sum += std::max(t - (b * b / 4 - 1) * t * t * t / 6, 0.0);
    }
    return std::min(compute_normal_two_sided_p(b) + std::exp(-b * b / 2) / std::numbers::pi * crossing_sum, 1.0);
}
}  // namespace

CutPoint find_optimal_cut_point(Values score, const Survival& survival, double min_proportion) {
    if (survival.event_count() == 0) throw FitError("no events");
    if (is_constant(score)) throw FitError("the score is constant");
    const Vector residuals = compute_log_rank_scores(survival);
    if (is_constant(residuals)) throw FitError("all patients have the same outcome");
    const double mean = compute_mean(residuals);
    const double variance = compute_variance(residuals);
    const Indices order = argsort_ascending(score);
    const double n = score.size();

    CutPoint best;
    Vector low_counts;
    Vector candidate_cut_offs;
    Vector statistics;
    double rank_sum = 0;
    for (size_t low_count = 1; low_count < score.size() && low_count <= std::floor(n * (1 - min_proportion));
         ++low_count) {
        rank_sum -= residuals[order[low_count - 1]] - mean;
        const double lower_score = score[order[low_count - 1]];
        const double upper_score = score[order[low_count]];
        if (low_count < std::floor(n * min_proportion) || lower_score == upper_score) continue;
        const double statistic = rank_sum / std::sqrt(variance * low_count * (n - low_count) / n);
        if (low_counts.empty() || std::abs(statistic) > std::abs(best.statistic))
            best = {compute_threshold_between(lower_score, upper_score), low_count, statistic};
        low_counts.push_back(low_count);
        candidate_cut_offs.push_back(compute_threshold_between(lower_score, upper_score));
        statistics.push_back(statistic);
    }
    if (low_counts.empty())
        throw FitError("no cut-off leaves {:g}% of the patients on each side", 100 * min_proportion);

    const double b = std::abs(best.statistic);
    best.unadjusted_p = compute_normal_two_sided_p(b);
    best.bridge_p = compute_brownian_bridge_p(b, min_proportion);
    best.bonferroni_p = compute_improved_bonferroni_p(b, low_counts, n);
    best.p = std::min(best.bridge_p, best.bonferroni_p);
    best.candidate_cut_offs = std::move(candidate_cut_offs);
    best.statistics = std::move(statistics);
    return best;
}
}  // namespace progsig
