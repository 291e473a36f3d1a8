#pragma once
#include "stats/maximum_likelihood.hpp"

namespace progsig {
/// l = sum over rows of [y eta - log(1 + exp(eta))], for y of 0 or 1.
class LogisticLikelihood final : public Likelihood {
public:
    /// One lane that includes every row.
    explicit LogisticLikelihood(Values y) : LogisticLikelihood(y, Matrix(1, y.size(), 1)) {}
    LogisticLikelihood(Values y, Matrix included);

    void evaluate(Values eta) override;
    [[nodiscard]] Matrix compute_information(const Matrix& x, size_t lane) const override;
    [[nodiscard]] Vector compute_held_out_deviances() override { return held_out_deviances_; }
    [[nodiscard]] double get_saturated_log_likelihood(size_t) const override { return 0; }
    [[nodiscard]] std::unique_ptr<Likelihood> clone_for_subsets(Matrix included) const override;

private:
    Vector y_;
    Vector held_out_deviances_;
};

/// Returns a column of ones followed by the columns of x, which has `row_count` rows or no columns.
[[nodiscard]] Matrix prepend_intercept(const Matrix& x, size_t row_count);

/// Throws FitError unless x is finite and y contains both 0 and 1 and no other value.
void require_logistic_data(const Matrix& x, Values y);

/// Log odds ratios of y (0 or 1) on x, patients x covariates. Entry 0 of the result is the intercept and entry j + 1
/// belongs to column j. Columns that separate the classes are listed as diverging.
[[nodiscard]] Regression fit_logistic(const Matrix& x, Values y);
}  // namespace progsig
