#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// Each gene's U / (sqrt(I) + s0), from its Cox score U and information I with Breslow's ties, adjusted for the
/// clinical covariates; s0 is the median of sqrt(I). It is 0 for a covariate or a constant.
[[nodiscard]] Vector compute_superpc_gene_scores(const TrainingSet& data);

/// Supervised principal components (Bair and Tibshirani 2004): the Cox model of the first principal component of the
/// genes whose absolute score is at least `threshold`, as coefficients of the genes.
[[nodiscard]] Vector fit_superpc_coefficients(const TrainingSet& data, double threshold);

/// The learner: of 20 thresholds from all genes down to five, the one whose out-of-fold component has the strongest
/// score test.
[[nodiscard]] Fit fit_superpc(const TrainingSet& data, const LearnOptions& options);
}  // namespace progsig
