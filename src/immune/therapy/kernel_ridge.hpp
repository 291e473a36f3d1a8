#pragma once
#include "core/matrix.hpp"

namespace progsig {
/// The prediction for a new sample is intercept + sum_i weights[i] kernel(sample, i).
struct RidgeFit {
    Vector weights;  // 0 for a sample without a response
    double intercept = missing;
    double penalty = missing;
    Vector loo_predictions;  // leave-one-out; missing for a sample without a response
};

/// Ridge regression with an unpenalised intercept, of each column of `responses` (which may hold `missing`) on the same
/// samples, whose inner products are `kernel`. Each column uses the penalty with the lowest leave-one-out error.
/// A column with fewer than three values gets an empty fit.
///
/// With G = (K + penalty I)^-1 and P = G - G 1 1'G / 1'G 1, the weights are P y and the leave-one-out residuals
/// (P y)_i / P_ii. Without the m samples that lack a response, P is its own Schur complement: O(m^2 n), not O(n^3).
[[nodiscard]] std::vector<RidgeFit> fit_kernel_ridge(const Matrix& kernel, const Matrix& responses,
                                                     const Vector& penalties);
}  // namespace progsig
