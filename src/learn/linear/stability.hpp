#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// What changes between rounds: only the folds that tune the lasso, or also the patients, drawn with replacement.
enum class Resampling { folds, bootstrap };

struct StabilityOptions {
    Resampling resampling = Resampling::bootstrap;
    size_t round_count = 1000;
    size_t fold_count = 10;
    LambdaRule rule = LambdaRule::min;
    std::uint64_t seed = 1;
};

struct StabilityResult {
    // One per column of x.
    Indices selection_counts;  // the number of rounds that select it
    Indices positive_counts;   // the number of those with a positive coefficient
    Vector mean_coefficients;  // of its coefficient over all rounds

    Indices model_sizes;       // one per round: the number of genes selected
    size_t failure_count = 0;  // failed rounds, such as a resample without events; they select nothing
};

/// Tunes and fits the Cox lasso in every round. The copies of a patient share a fold: otherwise cross-validation would
/// test on its own training patients, and select far too many genes. Throws FitError if every round fails.
[[nodiscard]] StabilityResult compute_lasso_stability(const TrainingSet& data, const StabilityOptions& options);
}  // namespace progsig
