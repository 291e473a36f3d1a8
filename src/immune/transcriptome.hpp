#pragma once
#include <functional>
#include <mutex>

#include "core/assay.hpp"
#include "core/names.hpp"

namespace progsig {
/// Synonym resolution for gene names.
struct Synonyms {
    /// Returns the canonical name of each symbol, alias or id; an unknown name is unchanged. May be empty.
    std::function<Names(const Names&)> canonicalise_names;
    /// Synonym matches are used only if they make up this fraction of a list. Below it, a method uses the same genes as
    /// its authors' tool, and so reproduces that tool's results.
    double min_synonym_fraction = 0.1;
};

/// A view of an expression matrix for reference-based methods: genes by any of their names, values on the requested
/// scale. Only the requested columns are converted, so a large cohort is never copied whole.
class Transcriptome {
public:
    /// `assay` has no missing values, and must outlive this view.
    explicit Transcriptome(const Assay& assay, Synonyms synonyms = {});
    explicit Transcriptome(Assay&&, Synonyms = {}) = delete;

    [[nodiscard]] const Assay& assay() const { return assay_; }
    [[nodiscard]] const Synonyms& synonyms() const { return synonyms_; }
    [[nodiscard]] const Names& samples() const { return assay_.samples; }
    [[nodiscard]] size_t size() const { return assay_.samples.size(); }
    /// True for log2 values that are never near zero, which is typical of array intensities.
    [[nodiscard]] bool is_likely_microarray() const { return assay_.scale == Scale::log2 && pseudocount_ == 0; }

    /// Returns each gene's column, or `invalid_index`. Of several features for one gene, the most expressed is used.
    [[nodiscard]] Indices find_columns(const Names& genes) const {
        return find_columns(genes, synonyms_.min_synonym_fraction);
    }
    /// The same, trying other names for every gene that is not found: for genes that are reported one by one.
    [[nodiscard]] Indices find_columns_by_any_name(const Names& genes) const { return find_columns(genes, 0); }
    /// The sets with each gene that is found renamed to its feature.
    [[nodiscard]] GeneSets to_feature_names(GeneSets sets) const;
    /// Returns the original feature names if `is_known` accepts half of them, otherwise their canonical names.
    [[nodiscard]] const Names& select_feature_names(const std::function<bool(const std::string&)>& is_known) const;

    /// Throws InputError for centred values, in which abundances are not comparable between genes.
    void require_abundance() const;
    /// Samples x columns of log2(abundance + 1). The values are unchanged if they are centred, or log2 with no
    /// pseudocount or one of at least 1/4.
    [[nodiscard]] Matrix get_log2(const Indices& columns) const;
    /// The same with each gene's mean over the samples subtracted.
    [[nodiscard]] Matrix get_centred(const Indices& columns) const;
    /// Samples x columns of abundances.
    [[nodiscard]] Matrix get_linear(const Indices& columns) const;
    /// The same, scaled so that each sample's abundances over `total_columns` sum to a million; missing where they
    /// are all zero.
    [[nodiscard]] Matrix get_per_million(const Indices& columns, const Indices& total_columns) const;

private:
    [[nodiscard]] Indices find_columns(const Names& genes, double min_synonym_fraction) const;
    [[nodiscard]] const Names& get_canonical_features() const;

    const Assay& assay_;
    Synonyms synonyms_;
    NameIndex features_;
    double pseudocount_ = 0;  // added before the logarithm
    Vector library_sizes_;    // for counts: each sample's total, in millions
    mutable std::once_flag canonical_once_;
    mutable Names canonical_features_;
};

/// Whether all of a sample's genes have one value, as after a failed library. No method can score such a sample.
[[nodiscard]] bool is_constant_sample(const Assay& assay, size_t sample);

/// Returns the samples' values of `columns`, from `read`, stacked above `below`, which has the same columns.
[[nodiscard]] Matrix stack_samples_above(const Matrix& below, size_t sample_count, const Indices& columns,
                                         const std::function<Matrix(const Indices&)>& read);

/// Calls visit(begin, values) for successive blocks of `columns`, where `values` is the result of `read` for the block
/// that starts at columns[begin]. The blocks are small enough to stay in the CPU cache.
void for_each_gene_block(const Indices& columns, const std::function<Matrix(const Indices&)>& read,
                         const std::function<void(size_t begin, Matrix values)>& visit);
}  // namespace progsig
