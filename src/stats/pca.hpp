#pragma once
#include "core/matrix.hpp"

namespace progsig {
struct PcaOptions {
    size_t component_count = 2;
    bool scale = true;  // scale each feature to unit standard deviation; features are always centred
};

struct Pca {
    Matrix scores;                // samples x components
    Matrix loadings;              // features x components, of unit length, each with a non-negative sum
    Vector variance_proportions;  // of the total variance, one per component
};

/// Principal components of samples x features, from the smaller of the two Gram matrices. Returns fewer than
/// requested if the data have lower rank. Throws FitError if all features are constant.
[[nodiscard]] Pca compute_pca(Matrix x, const PcaOptions& options = {});
}  // namespace progsig
