#include "immune/therapy/kernel_ridge.hpp"

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
Matrix extract_kernel_block(const Matrix& matrix, const Indices& row_indices, const Indices& column_indices) {
    Matrix block(row_indices.size(), column_indices.size());
    for (size_t j = 0; j < column_indices.size(); ++j)
        for (size_t i = 0; i < row_indices.size(); ++i) block(i, j) = matrix(row_indices[i], column_indices[j]);
    return block;
}

Cholesky factorise_ridge_system(Matrix symmetric) {
    auto factor = Cholesky::from_matrix(std::move(symmetric));
    if (!factor) throw FitError("the ridge regression is singular");
    return std::move(*factor);
}

Matrix compute_ridge_projector(Matrix kernel, double penalty) {
    for (size_t i = 0; i < kernel.row_count(); ++i) kernel(i, i) += penalty;
    Matrix inverse = factorise_ridge_system(std::move(kernel)).compute_inverse();
    const Vector sums = multiply_matrix(inverse, Vector(inverse.row_count(), 1));
    const double total = compute_sum(sums);
    for (size_t j = 0; j < sums.size(); ++j)
        for (size_t i = 0; i < sums.size(); ++i) inverse(i, j) -= sums[i] * sums[j] / total;
    return inverse;
}

/// P y and the diagonal of P, over the samples with a response.
struct RidgeSolution {
    Vector weights;
    Vector diagonal;

    /// `y` is zero outside `observed_indices`.
    RidgeSolution(const Matrix& projector, Values y, const Indices& observed_indices, const Indices& missing_indices) {
        const Vector projected = multiply_matrix(projector, y);
        weights = select_elements(projected, observed_indices);
        for (const size_t i : observed_indices) diagonal.push_back(projector(i, i));
        if (missing_indices.empty()) return;
        const Matrix cross_block = extract_kernel_block(projector, missing_indices, observed_indices);
        const Matrix solved = factorise_ridge_system(extract_kernel_block(projector, missing_indices, missing_indices))
                                  .solve(cross_block);
        const Vector projected_missing = select_elements(projected, missing_indices);
        for (size_t k = 0; k < observed_indices.size(); ++k) {
            weights[k] -= compute_dot_product(solved.column(k), projected_missing);
            diagonal[k] -= compute_dot_product(solved.column(k), cross_block.column(k));
        }
    }

    [[nodiscard]] double compute_loo_error() const {
        double sum_of_squares = 0;
        for (size_t k = 0; k < weights.size(); ++k) sum_of_squares += std::pow(weights[k] / diagonal[k], 2);
        return sum_of_squares;
    }
};
}  // namespace

std::vector<RidgeFit> fit_kernel_ridge(const Matrix& kernel, const Matrix& responses, const Vector& penalties) {
    const size_t n = kernel.row_count();
    const std::vector<Matrix> projectors =
        parallel_map(penalties.size(), [&](size_t p) { return compute_ridge_projector(kernel, penalties[p]); });
    return parallel_map(responses.column_count(), [&](size_t d) {
        Vector y(responses.column(d).begin(), responses.column(d).end());
        const Indices observed_indices = find_indices(n, [&](size_t i) { return !std::isnan(y[i]); });
        const Indices missing_indices = find_indices(n, [&](size_t i) { return std::isnan(y[i]); });
        RidgeFit fit{Vector(n), missing, missing, Vector(n, missing)};
        if (observed_indices.size() < 3) return fit;
        for (const size_t i : missing_indices) y[i] = 0;

        double min_error = infinity;
        for (size_t p = 0; p < penalties.size(); ++p) {
            const RidgeSolution solution =
                observed_indices.size() > missing_indices.size()
                    ? RidgeSolution(projectors[p], y, observed_indices, missing_indices)
                    : RidgeSolution(compute_ridge_projector(
                                        extract_kernel_block(kernel, observed_indices, observed_indices), penalties[p]),
                                    select_elements(y, observed_indices), make_index_range(observed_indices.size()),
                                    {});
            if (!(solution.compute_loo_error() < min_error)) continue;
            min_error = solution.compute_loo_error();
            fit.penalty = penalties[p];
            for (size_t k = 0; k < observed_indices.size(); ++k) {
                fit.weights[observed_indices[k]] = solution.weights[k];
                fit.loo_predictions[observed_indices[k]] =
                    y[observed_indices[k]] - solution.weights[k] / solution.diagonal[k];
            }
        }
        // Any row of y = intercept + (K + penalty I) weights gives the intercept.
        const size_t row = observed_indices.front();
        fit.intercept = y[row] - compute_dot_product(kernel.column(row), fit.weights) - fit.penalty * fit.weights[row];
        return fit;
    });
}
}  // namespace progsig
