#pragma once
#include "core/matrix.hpp"

namespace progsig {
/// Removes additive and multiplicative batch effects from log-scale values by parametric empirical Bayes (Johnson, Li
/// and Rabinovic 2007). `values` is samples x features; `batch_labels` holds an arbitrary batch number per sample.
/// Effects of `covariates` (samples x covariates, no intercept) are preserved. A feature that is constant within a
/// batch is unchanged, and if a batch has a single sample only the means are adjusted.
/// Throws InputError if the covariates are confounded with the batches.
[[nodiscard]] Matrix apply_combat(Matrix values, const Indices& batch_labels, const Matrix& covariates = {});
}  // namespace progsig
