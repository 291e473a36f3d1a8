#pragma once
#include "core/results.hpp"
#include "scoring/scored_cohort.hpp"

namespace progsig {
enum class CutOffRule {
    median,
    log_rank,  // the maximally selected log-rank statistic, which is also X-tile's rule for one cut
    youden     // the greatest sensitivity + specificity at a horizon
};
/// "median", "log-rank", "youden": in the order of CutOffRule, for parsing options.
[[nodiscard]] const Names& get_cut_off_rule_names();

struct CutOff {
    double value = missing;    // scores above it are "high"
    double naive_p = missing;  // of the log-rank test, as if the cut-off had been fixed beforehand
    double p = missing;        // corrected for the cut-off search; Youden's rule has no such correction
};
/// `years` is the horizon of Youden's rule. The median needs no follow-up, so `survival` may then be empty.
/// Throws FitError if the score is constant or the rule finds no cut-off.
[[nodiscard]] CutOff select_cut_off(Values score, const Survival& survival, CutOffRule rule, double years = 3);

/// Returns the variable "group": "high" above `cut_off`, "low" otherwise, and missing if the score is missing.
[[nodiscard]] ClinicalVariable assign_risk_groups(Values score, double cut_off);
}  // namespace progsig
