#include "stats/maximum_likelihood.hpp"

#include <algorithm>

#include "stats/distributions.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t newton_iteration_limit = 60;
constexpr size_t newton_halving_limit = 30;
// U' inverse(I) U, twice the remaining gain: at this size the step is 1e-5 standard errors, and its error far less.
constexpr double negligible_decrement = 1e-10;
// With a monotone likelihood the gain vanishes while each step still changes some row's predictor by about 1.
constexpr double divergence_threshold = 0.01;

double compute_max_magnitude(Values x) {
    double maximum = 0;
    for (const double value : x) maximum = std::max(maximum, std::abs(value));
    return maximum;
}

struct NewtonRun {
    Vector coefficients;
    Vector step;  // the last one proposed
    std::optional<Cholesky> information;
    size_t iteration_count = 0;
    bool converged = false;
};

/// Halves the step until the likelihood does not decrease. Returns false if no step length achieves that.
bool run_line_search(Likelihood& likelihood, const Matrix& x, NewtonRun& run) {
    const double previous_log_likelihood = likelihood.log_likelihood();
    Vector candidate(run.step.size());
    for (size_t halving_count = 0; halving_count < newton_halving_limit; ++halving_count) {
        for (size_t j = 0; j < candidate.size(); ++j)
            candidate[j] = run.coefficients[j] + std::ldexp(run.step[j], -static_cast<int>(halving_count));
        likelihood.evaluate(multiply_matrix(x, candidate));
        if (likelihood.log_likelihood() >= previous_log_likelihood - 1e-13 * std::abs(previous_log_likelihood)) {
            run.coefficients = candidate;
            return true;
        }
    }
    likelihood.evaluate(multiply_matrix(x, run.coefficients));
    return false;
}

/// `likelihood` must be evaluated at `start`, and `information` is that of x there.
NewtonRun run_newton(Likelihood& likelihood, const Matrix& x, Vector start, Matrix information) {
    NewtonRun run{std::move(start)};
    while (auto factor = Cholesky::from_matrix(std::move(information))) {
        run.information = std::move(factor);
        const Vector score = multiply_matrix(x, likelihood.residuals(), Transpose::yes);
        run.step = run.information->solve(score);
        if (compute_dot_product(score, run.step) < negligible_decrement) {
            run.converged = compute_max_magnitude(multiply_matrix(x, run.step)) < divergence_threshold;
            for (size_t j = 0; j < score.size(); ++j) run.coefficients[j] += run.step[j];
            break;
        }
        if (++run.iteration_count > newton_iteration_limit || !run_line_search(likelihood, x, run)) break;
        information = likelihood.compute_information(x, 0);
    }
    return run;
}

/// Returns the columns that contribute to the last step of a run that did not converge.
Indices find_diverging_columns(const Matrix& x, const NewtonRun& run) {
    if (run.step.empty()) return make_index_range(x.column_count());
    Vector step_effects(x.column_count());
    for (size_t j = 0; j < x.column_count(); ++j)
        step_effects[j] = std::abs(run.step[j]) * compute_max_magnitude(x.column(j));
    const double threshold = 1e-3 * compute_max_magnitude(step_effects);
    return find_indices(x.column_count(), [&](size_t j) { return !(step_effects[j] < threshold); });
}
}  // namespace

double Regression::get_p_value(size_t j) const {
    return compute_normal_two_sided_p(get_z_score(j));
}

Vector Regression::get_zero_filled_coefficients() const {
    Vector result = coefficients;
    std::ranges::replace_if(result, [](double value) { return std::isnan(value); }, 0.0);
    return result;
}

Indices find_independent_columns(const Matrix& information) {
    constexpr double min_residual_fraction = 1e-10;  // of a column's information, after adjusting for earlier columns
    Indices independent_indices;
    Matrix factor(information.row_count(),
                  information.row_count());  // column k: row k of the independent columns' Cholesky factor
    for (size_t j = 0; j < information.row_count(); ++j) {
        const std::span<double> row = factor.column(independent_indices.size());
        double residual_information = information(j, j);
        for (size_t k = 0; k < independent_indices.size(); ++k) {
            row[k] = (information(independent_indices[k], j) -
                      compute_dot_product(row.first(k), factor.column(k).first(k))) /
                     factor(k, k);
            residual_information -= row[k] * row[k];
        }
        if (information(j, j) > 0 && residual_information > min_residual_fraction * information(j, j)) {
            row[independent_indices.size()] = std::sqrt(residual_information);
            independent_indices.push_back(j);
        }
    }
    return independent_indices;
}

Regression maximise_likelihood(Likelihood& likelihood, const Matrix& x, Vector start) {
    const size_t column_count = x.column_count();
    start.resize(column_count);
    likelihood.evaluate(column_count > 0 ? multiply_matrix(x, start) : Vector(likelihood.row_count()));
    Regression fit{Vector(column_count, missing), Matrix(column_count, column_count, missing),
                   likelihood.log_likelihood()};
    if (column_count == 0) return fit;

    Matrix information = likelihood.compute_information(x, 0);
    const Indices independent_indices = find_independent_columns(information);
    fit.aliased_indices =
        find_indices(column_count, [&](size_t j) { return !std::ranges::binary_search(independent_indices, j); });
    if (independent_indices.empty()) return fit;
    Matrix reduced;
    if (!fit.aliased_indices.empty()) {
        reduced = x.select_columns(independent_indices);
        start = select_elements(start, independent_indices);
        likelihood.evaluate(multiply_matrix(reduced, start));
        information = likelihood.compute_information(reduced, 0);
    }
    const Matrix& design = fit.aliased_indices.empty() ? x : reduced;

    const NewtonRun run = run_newton(likelihood, design, std::move(start), std::move(information));
    fit.log_likelihood = likelihood.log_likelihood();
    fit.iteration_count = run.iteration_count;
    if (!run.converged)
        fit.diverging_indices = select_elements(independent_indices, find_diverging_columns(design, run));
    if (!run.information) return fit;
    const Matrix covariance = run.information->compute_inverse();
    const Indices finite_indices = find_indices(independent_indices.size(), [&](size_t k) {
        return !std::ranges::binary_search(fit.diverging_indices, independent_indices[k]);
    });
    for (const size_t k : finite_indices) {
        fit.coefficients[independent_indices[k]] = run.coefficients[k];
        for (const size_t other : finite_indices)
            fit.covariance(independent_indices[other], independent_indices[k]) = covariance(other, k);
    }
    return fit;
}
}  // namespace progsig
