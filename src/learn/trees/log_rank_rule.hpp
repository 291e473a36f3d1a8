#pragma once
#include "core/outcome.hpp"
#include "learn/trees/tree_builder.hpp"

namespace progsig {
/// Follow-up as used by survival trees. Time is replaced by the Nelson-Aalen hazard of the patient's stratum, which
/// preserves every risk set within a stratum and puts strata with different baselines on a common scale.
struct CumulativeHazardScale {
    Indices patients;                         // one per row, by descending rescaled time; events come last in a tie
    std::vector<std::uint8_t> event;          // one per row
    std::vector<float> later_event_fraction;  // one per row: the fraction of all events at its time or later

    explicit CumulativeHazardScale(const Survival& y);
};

/// Survival trees (Ishwaran et al. 2008): the largest log-rank chi-square among a few random cuts. A leaf's value is
/// its mortality, the mean of its Nelson-Aalen hazard over the times of all events.
class LogRankRule final : public SplitRule {
public:
    static constexpr size_t candidate_cut_count = 10;

    LogRankRule(const CumulativeHazardScale& time_scale, size_t node_size)
        : time_scale_(time_scale), node_size_(node_size) {}
    bool begin_node(TreeRows rows) override;
    Cut find_best_cut(std::span<const float> values, Random& random) override;
    [[nodiscard]] double compute_leaf_value(TreeRows rows) const override;

    /// A row's terms in the statistic U^2 / V. U sums `residual` over the left rows. With L of the Y rows so far on the
    /// left, V sums weight L (Y - L); the weight is 0 except on the last row at an event's time.
    struct Term {
        float residual = 0;
        float weight = 0;
        float at_risk_count = 0;
    };

private:
    /// Calls visit(rows at risk, events) at each time with an event, latest first.
    template <class Visit>
    void for_each_event_time(TreeRows rows, Visit visit) const;

    const CumulativeHazardScale& time_scale_;
    size_t node_size_;
    std::vector<Term> terms_;
};

/// The cuts, padded to whole SIMD vectors of any width.
using LogRankCuts = std::array<float, 16>;
/// The chi-square of `values <= cut` for each of the first LogRankRule::candidate_cut_count cuts; 0 where undefined.
[[nodiscard]] LogRankCuts compute_log_rank_at_cuts(std::span<const float> values, const LogRankRule::Term* terms,
                                                   const LogRankCuts& cuts);
}  // namespace progsig
