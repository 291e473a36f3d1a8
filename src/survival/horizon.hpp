#pragma once
#include "stats/accuracy.hpp"
#include "survival/timeline.hpp"

namespace progsig {
/// An outcome dichotomised at one time: a case has had the event by then, and a control has follow-up beyond it.
/// Earlier censoring is corrected for by weighting the others with 1 / G, where G is the Kaplan-Meier survival function
/// of censoring (Graf 1999; Uno 2007). Strata are ignored.
class Horizon {
public:
    /// Throws FitError if no patient has follow-up beyond `years`.
    Horizon(const Survival& survival, double years) : Horizon(make_pooled_timeline(survival), years) {}
    Horizon(Timeline timeline, double years);

    [[nodiscard]] double years() const { return years_; }
    [[nodiscard]] size_t case_count() const { return case_count_; }
    [[nodiscard]] size_t control_count() const { return control_count_; }
    /// One per patient; 0 for a patient who is not in that class.
    [[nodiscard]] const Vector& case_weights() const { return case_weights_; }
    [[nodiscard]] const Vector& control_weights() const { return control_weights_; }
    /// Throws FitError if there is no case.
    void require_cases() const;

    /// What the estimation of G adds to each patient's influence on a statistic, given the statistic's derivative in
    /// the log of each patient's weight. O(n).
    [[nodiscard]] Vector compute_censoring_influence(Values derivatives) const;

    /// Kaplan-Meier survival at the horizon among the `member_count` patients for whom is_member(patient) is true, with
    /// Greenwood's standard error.
    template <class IsMember>
    [[nodiscard]] NormalEstimate estimate_subset_survival(size_t member_count, IsMember is_member) const {
        double survival_probability = 1;
        double relative_variance = 0;
        for (const auto& time_point : timeline_.time_points) {
            size_t event_count = 0;
            for (size_t k = time_point.begin; k < time_point.censored_begin; ++k)
                event_count += is_member(timeline_.patients[k]);
            if (event_count > 0) survival_probability *= 1 - static_cast<double>(event_count) / member_count;
            if (event_count > 0 && event_count < member_count)
                relative_variance += 1.0 / (member_count - event_count) - 1.0 / member_count;
            member_count -= event_count;
            for (size_t k = time_point.censored_begin; k < time_point.end; ++k)
                member_count -= is_member(timeline_.patients[k]);
        }
        return {survival_probability, survival_probability * std::sqrt(relative_variance)};
    }
    [[nodiscard]] NormalEstimate estimate_survival() const {
        return estimate_subset_survival(timeline_.patients.size(), [](size_t) { return true; });
    }

private:
    Timeline timeline_;  // only the time points up to the horizon
    double years_;
    size_t case_count_ = 0;
    size_t control_count_ = 0;
    Vector case_weights_;
    Vector control_weights_;
};
}  // namespace progsig
