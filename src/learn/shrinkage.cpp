#include "learn/shrinkage.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/progress.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"
#include "survival/baseline_hazard.hpp"
#include "survival/cox.hpp"

// Around the model without genes, the Cox likelihood is that of a Poisson regression with each patient's cumulative
// hazard H as exposure. To second order that is least squares of (event - H) / H on the genes with weights H, where
// cohorts and covariates are projected out. A normal prior then gives a ridge regression.
namespace progsig {
namespace {
/// The prior variance of the log hazard that all features explain together.
constexpr double shared_variance = 0.3;
/// The prior variance of a large coefficient, and the expected number of features that have one (1 in 20 studies).
constexpr double large_effect_variance = 0.3 * 0.3;
constexpr double expected_large_effects = 0.05;
constexpr double solver_tolerance = 1e-7;
constexpr size_t max_solver_step_count = 500;

/// min |response - design b|^2, in which the squared length of a column is the Fisher information of its gene.
struct WorkingProblem {
    Matrix design;
    Vector response;
};

/// Orthogonalises `column` against the orthonormal `basis`, and appends it unless its residual norm is negligible.
void extend_basis(Matrix& basis, Vector column) {
    const double initial_squared_norm = compute_dot_product(column, column);
    for (size_t k = 0; k < basis.column_count(); ++k)
        add_scaled_vector(column, -compute_dot_product(column, basis.column(k)), basis.column(k));
    const double residual_squared_norm = compute_dot_product(column, column);
    if (!(residual_squared_norm > 1e-12 * initial_squared_norm)) return;
    for (double& value : column) value /= std::sqrt(residual_squared_norm);
    basis.append_column(column);
}

std::vector<Indices> group_patients_by_stratum(const Survival& y) {
    std::vector<Indices> strata;
    for (size_t i = 0; i < y.size(); ++i) {
        strata.resize(std::max(strata.size(), y.get_stratum(i) + 1));
        strata[y.get_stratum(i)].push_back(i);
    }
    return strata;
}

Vector compute_expected_events(const Matrix& covariates, const Survival& y) {
    Vector predictor(y.size());
    if (covariates.column_count() > 0)
        predictor = multiply_matrix(covariates, fit_cox(covariates, y).get_zero_filled_coefficients());
    Vector expected(y.size());
    for (const Indices& patients : group_patients_by_stratum(y)) {
        const StepFunction hazard =
            estimate_baseline_hazard(select_elements(predictor, patients), y.select_rows(patients));
        for (const size_t i : patients) expected[i] = hazard.evaluate_at(y.time[i]) * std::exp(predictor[i]);
    }
    return expected;
}

WorkingProblem make_working_problem(const TrainingSet& data) {
    const size_t patient_count = data.y.size();
    const Matrix covariates = data.x.select_columns(make_index_range(data.covariate_count));
    Vector sqrt_weights = compute_expected_events(covariates, data.y);
    WorkingProblem problem{Matrix(patient_count, data.x.column_count() - data.covariate_count), Vector(patient_count)};
    for (size_t i = 0; i < patient_count; ++i) {
        if (sqrt_weights[i] > 0) problem.response[i] = (data.y.event[i] - sqrt_weights[i]) / std::sqrt(sqrt_weights[i]);
        sqrt_weights[i] = std::sqrt(sqrt_weights[i]);
    }

    Matrix nuisance;
    for (const Indices& stratum : group_patients_by_stratum(data.y)) {
        Vector column(patient_count);
        for (const size_t i : stratum) column[i] = sqrt_weights[i];
        extend_basis(nuisance, std::move(column));
    }
    for (size_t j = 0; j < data.covariate_count; ++j) {
        Vector column(patient_count);
        for (size_t i = 0; i < patient_count; ++i) column[i] = sqrt_weights[i] * covariates(i, j);
        extend_basis(nuisance, std::move(column));
    }
    Matrix& design = problem.design;
    for (size_t j = 0; j < design.column_count(); ++j)
        for (size_t i = 0; i < patient_count; ++i) design(i, j) = sqrt_weights[i] * data.x(i, data.covariate_count + j);
    const Matrix loadings = multiply_matrix(nuisance, design, Transpose::yes);
    gemm(Transpose::no, Transpose::no, patient_count, design.column_count(), nuisance.column_count(), -1.0,
         nuisance.values().data(), patient_count, loadings.values().data(), loadings.row_count(), 1.0,
         design.values().data(), patient_count);
    return problem;
}

/// Solves (design' design + diag(1 / variances)) b = design' response by conjugate gradients from `b`, with the
/// diagonal as preconditioner. The prior keeps the system well conditioned, so about 20 steps suffice.
Vector compute_posterior_mean(const WorkingProblem& problem, Values information, Values variances, Vector b) {
    const auto apply_system_matrix = [&](Values direction) {
        Vector product = multiply_matrix(problem.design, multiply_matrix(problem.design, direction), Transpose::yes);
        for (size_t j = 0; j < product.size(); ++j) product[j] += direction[j] / variances[j];
        return product;
    };
    const auto apply_preconditioner = [&](Vector residual) {
        for (size_t j = 0; j < residual.size(); ++j) residual[j] /= information[j] + 1 / variances[j];
        return residual;
    };
    Vector residual = multiply_matrix(problem.design, problem.response, Transpose::yes);
    const double target =
        solver_tolerance * solver_tolerance * compute_dot_product(residual, apply_preconditioner(residual));
    add_scaled_vector(residual, -1, apply_system_matrix(b));
    Vector direction = apply_preconditioner(residual);
    double residual_product = compute_dot_product(residual, direction);
    for (size_t step = 0; step < max_solver_step_count && residual_product > target; ++step) {
        throw_if_cancelled();
        const Vector product = apply_system_matrix(direction);
        const double step_length = residual_product / compute_dot_product(direction, product);
        add_scaled_vector(b, step_length, direction);
        add_scaled_vector(residual, -step_length, product);
        Vector next = apply_preconditioner(residual);
        const double next_residual_product = compute_dot_product(residual, next);
        add_scaled_vector(next, next_residual_product / residual_product, direction);
        direction = std::move(next);
        residual_product = next_residual_product;
    }
    return b;
}

/// Each feature's prior variance, increased by its posterior probability of a large effect. Its ridge coefficient is
/// proportional to its score given all the other features, so the coefficients' empirical variance converts them to
/// z-scores, as in mixed-model association tests (Svishcheva et al. 2012).
Vector compute_adaptive_prior_variances(Values coefficients, Values information, double base_variance) {
    Vector squares(coefficients.size());
    for (size_t j = 0; j < squares.size(); ++j) squares[j] = coefficients[j] * coefficients[j] / information[j];
    const double mean_square = compute_mean(squares);
    Vector variances(squares.size(), base_variance);
    for (size_t j = 0; j < squares.size() && mean_square > 0; ++j) {
        const double variance_ratio = 1 + information[j] * large_effect_variance;
        const double log_odds = std::log(expected_large_effects / squares.size()) - std::log(variance_ratio) / 2 +
                                squares[j] / mean_square * (1 - 1 / variance_ratio) / 2;
        variances[j] += large_effect_variance / (1 + std::exp(-log_odds));
    }
    return variances;
}

/// Returns the non-constant features, ascending; at most `max_count`, those with the largest score statistics.
Indices select_top_scoring_features(const WorkingProblem& problem, Values information, size_t max_count) {
    Indices selected_indices = find_indices(information.size(), [&](size_t j) { return information[j] > 1e-12; });
    if (selected_indices.size() <= max_count) return selected_indices;
    Vector statistics =
        select_elements(multiply_matrix(problem.design, problem.response, Transpose::yes), selected_indices);
    for (size_t k = 0; k < selected_indices.size(); ++k)
        statistics[k] *= statistics[k] / information[selected_indices[k]];
    selected_indices = select_elements(selected_indices, argsort_descending(statistics));
    selected_indices.resize(max_count);
    std::sort(selected_indices.begin(), selected_indices.end());
    return selected_indices;
}
}  // namespace

Fit fit_shrinkage(const TrainingSet& data, size_t max_features) {
    if (data.y.event_count() == 0) throw FitError("there are no events");
    WorkingProblem problem = make_working_problem(data);
    Vector information(problem.design.column_count());
    for (size_t j = 0; j < information.size(); ++j)
        information[j] = compute_dot_product(problem.design.column(j), problem.design.column(j));
    const Indices selected_indices = select_top_scoring_features(problem, information, max_features);
    if (selected_indices.empty()) throw FitError("every candidate is constant among the patients at risk");
    if (selected_indices.size() < information.size()) problem.design = problem.design.select_columns(selected_indices);
    information = select_elements(information, selected_indices);

    const double base_variance = shared_variance / selected_indices.size();
    const Vector ridge_coefficients = compute_posterior_mean(
        problem, information, Vector(selected_indices.size(), base_variance), Vector(selected_indices.size()));
    const Vector fitted = compute_posterior_mean(
        problem, information, compute_adaptive_prior_variances(ridge_coefficients, information, base_variance),
        ridge_coefficients);
    Vector coefficients(data.x.column_count());
    for (size_t k = 0; k < selected_indices.size(); ++k)
        coefficients[data.covariate_count + selected_indices[k]] = fitted[k];
    return linear_fit(std::move(coefficients));
}
}  // namespace progsig
