#pragma once
#include "immune/transcriptome.hpp"
#include "omics/enrichment.hpp"

namespace progsig {
/// How many of the genes that a method, or one of its cell types, uses were measured.
struct Coverage {
    std::string label;
    size_t found_count = 0;
    size_t expected_count = 0;

    [[nodiscard]] double compute_fraction() const {
        return expected_count == 0 ? 0 : static_cast<double>(found_count) / expected_count;
    }
    /// Throws InputError if no gene, or less than `min_fraction` of them, was found.
    void require_minimum(double min_fraction) const;
};

/// The genes of a reference that were measured.
struct Overlap {
    Indices gene_indices;    // in the reference
    Indices column_indices;  // of the same genes in the expression matrix
    Coverage coverage;

    /// `matched_columns` is the result of Transcriptome::find_columns.
    Overlap(std::string label, const Indices& matched_columns);
};

/// Expression profiles of pure cell types.
struct Profiles {
    Names genes;
    Names cell_types;
    Matrix values;  // genes x cell types
};

/// A method's per-sample estimates.
struct Estimates {
    Assay values;       // samples x measures; missing for a failed sample, and for a measure without genes
    Assay diagnostics;  // samples x goodness-of-fit measures; often empty
    std::vector<Coverage> coverage;
    struct Failure {
        size_t sample;
        std::string reason;
    };
    std::vector<Failure> failures;

    /// Every value starts as missing.
    Estimates(const Names& samples, const Names& measures, const Names& diagnostic_names = {});
    /// A column of `diagnostics`; empty if there is none of that name.
    [[nodiscard]] Values get_diagnostic(std::string_view name) const;
    /// Records each set's coverage, and requires `min_fraction` of their combined genes, recorded as `label`.
    void record_coverage(const std::vector<MatchedSet>& sets, const std::string& label, double min_fraction);
    /// Records the coverage, and requires `min_fraction`.
    void record_coverage(const Coverage& gene_coverage, double min_fraction);
    /// Fills each sample's row in parallel from estimate_sample(sample): its measures, then its diagnostics.
    /// A FitError fails only that sample.
    void fill_rows(const std::function<Vector(size_t sample)>& estimate_sample);
};

/// The pairs in which neither is missing.
[[nodiscard]] std::pair<Vector, Vector> select_complete_pairs(Values x, Values y);

/// The fraction of a method's genes that must be measured.
inline constexpr double default_min_coverage = 0.5;
}  // namespace progsig
