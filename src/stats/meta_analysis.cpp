#include "stats/meta_analysis.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
Vector compute_study_precisions(std::span<const NormalEstimate> studies, double tau_squared) {
    Vector weights;
    for (const auto& study : studies) weights.push_back(1 / (std::pow(study.standard_error, 2) + tau_squared));
    return weights;
}

/// Twice the derivative of the restricted log-likelihood in tau^2.
double compute_reml_gradient(std::span<const NormalEstimate> studies, double tau_squared) {
    const Vector weights = compute_study_precisions(studies, tau_squared);
    const double pooled_mean = compute_weighted_mean(studies, weights).value;
    double gradient = compute_dot_product(weights, weights) / compute_sum(weights) - compute_sum(weights);
    for (size_t i = 0; i < studies.size(); ++i) gradient += std::pow(weights[i] * (studies[i].value - pooled_mean), 2);
    return gradient;
}

double estimate_reml_tau_squared(std::span<const NormalEstimate> studies) {
    if (compute_reml_gradient(studies, 0) <= 0) return 0;
    double low = 0;
    double high = std::pow(studies[0].standard_error, 2);
    while (compute_reml_gradient(studies, high) > 0) high *= 2;
    for (int halving_count = 0; halving_count < 60; ++halving_count) {
        const double middle = (low + high) / 2;
        (compute_reml_gradient(studies, middle) > 0 ? low : high) = middle;
    }
    return low;
}
}  // namespace

NormalEstimate compute_weighted_mean(std::span<const NormalEstimate> estimates, Values weights) {
    const double total = compute_sum(weights);
    double value = 0;
    double squared_error = 0;
    for (size_t i = 0; i < estimates.size(); ++i) {
        value += weights[i] / total * estimates[i].value;
        squared_error += std::pow(weights[i] / total * estimates[i].standard_error, 2);
    }
    return {value, std::sqrt(squared_error)};
}

MetaAnalysis fit_random_effects(std::span<const NormalEstimate> studies) {
    if (studies.empty()) throw FitError("no cohort has an estimate");
    if (studies.size() == 1) return {studies[0], {1}};
    const double degrees_of_freedom = studies.size() - 1;
    MetaAnalysis meta;
    meta.tau_squared = estimate_reml_tau_squared(studies);
    meta.weights = compute_study_precisions(studies, meta.tau_squared);
    const double precision = compute_sum(meta.weights);
    meta.pooled = {compute_weighted_mean(studies, meta.weights).value, 1 / std::sqrt(precision)};
    for (double& weight : meta.weights) weight /= precision;

    const Vector fixed_weights = compute_study_precisions(studies, 0);
    const double fixed_effect = compute_weighted_mean(studies, fixed_weights).value;
    double q = 0;
    for (size_t i = 0; i < studies.size(); ++i) q += fixed_weights[i] * std::pow(studies[i].value - fixed_effect, 2);
    meta.heterogeneity_p = compute_chi_squared_upper_p(q, degrees_of_freedom);
    const double typical_variance =
        degrees_of_freedom /
        (compute_sum(fixed_weights) - compute_dot_product(fixed_weights, fixed_weights) / compute_sum(fixed_weights));
    meta.i_squared = meta.tau_squared / (meta.tau_squared + typical_variance);

    const double margin =
        compute_student_quantile(0.975, degrees_of_freedom - 1) * std::sqrt(meta.tau_squared + 1 / precision);
    meta.prediction_lower = meta.pooled.value - margin;
    meta.prediction_upper = meta.pooled.value + margin;
    return meta;
}
}  // namespace progsig
