#pragma once
#include "core/assay.hpp"

// Changes of scale and normalisation between samples. Matrices are samples x features, without missing values.
namespace progsig {
/// Converts to linear abundances; counts become counts per million. For log2 values the pseudocount is assumed to be
/// min(1, 2^minimum): a minimum of -9.966 implies 0.001. Throws InputError for centred values.
[[nodiscard]] Assay to_linear_scale(Assay assay);
/// log2(x + 1) of linear values or of counts per million; log2 and centred values are unchanged.
[[nodiscard]] Assay to_log2_scale(Assay assay);
/// log2(x + 1) of every value.
[[nodiscard]] Matrix apply_log2_plus_one(Matrix abundances);

/// The sum of each sample.
[[nodiscard]] Vector compute_library_sizes(const Matrix& abundances);
/// 1e6 x / library size. A sample whose size is zero stays all zeros.
[[nodiscard]] Matrix scale_per_million(Matrix abundances, Values sizes);
/// Each sample rescaled to a sum of 1e6: counts to CPM or RPM, and FPKM to TPM.
[[nodiscard]] Matrix scale_per_million(Matrix abundances);
/// Divides the counts by each gene's length, then scales per million.
[[nodiscard]] Matrix convert_counts_to_tpm(Matrix counts, Values lengths);

/// Trimmed means of M values (Robinson and Oshlack 2010), with a geometric mean of 1: 30% of the log ratios and 5% of
/// the mean abundances are trimmed at each end. Every sample must have a read.
[[nodiscard]] Vector compute_tmm_factors(const Matrix& counts);
/// Library sizes times TMM factors.
[[nodiscard]] Vector compute_effective_library_sizes(const Matrix& counts);

/// Gives every sample the mean distribution (Bolstad et al. 2003). Ties get its value at their mean rank.
[[nodiscard]] Matrix quantile_normalise(const Matrix& values);
/// The same in place, for a matrix with a column for each sample.
void quantile_normalise_columns(Matrix& by_sample);
/// Multiplies each sample so that its median is the geometric mean of all medians.
/// Throws InputError unless every median is positive.
[[nodiscard]] Matrix scale_normalise(Matrix values);

/// Returns the fraction of samples in which each feature is detected: above zero, or on the log2 scale above the
/// matrix minimum, which represents zero.
[[nodiscard]] Vector compute_detection_rates(const Assay& assay);
/// Returns the indices of genes with enough reads for a test (Chen et al. 2016): about 10 reads in `min_group_size`
/// samples (counting 70% of those beyond ten), and 15 in total.
[[nodiscard]] Indices filter_low_count_genes(const Matrix& counts, size_t min_group_size);
}  // namespace progsig
