#include "immune/cells/mixture_fit.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
/// The optimum when only some coefficients may differ from zero.
struct MixtureFit::SubproblemSolution {
    Vector x;
    double multiplier = 0;  // of the constraint sum(x) = 1
};

namespace {
Indices find_positive_indices(Values x) {
    return find_indices(x.size(), [&](size_t j) { return x[j] > 0; });
}
}  // namespace

MixtureFit::MixtureFit(Matrix profiles) : profiles_(std::move(profiles)), gram_(compute_gram_matrix(profiles_)) {
    if (!Cholesky::from_matrix(gram_))
        throw FitError("the cell types' profiles are linearly dependent on the {} genes measured",
                       profiles_.row_count());
}

Vector MixtureFit::project_mixture(Values mixture) const {
    if (!std::isfinite(compute_sum(mixture))) throw FitError("it expresses none of the method's genes");
    return multiply_matrix(profiles_, mixture, Transpose::yes);
}

MixtureFit::SubproblemSolution MixtureFit::solve_subproblem(const Indices& free_indices, Values projected,
                                                            bool sum_is_one) const {
    SubproblemSolution solution{Vector(projected.size())};
    if (free_indices.empty()) return solution;
    const auto factor = Cholesky::from_matrix(gram_.select_columns(free_indices).select_rows(free_indices));
    if (!factor) throw FitError("the cell types' profiles are linearly dependent");
    Vector x = factor->solve(select_elements(projected, free_indices));
    if (sum_is_one) {
        const Vector constraint_direction = factor->solve(Vector(free_indices.size(), 1));
        solution.multiplier = (compute_sum(x) - 1) / compute_sum(constraint_direction);
        for (size_t k = 0; k < x.size(); ++k) x[k] -= solution.multiplier * constraint_direction[k];
    }
    for (size_t k = 0; k < x.size(); ++k) solution.x[free_indices[k]] = x[k];
    return solution;
}

Vector MixtureFit::run_active_set(Vector x, Values projected, bool sum_is_one) const {
    const double tolerance = 1e-12 * std::sqrt(compute_dot_product(projected, projected));
    Indices free_indices = find_positive_indices(x);
    for (size_t iteration = 0; iteration < 30 * x.size(); ++iteration) {
        const SubproblemSolution solution = solve_subproblem(free_indices, projected, sum_is_one);
        // Step towards the subproblem's optimum until a coefficient reaches zero.
        double step = 1;
        size_t blocking_index = invalid_index;
        for (const size_t j : free_indices) {
            if (solution.x[j] >= 0 || x[j] / (x[j] - solution.x[j]) >= step) continue;
            step = x[j] / (x[j] - solution.x[j]);
            blocking_index = j;
        }
        if (blocking_index != invalid_index) {
            for (const size_t j : free_indices) x[j] = std::max(x[j] + step * (solution.x[j] - x[j]), 0.0);
            x[blocking_index] = 0;
            std::erase(free_indices, blocking_index);
            continue;
        }
        x = solution.x;
        Vector gain = multiply_matrix(gram_, x);
        for (size_t j = 0; j < x.size(); ++j) gain[j] = projected[j] - gain[j] - solution.multiplier;
        for (const size_t j : free_indices) gain[j] = 0;
        const auto best = std::max_element(gain.begin(), gain.end());
        if (*best <= tolerance) return x;
        free_indices.push_back(best - gain.begin());
    }
    throw FitError("the constrained fit did not converge");
}

Vector MixtureFit::solve_non_negative(Values mixture) const {
    const Vector projected = project_mixture(mixture);
    // Dropping all negative coefficients at once gives a start that is a few exchanges from the optimum.
    Vector x(projected.size(), 1);
    do x = solve_subproblem(find_positive_indices(x), projected, false).x;
    while (*std::min_element(x.begin(), x.end()) < 0);
    return run_active_set(x, projected, false);
}

Vector MixtureFit::solve_proportions(Values mixture) const {
    Vector x = solve_non_negative(mixture);
    const double total = compute_sum(x);
    if (total <= 1) return x;
    // The problem is convex, so a constraint that the unconstrained optimum violates holds with equality.
    for (double& fraction : x) fraction /= total;
    return run_active_set(x, project_mixture(mixture), true);
}

Vector MixtureFit::solve_by_elimination(Values mixture) const {
    const Vector projected = project_mixture(mixture);
    for (Indices free_indices = make_index_range(projected.size());;) {
        Vector x = solve_subproblem(free_indices, projected, false).x;
        const auto minimum = std::min_element(x.begin(), x.end());
        if (*minimum >= 0) return x;
        std::erase(free_indices, static_cast<size_t>(minimum - x.begin()));
    }
}
}  // namespace progsig
