#include "omics/combat.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t combat_block_size = 128;

/// One batch's mean and variance of each standardised feature.
struct BatchEffect {
    Vector shifts;
    Vector variances;
};

/// Returns posterior means under a normal prior for the shifts and an inverse gamma prior for the variances, both
/// fitted to all features by moments. The two updates alternate until the largest relative change is at most 1e-4.
BatchEffect shrink_batch_effect(const BatchEffect& observed, double sample_count, bool means_only) {
    const double prior_shift = compute_mean(observed.shifts);
    const double prior_variance = compute_variance(observed.shifts);
    const auto compute_posterior_shift = [&](size_t g, double count, double batch_variance) {
        return (prior_variance * count * observed.shifts[g] + batch_variance * prior_shift) /
               (prior_variance * count + batch_variance);
    };
    BatchEffect effect = observed;
    if (means_only) {
        for (size_t g = 0; g < observed.shifts.size(); ++g) {
            effect.shifts[g] = compute_posterior_shift(g, 1, 1);
            effect.variances[g] = 1;
        }
        return effect;
    }
    const double mean_variance = compute_mean(observed.variances);
    const double shape = 2 + mean_variance * mean_variance / std::max(compute_variance(observed.variances), 1e-100);
    const double rate = mean_variance * (shape - 1);
    for (double max_change = 1; max_change > 1e-4;) {
        max_change = 0;
        for (size_t g = 0; g < observed.shifts.size(); ++g) {
            const double shift = compute_posterior_shift(g, sample_count, effect.variances[g]);
            const double sum_of_squares =
                (sample_count - 1) * observed.variances[g] + sample_count * std::pow(observed.shifts[g] - shift, 2);
            const double posterior_variance = (sum_of_squares / 2 + rate) / (sample_count / 2 + shape - 1);
            max_change =
                std::max({max_change, std::abs(shift - effect.shifts[g]) / std::max(std::abs(effect.shifts[g]), 1e-8),
                          std::abs(posterior_variance / effect.variances[g] - 1)});
            effect.shifts[g] = shift;
            effect.variances[g] = posterior_variance;
        }
    }
    return effect;
}

Matrix make_batch_design(const std::vector<Indices>& batches, const Matrix& covariates, size_t sample_count) {
    Matrix design(sample_count, batches.size());
    for (size_t b = 0; b < batches.size(); ++b)
        for (const size_t i : batches[b]) design(i, b) = 1;
    for (size_t j = 0; j < covariates.column_count(); ++j) design.append_column(covariates.column(j));
    const Vector eigenvalues = compute_symmetric_eigensystem(compute_gram_matrix(design)).values;
    if (design.column_count() >= sample_count || eigenvalues.back() < 1e-10 * eigenvalues.front())
        throw InputError(
            "batches cannot be corrected: they have one sample each, or are confounded with the covariates to "
            "preserve");
    return design;
}
}  // namespace

Matrix apply_combat(Matrix values, const Indices& batch_labels, const Matrix& covariates) {
    const size_t sample_count = values.row_count();
    std::map<size_t, Indices> members;
    for (size_t i = 0; i < sample_count; ++i) members[batch_labels[i]].push_back(i);
    std::vector<Indices> batches;
    batches.reserve(members.size());
    for (const auto& [label, row_indices] : members) batches.push_back(row_indices);
    if (batches.size() < 2) return values;
    const Matrix design = make_batch_design(batches, covariates, sample_count);
    const bool means_only =
        std::ranges::any_of(batches, [](const Indices& row_indices) { return row_indices.size() == 1; });
    const Indices adjusted_indices = find_indices(values.column_count(), [&](size_t j) {
        return std::ranges::none_of(batches, [&](const Indices& row_indices) {
            return row_indices.size() > 1 && is_constant(select_elements(values.column(j), row_indices));
        });
    });
    if (adjusted_indices.size() < 2)
        throw InputError("batch correction needs at least two features that vary within every batch");

    // z = (x - expected value without batch effects) / pooled residual sd. It overwrites x, one block of features at a
    // time, so that a large matrix is never copied.
    Matrix pooled_coefficients(design.column_count(),
                               adjusted_indices.size());  // per feature; all batches get the grand mean
    Vector sd(adjusted_indices.size());
    std::vector<BatchEffect> effects(batches.size());
    for (size_t begin = 0; begin < adjusted_indices.size(); begin += combat_block_size) {
        const Indices block_indices(
            adjusted_indices.begin() + begin,
            adjusted_indices.begin() + std::min(begin + combat_block_size, adjusted_indices.size()));
        const Matrix coefficients = solve_least_squares(design, values.select_columns(block_indices));
        const Matrix fitted = multiply_matrix(design, coefficients);
        for (size_t k = 0, g = begin; k < block_indices.size(); ++k, ++g) {
            const std::span<double> z = values.column(block_indices[k]);
            for (size_t i = 0; i < sample_count; ++i) z[i] -= fitted(i, k);
            sd[g] = std::sqrt(compute_dot_product(z, z) / sample_count);
            double grand_mean = 0;
            for (size_t b = 0; b < batches.size(); ++b)
                grand_mean += coefficients(b, k) * batches[b].size() / sample_count;
            std::ranges::copy(coefficients.column(k), pooled_coefficients.column(g).begin());
            for (size_t b = 0; b < batches.size(); ++b) {
                pooled_coefficients(b, g) = grand_mean;
                for (const size_t i : batches[b]) z[i] = (z[i] + coefficients(b, k) - grand_mean) / sd[g];
                const Vector batch_values = select_elements(z, batches[b]);
                effects[b].shifts.push_back(compute_mean(batch_values));
                effects[b].variances.push_back(compute_variance(batch_values));
            }
        }
    }

    for (size_t b = 0; b < batches.size(); ++b)
        effects[b] = shrink_batch_effect(effects[b], batches[b].size(), means_only);
    for (size_t g = 0; g < adjusted_indices.size(); ++g) {
        const Vector expected = multiply_matrix(design, pooled_coefficients.column(g));
        const std::span<double> z = values.column(adjusted_indices[g]);
        for (size_t b = 0; b < batches.size(); ++b) {
            const double factor = sd[g] / std::sqrt(effects[b].variances[g]);
            for (const size_t i : batches[b]) z[i] = expected[i] + (z[i] - effects[b].shifts[g]) * factor;
        }
    }
    return values;
}
}  // namespace progsig
