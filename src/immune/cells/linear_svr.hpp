#pragma once
#include "core/matrix.hpp"

namespace progsig {
struct SvrFit {
    Vector weights;  // one per column
    double intercept = 0;
    double epsilon = 0;  // half-width of the tube: smaller residuals have zero loss
};

/// Linear nu-support vector regression (Schoelkopf et al. 2000) of many responses on one matrix with few columns:
///
///     minimise |w|^2 / 2 + nu n epsilon + sum_i max(0, |y_i - x_i'w - b| - epsilon)
///
/// which is libsvm's problem with C = 1.
class LinearSvr {
public:
    explicit LinearSvr(Matrix x);
    /// `nu`, in (0, 1), is the fraction of rows outside the tube. Throws FitError if the solver fails.
    [[nodiscard]] SvrFit fit(Values y, double nu) const;

private:
    Matrix design_;  // x, then a column of ones
};
}  // namespace progsig
