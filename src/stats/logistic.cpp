#include "stats/logistic.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
LogisticLikelihood::LogisticLikelihood(Values y, Matrix included)
    : Likelihood(std::move(included)), y_(y.begin(), y.end()), held_out_deviances_(lane_count()) {}

std::unique_ptr<Likelihood> LogisticLikelihood::clone_for_subsets(Matrix included) const {
    return std::make_unique<LogisticLikelihood>(y_, std::move(included));
}

Matrix LogisticLikelihood::compute_information(const Matrix& x, size_t lane) const {
    Vector sqrt_weights(row_count());
    for (size_t i = 0; i < row_count(); ++i) {
        const double error = std::abs(residuals_(lane, i));  // p or 1 - p
        sqrt_weights[i] = std::sqrt(error * (1 - error));
    }
    Matrix weighted = x;
    for (size_t j = 0; j < x.column_count(); ++j)
        for (size_t i = 0; i < row_count(); ++i) weighted(i, j) *= sqrt_weights[i];
    return compute_gram_matrix(weighted);
}

Matrix prepend_intercept(const Matrix& x, size_t row_count) {
    Vector values(row_count, 1);
    append(values, x.values());
    return {row_count, x.column_count() + 1, std::move(values)};
}

void require_logistic_data(const Matrix& x, Values y) {
    if (x.column_count() > 0 && x.row_count() != y.size())
        throw std::logic_error("covariates and outcome differ in length");
    if (!std::ranges::all_of(x.values(), [](double value) { return std::isfinite(value); }))
        throw FitError("a value is missing or infinite");
    if (!std::ranges::all_of(y, [](double value) { return value == 0 || value == 1; }))
        throw FitError("an outcome is neither 0 nor 1");
    if (y.empty() || is_constant(y)) throw FitError("all patients have the same outcome");
}

Regression fit_logistic(const Matrix& x, Values y) {
    require_logistic_data(x, y);
    LogisticLikelihood likelihood(y);
    return maximise_likelihood(likelihood, prepend_intercept(x, y.size()));
}
}  // namespace progsig
