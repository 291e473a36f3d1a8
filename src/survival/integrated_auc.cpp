#include "survival/integrated_auc.hpp"

#include "core/errors.hpp"
#include "stats/summary.hpp"
#include "survival/rank_sums.hpp"
#include "survival/timeline.hpp"

namespace progsig {
double compute_integrated_auc(Values score, double coefficient, const Survival& survival, double years) {
    const Timeline timeline = make_pooled_timeline(survival);
    const ScoreRanks rank = compute_score_ranks(score);
    const double mean = compute_mean(score);
    Vector weights;
    double survival_probability = 1;
    for (const auto& time_point : timeline.time_points) {
        const double event_mass = survival_probability * time_point.event_count() / time_point.at_risk_count();
        survival_probability -= event_mass;
        weights.push_back(time_point.time <= years && time_point.censored_begin < time_point.stratum_end
                              ? 2 * event_mass * survival_probability
                              : 0);
    }
    if (compute_sum(weights) == 0) throw FitError("no events by year {:g}", years);

    // In reverse time order, each patient joins the cases and then the controls; `concordant_weight` sums over pairs.
    RankSums cases(score.size());
    RankSums controls(score.size());
    double concordant_weight = 0;
    const auto add_controls = [&](size_t begin, size_t end) {
        for (size_t k = begin; k < end; ++k) {
            concordant_weight += cases.total() - cases.sum_below_with_ties(rank[timeline.patients[k]]);
            controls.add_weight(rank[timeline.patients[k]], 1);
        }
    };
    double integral = 0;
    for (size_t m = timeline.time_points.size(); m-- > 0;) {
        const auto& time_point = timeline.time_points[m];
        for (size_t k = time_point.begin; k < time_point.end; ++k) {
            const double risk = std::exp(coefficient * (score[timeline.patients[k]] - mean));
            concordant_weight += risk * controls.sum_below_with_ties(rank[timeline.patients[k]]);
            cases.add_weight(rank[timeline.patients[k]], risk);
        }
        add_controls(time_point.censored_begin, time_point.end);
        if (weights[m] > 0) integral += weights[m] * concordant_weight / (cases.total() * controls.total());
        add_controls(time_point.begin, time_point.censored_begin);
    }
    return integral / compute_sum(weights);
}
}  // namespace progsig
