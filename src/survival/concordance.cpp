#include "survival/concordance.hpp"

#include "core/errors.hpp"

namespace progsig {
namespace {
/// Returns, for each time point, the weight of a pair whose earlier event occurs then.
Vector compute_pair_weights(const Timeline& timeline, const ConcordanceOptions& options) {
    Vector weights;
    double censoring_survival = 1;
    for (const auto& time_point : timeline.time_points) {
        weights.push_back(time_point.time <= options.horizon ? 1 / (censoring_survival * censoring_survival) : 0);
        if (time_point.is_stratum_end())
            censoring_survival = 1;
        else if (options.weights == PairWeights::uno)
            censoring_survival *= time_point.compute_uncensored_fraction();
    }
    return weights;
}

/// Calls visit(time point index, patient, patients who survive longer) for each event, from the last to the first.
template <class Weight, class Visitor>
void for_each_event_with_survivors(const Timeline& timeline, const ScoreRanks& ranks, Weight get_weight,
                                   Visitor visit) {
    RankSums survivors(ranks.size());
    for (size_t m = timeline.time_points.size(); m-- > 0;) {
        const auto& time_point = timeline.time_points[m];
        const auto add_survivors = [&](size_t begin, size_t end) {
            for (size_t k = begin; k < end; ++k)
                survivors.add_weight(ranks[timeline.patients[k]], get_weight(timeline.patients[k]));
        };
        if (time_point.is_stratum_end() && survivors.total() != 0) survivors.clear();
        add_survivors(time_point.censored_begin, time_point.end);
        for (size_t k = time_point.begin; k < time_point.censored_begin; ++k) visit(m, timeline.patients[k], survivors);
        add_survivors(time_point.begin, time_point.censored_begin);
    }
}
}  // namespace

Accuracy compute_concordance(Values score, const Survival& survival, const ConcordanceOptions& options) {
    const size_t n = survival.size();
    const Timeline timeline = make_timeline(survival);
    const ScoreRanks ranks = compute_score_ranks(score);
    const Vector weights = compute_pair_weights(timeline, options);

    // Each patient's comparable and concordant pairs: first as the earlier member of the pair, then as the later.
    Vector comparable(n);
    Vector concordant(n);
    double total_comparable = 0;
    double total_concordant = 0;
    for_each_event_with_survivors(
        timeline, ranks, [](size_t) { return 1.0; },
        [&](size_t m, size_t patient, const RankSums& survivors) {
            total_comparable += comparable[patient] = weights[m] * survivors.total();
            total_concordant += concordant[patient] = weights[m] * survivors.sum_below_with_ties(ranks[patient]);
        });
    if (total_comparable == 0)
        throw FitError("{}", survival.event_count() == 0 ? "no events" : "no comparable pairs of patients");

    RankSums earlier_events(n);
    for (size_t m = 0; m < timeline.time_points.size(); ++m) {
        const auto& time_point = timeline.time_points[m];
        const auto count_earlier_pairs = [&](size_t begin, size_t end) {
            for (size_t k = begin; k < end; ++k) {
                const size_t patient = timeline.patients[k];
                comparable[patient] += earlier_events.total();
                concordant[patient] += earlier_events.total() - earlier_events.sum_below_with_ties(ranks[patient]);
            }
        };
        count_earlier_pairs(time_point.begin, time_point.censored_begin);
        for (size_t k = time_point.begin; k < time_point.censored_begin; ++k)
            earlier_events.add_weight(ranks[timeline.patients[k]], weights[m]);
        count_earlier_pairs(time_point.censored_begin, time_point.end);
        if (time_point.is_stratum_end()) earlier_events.clear();
    }

    const double c = total_concordant / total_comparable;
    Vector influence(n);
    for (size_t i = 0; i < n; ++i) influence[i] = (concordant[i] - c * comparable[i]) / total_comparable;
    return make_accuracy(c, std::move(influence));
}

double ConcordanceCounter::compute_c_index(const ScoreRanks& ranks, Values weights) const {
    const auto get_weight = [&](size_t patient) { return weights.empty() ? 1.0 : weights[patient]; };
    double comparable = 0;
    double concordant = 0;
    for_each_event_with_survivors(timeline_, ranks, get_weight, [&](size_t, size_t patient, const RankSums& survivors) {
        comparable += get_weight(patient) * survivors.total();
        concordant += get_weight(patient) * survivors.sum_below_with_ties(ranks[patient]);
    });
    return comparable > 0 ? concordant / comparable : missing;
}
}  // namespace progsig
