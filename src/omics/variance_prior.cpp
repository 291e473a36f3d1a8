#include "omics/variance_prior.hpp"

#include <algorithm>

#include "stats/distributions.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Newton's method on 1 / trigamma, which is nearly linear.
double invert_trigamma(double value) {
    if (value > 1e7) return 1 / std::sqrt(value);
    if (value < 1e-6) return 1 / value;
    double x = 0.5 + 1 / value;
    for (int iteration = 0; iteration < 50; ++iteration) {
        const double trigamma = compute_polygamma(1, x);
        const double step = trigamma * (1 - trigamma / value) / compute_polygamma(2, x);
        x += step;
        if (std::abs(step) < 1e-12 * x) break;
    }
    return x;
}

/// An intercept and a natural spline with up to four knots at quantiles of `mean_expression`, fewer for few genes.
Matrix make_trend_design(Values mean_expression, size_t gene_count) {
    Matrix design(gene_count, 1, 1.0);
    if (mean_expression.empty() || gene_count < 3 || is_constant(mean_expression)) return design;
    const size_t knot_count = gene_count >= 30 ? 4 : gene_count >= 6 ? 3 : 2;
    Vector knots;
    for (size_t k = 0; k < knot_count; ++k) knots.push_back(compute_quantile(mean_expression, k / (knot_count - 1.0)));
    knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
    design.append_column(mean_expression);
    // No value exceeds the last knot, which shortens the truncated power basis (Hastie et al. 2009, section 5.2.1).
    const auto compute_cubic_term = [&](double x, size_t k) {
        return std::pow(std::max(x - knots[k], 0.0), 3) / (knots.back() - knots[k]);
    };
    for (size_t k = 0; k + 2 < knots.size(); ++k) {
        Vector column;
        for (const double x : mean_expression)
            column.push_back(compute_cubic_term(x, k) - compute_cubic_term(x, knots.size() - 2));
        design.append_column(column);
    }
    return design;
}

/// E log(chi-squared / degrees).
double compute_log_variance_bias(double degrees_of_freedom) {
    return compute_polygamma(0, degrees_of_freedom / 2) - std::log(degrees_of_freedom / 2);
}
}  // namespace

VariancePrior fit_variance_prior(Values variances, double degrees_of_freedom, Values mean_expression) {
    const size_t gene_count = variances.size();
    Vector floored(variances.begin(), variances.end());
    if (gene_count < 2) return {0, floored};
    const double median_variance = compute_median(variances);
    const double bias = compute_log_variance_bias(degrees_of_freedom);
    Matrix logs(gene_count, 1);
    for (size_t g = 0; g < gene_count; ++g) {
        floored[g] = std::max(floored[g], 1e-5 * (median_variance > 0 ? median_variance : 1));
        logs(g, 0) = std::log(floored[g]) - bias;
    }
    const Matrix design = make_trend_design(mean_expression, gene_count);
    VariancePrior prior{.variances = multiply_matrix(design, solve_least_squares(design, logs).column(0))};
    double sum_of_squares = 0;
    for (size_t g = 0; g < gene_count; ++g) sum_of_squares += std::pow(logs(g, 0) - prior.variances[g], 2);
    const double excess =
        sum_of_squares / (gene_count - design.column_count()) - compute_polygamma(1, degrees_of_freedom / 2);
    if (excess <= 0 && design.column_count() == 1) return {infinity, Vector(gene_count, compute_mean(floored))};
    prior.degrees_of_freedom = excess > 0 ? 2 * invert_trigamma(excess) : infinity;
    const double prior_bias = excess > 0 ? compute_log_variance_bias(prior.degrees_of_freedom) : 0;
    for (double& value : prior.variances) value = std::exp(value + prior_bias);
    return prior;
}
}  // namespace progsig
