#pragma once
#include "core/matrix.hpp"

namespace progsig {
/// RMA (Irizarry et al. 2003): each array's background is removed under a normal-plus-exponential model, the arrays
/// are quantile-normalised, and the log2 values of each probe set are summarised by median polish.
/// `probes` is perfect-match intensities x arrays, with the rows grouped by set. Returns arrays x sets.
/// Throws InputError, with its name from `arrays`, for an array with too little variance to fit the model.
[[nodiscard]] Matrix compute_rma(Matrix probes, const Indices& set_sizes, const Names& arrays);

/// Tukey's median polish, rows first: the overall effect plus each column's. It stops after 10 sweeps, or once the sum
/// of absolute residuals changes by less than 1%.
[[nodiscard]] Vector fit_median_polish(Matrix table);
}  // namespace progsig
