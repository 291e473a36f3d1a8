#pragma once
#include "core/outcome.hpp"

namespace progsig {
/// Follow-up to the first of two mutually exclusive events.
struct CompetingRisks {
    Survival first_event;                    // its event is either of the two
    std::vector<std::uint8_t> is_competing;  // 1 = that event was the competing one

    [[nodiscard]] CompetingRisks select_rows(const Indices& row_indices) const;
};

struct IncidenceStep {
    double time = 0;
    size_t at_risk_count = 0;
    size_t event_count = 0;  // of interest
    size_t competing_count = 0;
    double event_free = 1;  // of both kinds
    double incidence = 0;
    double variance = 0;
};
/// The probability of the event of interest by each distinct time (Aalen and Johansen 1978), with Aalen's variance.
[[nodiscard]] std::vector<IncidenceStep> estimate_cumulative_incidence(const CompetingRisks& outcome);

/// Gray's (1988) chi-square, on one degree of freedom, for equal cumulative incidence in two groups.
/// Throws FitError if no event of interest occurs while both are at risk.
[[nodiscard]] double compute_gray_statistic(const CompetingRisks& first_group, const CompetingRisks& second_group);
}  // namespace progsig
