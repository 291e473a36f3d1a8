#pragma once
#include "cohort/load_assay.hpp"

namespace progsig {
struct TextColumn;

void declare_options(Options& options, BiotypeFilter& filter);
/// Returns the indices of the features with the requested biotypes. Throws InputError if there are none.
[[nodiscard]] Indices select_features_by_biotype(const Names& features, const BiotypeFilter& filter);

/// The features that are among `genes` under any of their names, in the order of `features`.
[[nodiscard]] Names find_measured_genes(const Names& genes, const Names& features);

void declare_options(Options& options, PreparationOptions& preparation);

/// Filters, normalises and log-transforms `assay`, which must have no missing values. Adds a note (section "data"), a
/// Methods paragraph and the excluded features to `results`, under `label`. Throws InputError if no feature remains. If
/// `reference_indices` is not empty, the other samples affect neither their values nor the feature selection.
[[nodiscard]] Assay prepare_assay(Assay assay, const PreparationOptions& preparation, const std::string& label,
                                  Results& results, const Indices& reference_indices = {});

inline constexpr const char* combat_citation = "Johnson et al. 2007, Biostatistics 8:118";

/// Returns `assay` on the log2 scale after ComBat correction for `batches`, which has one cell per sample. The effects
/// of `covariates` are preserved. `reference_indices` is as in prepare_assay.
[[nodiscard]] Assay correct_batch_effects(Assay assay, const TextColumn& batches, const Matrix& covariates,
                                          const std::string& label, Results& results,
                                          const Indices& reference_indices = {});
}  // namespace progsig
