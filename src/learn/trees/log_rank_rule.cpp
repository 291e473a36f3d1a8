#include "learn/trees/log_rank_rule.hpp"

#include <algorithm>
#include <ranges>

#include "survival/timeline.hpp"

namespace progsig {
CumulativeHazardScale::CumulativeHazardScale(const Survival& y) {
    Survival rescaled{Vector(y.size()), y.event, {}};
    const Timeline by_stratum = make_timeline(y);
    double hazard = 0;
    for (const Timeline::TimePoint& time_point : by_stratum.time_points) {
        hazard += static_cast<double>(time_point.event_count()) / time_point.at_risk_count();
        for (size_t k = time_point.begin; k < time_point.end; ++k) rescaled.time[by_stratum.patients[k]] = hazard;
        if (time_point.is_stratum_end()) hazard = 0;
    }
    const Timeline pooled = make_timeline(rescaled);
    patients.assign(pooled.patients.rbegin(), pooled.patients.rend());
    event = select_elements(y.event, patients);
    const auto event_count = static_cast<float>(y.event_count());
    size_t cumulative_event_count = 0;
    for (const auto& time_point : std::views::reverse(pooled.time_points)) {
        cumulative_event_count += time_point.event_count();
        later_event_fraction.insert(later_event_fraction.end(), time_point.end - time_point.begin,
                                    static_cast<float>(cumulative_event_count) / event_count);
    }
}

template <class Visit>
void LogRankRule::for_each_event_time(TreeRows rows, Visit visit) const {
    for (size_t i = 0; i < rows.size();) {
        const size_t first = i++;
        if (time_scale_.event[rows[first]] == 0) continue;
        const float time = time_scale_.later_event_fraction[rows[first]];
        while (i < rows.size() && time_scale_.later_event_fraction[rows[i]] == time && time_scale_.event[rows[i]] != 0)
            ++i;
        visit(i, static_cast<float>(i - first));
    }
}

bool LogRankRule::begin_node(TreeRows rows) {
    if (rows.size() < 2 * node_size_) return false;
    terms_.assign(rows.size(), {});
    bool is_informative = false;
    for_each_event_time(rows, [&](size_t risk_set_size, float event_count) {
        const auto at_risk_count = static_cast<float>(risk_set_size);
        Term& last = terms_[risk_set_size - 1];
        last.residual = event_count / at_risk_count;  // the hazard's jump, until the pass below
        last.at_risk_count = at_risk_count;
        if (event_count == at_risk_count) return;
        last.weight = last.residual * (at_risk_count - event_count) / (at_risk_count * (at_risk_count - 1));
        is_informative = true;
    });
    if (!is_informative) return false;
    float hazard = 0;
    for (size_t i = rows.size(); i-- > 0;) {
        hazard += terms_[i].residual;
        terms_[i].residual = static_cast<float>(time_scale_.event[rows[i]]) - hazard;
    }
    return true;
}

SplitRule::Cut LogRankRule::find_best_cut(std::span<const float> values, Random& random) {
    // The values of different rows: one from each tenth of the node.
    LogRankCuts cuts{};
    const size_t row_count = values.size();
    std::uint64_t random_bits = random.draw_bits();
    for (size_t k = 0; k < candidate_cut_count; ++k) {
        if (k == candidate_cut_count / 2)
            random_bits = random.draw_bits();  // each draw consumes only the bits that it needs
        const size_t begin = k * row_count / candidate_cut_count;
        const __uint128_t scaled =
            static_cast<__uint128_t>(random_bits) * ((k + 1) * row_count / candidate_cut_count - begin);
        cuts[k] = values[begin + static_cast<size_t>(scaled >> 64U)];
        random_bits = static_cast<std::uint64_t>(scaled);
    }
    // If all are one value, it may be the largest, as with a 0/1 feature that is mostly 1.
    if (std::all_of(cuts.begin(), cuts.begin() + candidate_cut_count, [&](float cut) { return cut == cuts[0]; }))
        cuts[0] = std::ranges::min(values);

    const LogRankCuts statistics = compute_log_rank_at_cuts(values, terms_.data(), cuts);
    size_t best = 0;
    float max_statistic = 0;
    for (size_t k = 0; k < candidate_cut_count; ++k) {
        best = statistics[k] > max_statistic ? k : best;
        max_statistic = std::max(max_statistic, statistics[k]);
    }
    return {max_statistic, cuts[best]};
}

double LogRankRule::compute_leaf_value(TreeRows rows) const {
    double mortality = 0;
    for_each_event_time(rows, [&](size_t at_risk_count, double event_count) {
        mortality += event_count / at_risk_count * time_scale_.later_event_fraction[rows[at_risk_count - 1]];
    });
    return mortality;
}
}  // namespace progsig
