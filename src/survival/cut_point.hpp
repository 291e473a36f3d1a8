#pragma once
#include "core/outcome.hpp"

namespace progsig {
struct CutPoint {
    double cut_off = missing;   // the midpoint of two adjacent scores; above it is "high"
    size_t low_count = 0;       // patients at or below it
    double statistic = 0;       // standardised log-rank statistic; positive if the high group has the higher hazard
    double unadjusted_p = 1;    // as for a prespecified cut-off
    double bridge_p = 1;        // corrected for the search by a Brownian bridge (Lausen and Schumacher 1992)
    double bonferroni_p = 1;    // by an improved Bonferroni inequality (Lausen, Sauerbrei and Schumacher 1994)
    double p = 1;               // the smaller of the two corrections, both of which are conservative
    Vector candidate_cut_offs;  // every evaluated cut-off, ascending
    Vector statistics;          // one per candidate
};

/// The cut-off with the largest absolute log-rank statistic that has at least `min_proportion` of the patients on each
/// side, as in R's maxstat. O(n log n). Throws FitError if there are no events or no such cut-off.
[[nodiscard]] CutPoint find_optimal_cut_point(Values score, const Survival& survival, double min_proportion = 0.1);
}  // namespace progsig
