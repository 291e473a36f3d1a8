#pragma once
#include "stats/accuracy.hpp"

namespace progsig {
struct MetaAnalysis {
    NormalEstimate pooled;
    Vector weights;  // one per study; they sum to one
    // With one study the remaining fields are `missing`.
    double tau_squared = missing;      // the variance of the true effects
    double i_squared = missing;        // tau^2 as a proportion of an estimate's typical variance, 0 to 1
    double heterogeneity_p = missing;  // of Cochran's Q
    /// The 95% prediction interval for a new study (Higgins, Thompson and Spiegelhalter 2009); requires three studies.
    double prediction_lower = missing;
    double prediction_upper = missing;
};

/// Random effects with tau^2 by restricted maximum likelihood, as metafor::rma. Throws FitError if `studies` is empty.
[[nodiscard]] MetaAnalysis fit_random_effects(std::span<const NormalEstimate> studies);

/// The weighted mean of independent estimates.
[[nodiscard]] NormalEstimate compute_weighted_mean(std::span<const NormalEstimate> estimates, Values weights);
}  // namespace progsig
