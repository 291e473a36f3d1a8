#pragma once
#include <memory>

#include "core/matrix.hpp"

namespace progsig {
/// A concave log-likelihood of a linear predictor, eta = x b: the interface through which Newton's method, stepwise
/// search and the elastic net use Cox and logistic regression.
///
/// It holds one model, or several on different subsets of the same rows, such as cross-validation folds. Those models
/// are the SIMD lanes of the kernels, so each per-row array is lanes x rows, with a row's lanes contiguous.
class Likelihood {
public:
    virtual ~Likelihood() = default;
    /// Evaluates every lane at its linear predictor. The other functions refer to the most recent `eta`.
    virtual void evaluate(Values eta) = 0;
    /// Minus the second derivative of a lane's log-likelihood in the coefficients of x (rows x features).
    [[nodiscard]] virtual Matrix compute_information(const Matrix& x, size_t lane) const = 0;
    /// For each lane, the deviance of all rows minus that of its included rows: the held-out rows' contribution.
    [[nodiscard]] virtual Vector compute_held_out_deviances() = 0;
    /// The least upper bound of a lane's log-likelihood.
    [[nodiscard]] virtual double get_saturated_log_likelihood(size_t lane) const = 0;
    /// Returns a likelihood of the same outcome with one lane per row of `included`: 1 includes a row, 0 excludes it.
    [[nodiscard]] virtual std::unique_ptr<Likelihood> clone_for_subsets(Matrix included) const = 0;

    [[nodiscard]] size_t lane_count() const { return included_.row_count(); }
    [[nodiscard]] size_t row_count() const { return included_.column_count(); }
    [[nodiscard]] const Matrix& included() const { return included_; }
    [[nodiscard]] double log_likelihood(size_t lane = 0) const { return log_likelihoods_[lane]; }
    /// Observed minus expected events: the derivative in eta, so that the score is x' residuals.
    [[nodiscard]] Values residuals() const { return residuals_.values(); }

protected:
    explicit Likelihood(Matrix included)
        : included_(std::move(included)), log_likelihoods_(lane_count()), residuals_(lane_count(), row_count()) {}

    Matrix included_;
    Vector log_likelihoods_;
    Matrix residuals_;
};
}  // namespace progsig
