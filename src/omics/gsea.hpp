#pragma once
#include "omics/enrichment.hpp"

// Gene set enrichment analysis (Subramanian et al. 2005), each gene weighted by the absolute value of its statistic.
namespace progsig {
class Options;

/// How genes are ranked between two groups.
enum class GseaMetric {
    signal_to_noise,  // difference of means / sum of the standard deviations, each at least a fifth of |mean|
    t                 // Welch's
};
/// What is permuted.
enum class GseaNull {
    phenotype,  // the group labels, which preserves the correlation between genes
    genes       // set membership: anti-conservative for co-expressed genes, but the only null for a ranked list
};

struct GseaOptions {
    size_t permutation_count = 1000;
    size_t min_genes = 15;  // measured genes of a set that is tested
    size_t max_genes = 500;
    GseaMetric metric = GseaMetric::signal_to_noise;
    GseaNull null = GseaNull::phenotype;
};
void declare_options(Options& options, GseaOptions& gsea);

struct SetEnrichment {
    std::string name;
    double es = 0;   // positive if the set lies towards the top of the list
    double nes = 0;  // es / mean magnitude of the null scores of its sign
    double p = 1;    // among the null scores of its sign
    double fdr = 1;
    std::vector<std::uint32_t> hits;  // its genes' positions in the list, ascending
    Names leading_edge;               // from the end of the list inwards
};

struct GseaResult {
    Names genes;                      // the ranked list; tied genes keep their input order
    Vector statistic;                 // descending
    std::vector<SetEnrichment> sets;  // those within the size limits, by p and then by |nes|
    GseaNull null = GseaNull::genes;

    [[nodiscard]] RunningSum compute_set_running_sum(const SetEnrichment& set) const;
};

/// Tests against random gene sets. P-values below the permutation resolution are estimated by multilevel splitting, to
/// 1e-50; the FDR is Benjamini-Hochberg. Throws InputError if a statistic is not finite or no set can be tested.
[[nodiscard]] GseaResult run_preranked_gsea(const Names& genes, Values statistic, const GeneSets& sets,
                                            const GseaOptions& options, std::uint64_t seed);

/// Compares `first_group` with all other samples; genes higher in it rank first, and constant genes are excluded.
/// With permuted phenotypes the FDR is Subramanian's, from the pooled null of normalised scores.
/// Throws InputError if a group has fewer than three samples.
[[nodiscard]] GseaResult run_two_group_gsea(const Assay& expression, const Indices& first_group, const GeneSets& sets,
                                            const GseaOptions& options, std::uint64_t seed);
}  // namespace progsig
