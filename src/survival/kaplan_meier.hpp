#pragma once
#include "survival/timeline.hpp"

namespace progsig {
struct KaplanMeier {
    /// One distinct time, of an event or a censoring.
    struct Step {
        double time = 0;
        size_t at_risk_count = 0;  // just before it
        size_t event_count = 0;
        size_t censored_count = 0;
        double survival = 1;
        double lower = 1;  // 95%, by Greenwood's variance on the log scale; missing once survival is 0
        double upper = 1;
    };
    std::vector<Step> steps;

    /// The last step at or before `time`; survival 1 before the first.
    [[nodiscard]] Step find_step(double time) const;
    /// The time at which survival reaches one half, or `missing`.
    [[nodiscard]] double compute_median_time() const;
};
/// The product-limit estimate (Kaplan and Meier 1958) of all patients pooled; strata are ignored.
[[nodiscard]] KaplanMeier fit_kaplan_meier(const Survival& survival);

struct LogRank {
    double statistic = 0;  // chi-square
    size_t degrees_of_freedom = 0;
    double p = 1;
    Vector observed;  // events, one per group
    Vector expected;
};
/// Compares groups 0, 1, ... within strata (Mantel 1966). Throws FitError unless two groups are at risk at an event.
[[nodiscard]] LogRank run_log_rank_test(const Indices& group, const Survival& survival);
}  // namespace progsig
