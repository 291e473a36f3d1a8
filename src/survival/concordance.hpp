#pragma once
#include "stats/accuracy.hpp"
#include "survival/rank_sums.hpp"
#include "survival/timeline.hpp"

// The C-index: among the pairs in which one patient is known to have had the event first, the proportion in which that
// patient has the higher score. Tied scores count half. Two events at one time are not comparable; a patient censored
// at the time of an event survives longer. Pairs are formed within a stratum. All functions take O(n log n).
namespace progsig {
enum class PairWeights {
    harrell,  // every pair counts once (Harrell 1982)
    uno       // 1 / G(t-)^2 for an event at t, where G is the survival function of censoring (Uno 2011)
};

struct ConcordanceOptions {
    PairWeights weights = PairWeights::harrell;
    double horizon = infinity;  // pairs whose earlier event is after this time are excluded
};

/// The standard error is the infinitesimal jackknife's, as in R's survival::concordance; compute_paired_difference()
/// compares two scores. A constant score has 0.5. Throws FitError if no pair is comparable or a score is missing.
[[nodiscard]] Accuracy compute_concordance(Values score, const Survival& survival,
                                           const ConcordanceOptions& options = {});

/// Harrell's C without a standard error, for many scores against one outcome. Thread-safe.
class ConcordanceCounter {
public:
    explicit ConcordanceCounter(const Survival& survival) : timeline_(make_timeline(survival)) {}

    /// `missing` if no pair is comparable. `weights` holds each patient's resampling count (empty: all 1).
    [[nodiscard]] double compute_c_index(Values score, Values weights = {}) const {
        return compute_c_index(compute_score_ranks(score), weights);
    }
    /// Several times faster: rank a score once, then resample the weights or shuffle the ranks.
    [[nodiscard]] double compute_c_index(const ScoreRanks& ranks, Values weights = {}) const;

private:
    Timeline timeline_;
};
}  // namespace progsig
