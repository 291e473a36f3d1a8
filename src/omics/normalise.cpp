#include "omics/normalise.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
double find_matrix_minimum(const Matrix& values) {
    return values.values().empty() ? 0 : std::ranges::min(values.values());
}

void multiply_samples(Matrix& values, Values factors) {
    for (size_t j = 0; j < values.column_count(); ++j)
        for (size_t i = 0; i < values.row_count(); ++i) values(i, j) *= factors[i];
}

/// Returns the precision-weighted mean of the log ratios that remain after both trims.
double compute_trimmed_mean_log_ratio(Values sample, Values reference) {
    const double size = compute_sum(sample);
    const double reference_size = compute_sum(reference);
    Vector ratio;
    Vector abundance;
    Vector precision;
    for (size_t g = 0; g < sample.size(); ++g) {
        if (sample[g] <= 0 || reference[g] <= 0) continue;
        const double fraction = sample[g] / size;
        const double reference_fraction = reference[g] / reference_size;
        ratio.push_back(std::log2(fraction / reference_fraction));
        abundance.push_back((std::log2(fraction) + std::log2(reference_fraction)) / 2);
        precision.push_back(1 / ((1 - fraction) / sample[g] + (1 - reference_fraction) / reference[g]));
    }
    const double gene_count = ratio.size();
    const auto is_within_trim = [gene_count](double rank, double trim) {
        const double trimmed_count = std::floor(gene_count * trim);
        return rank >= trimmed_count + 1 && rank <= gene_count - trimmed_count;
    };
    const Vector ratio_rank = compute_ranks(ratio);
    const Vector abundance_rank = compute_ranks(abundance);
    const Indices selected_indices = find_indices(ratio.size(), [&](size_t g) {
        return is_within_trim(ratio_rank[g], 0.3) && is_within_trim(abundance_rank[g], 0.05);
    });
    const Vector weights = select_elements(precision, selected_indices);
    const double result = compute_dot_product(select_elements(ratio, selected_indices), weights) / compute_sum(weights);
    return std::isfinite(result) ? result : 0;
}

/// The sample whose upper quartile is nearest the mean one; in sparse data, the one with the most even counts.
size_t select_tmm_reference(const Matrix& by_sample) {
    const Vector quartiles = parallel_map(by_sample.column_count(), [&](size_t i) {
        return compute_quantile(by_sample.column(i), 0.75) / compute_sum(by_sample.column(i));
    });
    const bool sparse = compute_median(quartiles) == 0;
    const double centre = compute_mean(quartiles);
    Vector distance(quartiles.size());
    for (size_t i = 0; i < distance.size(); ++i) {
        if (sparse)
            for (const double count : by_sample.column(i)) distance[i] -= std::sqrt(count);
        else
            distance[i] = std::abs(quartiles[i] - centre);
    }
    return argsort_ascending(distance).front();
}

/// 2^(x - mean x).
Vector to_unit_geometric_mean(Vector log_factors) {
    const double centre = compute_mean(log_factors);
    for (double& factor : log_factors) factor = std::exp2(factor - centre);
    return log_factors;
}
}  // namespace

Assay to_linear_scale(Assay assay) {
    if (assay.scale == Scale::centred)
        throw InputError(
            "the values are centred (log ratios or z-scores), so abundances cannot be recovered from them");
    if (assay.scale == Scale::counts) assay.values = scale_per_million(std::move(assay.values));
    if (assay.scale == Scale::log2) {
        const double offset = std::exp2(std::min(0.0, find_matrix_minimum(assay.values)));
        for (double& value : assay.values.values()) value = std::exp2(value) - offset;
    }
    assay.scale = Scale::linear;
    return assay;
}

Assay to_log2_scale(Assay assay) {
    if (assay.scale == Scale::log2 || assay.scale == Scale::centred) return assay;
    assay = to_linear_scale(std::move(assay));
    assay.values = apply_log2_plus_one(std::move(assay.values));
    assay.scale = Scale::log2;
    return assay;
}

Matrix apply_log2_plus_one(Matrix abundances) {
    // Background subtraction makes some array intensities negative; they are treated as zero.
    const std::span<double> values = abundances.values();
    parallel_for_blocks(values.size(), 1U << 16U, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) values[i] = std::log2(std::max(values[i], 0.0) + 1);
    });
    return abundances;
}

Vector compute_library_sizes(const Matrix& abundances) {
    Vector sizes(abundances.row_count());
    for (size_t j = 0; j < abundances.column_count(); ++j)
        for (size_t i = 0; i < abundances.row_count(); ++i) sizes[i] += abundances(i, j);
    return sizes;
}

Matrix scale_per_million(Matrix abundances, Values sizes) {
    Vector factors;
    for (const double size : sizes) factors.push_back(size > 0 ? 1e6 / size : 0);
    multiply_samples(abundances, factors);
    return abundances;
}

Matrix scale_per_million(Matrix abundances) {
    const Vector sizes = compute_library_sizes(abundances);
    return scale_per_million(std::move(abundances), sizes);
}

Matrix convert_counts_to_tpm(Matrix counts, Values lengths) {
    for (size_t j = 0; j < counts.column_count(); ++j)
        for (double& count : counts.column(j)) count /= lengths[j];
    return scale_per_million(std::move(counts));
}

Vector compute_tmm_factors(const Matrix& counts) {
    const Indices detected_indices =
        find_indices(counts.column_count(), [&](size_t j) { return compute_sum(counts.column(j)) > 0; });
    const Matrix by_sample = counts.select_columns(detected_indices).transpose();
    const Values reference = by_sample.column(select_tmm_reference(by_sample));
    return to_unit_geometric_mean(parallel_map(
        counts.row_count(), [&](size_t i) { return compute_trimmed_mean_log_ratio(by_sample.column(i), reference); }));
}

Vector compute_effective_library_sizes(const Matrix& counts) {
    Vector sizes = compute_library_sizes(counts);
    const Vector factors = compute_tmm_factors(counts);
    for (size_t i = 0; i < sizes.size(); ++i) sizes[i] *= factors[i];
    return sizes;
}

void quantile_normalise_columns(Matrix& by_sample) {
    const size_t feature_count = by_sample.row_count();
    const auto orders =
        parallel_map(by_sample.column_count(), [&](size_t i) { return argsort_ascending(by_sample.column(i)); });
    Vector target(feature_count);
    for (size_t i = 0; i < orders.size(); ++i)
        for (size_t k = 0; k < feature_count; ++k) target[k] += by_sample(orders[i][k], i) / orders.size();
    parallel_for(orders.size(), [&](size_t i) {
        const std::span<double> sample = by_sample.column(i);
        const Indices& order = orders[i];
        for (size_t first = 0, end = 0; first < feature_count; first = end) {
            while (end < feature_count && sample[order[end]] == sample[order[first]]) ++end;
            const double tied_value = (target[(first + end - 1) / 2] + target[(first + end) / 2]) / 2;
            for (size_t k = first; k < end; ++k) sample[order[k]] = tied_value;
        }
    });
}

Matrix quantile_normalise(const Matrix& values) {
    Matrix by_sample = values.transpose();
    quantile_normalise_columns(by_sample);
    return by_sample.transpose();
}

Matrix scale_normalise(Matrix values) {
    const Vector log_factors =
        parallel_map(values.row_count(), [&](size_t i) { return -std::log2(compute_median(values.copy_row(i))); });
    if (!std::isfinite(compute_sum(log_factors)))
        throw InputError(
            "scale normalisation needs a median above zero in every sample. Exclude undetected features with "
            "min_detected, or choose another method");
    multiply_samples(values, to_unit_geometric_mean(log_factors));
    return values;
}

Vector compute_detection_rates(const Assay& assay) {
    const bool is_log_scale = assay.scale == Scale::log2 || assay.scale == Scale::centred;
    const double detection_limit = is_log_scale ? find_matrix_minimum(assay.values) : 0;
    Vector fractions;
    for (size_t j = 0; j < assay.values.column_count(); ++j) {
        const double detected_count =
            std::ranges::count_if(assay.values.column(j), [detection_limit](double x) { return x > detection_limit; });
        fractions.push_back(detected_count / assay.values.row_count());
    }
    return fractions;
}

Indices filter_low_count_genes(const Matrix& counts, size_t min_group_size) {
    const double required_count = min_group_size > 10 ? 10 + 0.7 * (min_group_size - 10) : min_group_size;
    const Vector sizes = compute_library_sizes(counts);
    const double min_fraction = 10 / compute_median(sizes);
    return find_indices(counts.column_count(), [&](size_t j) {
        size_t passing_count = 0;
        for (size_t i = 0; i < counts.row_count(); ++i)
            passing_count += counts(i, j) / sizes[i] >= min_fraction ? 1 : 0;
        return passing_count >= required_count - 1e-9 && compute_sum(counts.column(j)) >= 15;
    });
}
}  // namespace progsig
