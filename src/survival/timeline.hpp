#pragma once
#include "core/outcome.hpp"

namespace progsig {
/// Follow-up grouped by distinct time, for the estimators that iterate over time.
struct Timeline {
    /// One time in one stratum. The fields are indices into `patients`: [begin, censored_begin) had the event then,
    /// [censored_begin, end) were censored then, and [begin, stratum_end) were at risk.
    struct TimePoint {
        double time = 0;
        size_t begin = 0;
        size_t censored_begin = 0;
        size_t end = 0;
        size_t stratum_end = 0;

        [[nodiscard]] size_t event_count() const { return censored_begin - begin; }
        [[nodiscard]] size_t at_risk_count() const { return stratum_end - begin; }
        /// Among those at risk after this time's events, the fraction not censored now: a factor of the censoring
        /// curve.
        [[nodiscard]] double compute_uncensored_fraction() const {
            return end == censored_begin ? 1 : static_cast<double>(stratum_end - end) / (stratum_end - censored_begin);
        }
        [[nodiscard]] bool is_stratum_end() const { return end == stratum_end; }
    };
    Indices patients;  // by stratum, then by time, events before censorings
    std::vector<TimePoint> time_points;
};
[[nodiscard]] Timeline make_timeline(const Survival& survival);
/// Like make_timeline, with all patients in one stratum.
[[nodiscard]] Timeline make_pooled_timeline(const Survival& survival);

/// A function of time that is constant between its steps.
struct StepFunction {
    double initial_value = 0;  // the value before the first step
    Vector times;              // ascending
    Vector values;             // from each time on

    [[nodiscard]] double evaluate_at(double time) const;
};
}  // namespace progsig
