#pragma once
#include "omics/enrichment.hpp"

namespace progsig {
struct SetOverlap {
    std::string set;
    size_t size = 0;  // its genes in the background
    Names hits;
    double fold_enrichment = missing;  // observed / expected hits
    double p = missing;                // hypergeometric: at least that many hits
    double fdr = missing;
    double random_p = missing;  // for miRNA targets: the fraction of random miRNA samples that are as enriched
};

/// Gene sets restricted to a background, to be tested against several gene lists.
class OverRepresentation {
public:
    /// The background is the genes of `background` that are in any set; if `background` is empty, all genes of the
    /// sets. Sets with fewer than `min_size` or more than `max_size` background genes are not tested.
    OverRepresentation(const GeneSets& sets, const Names& background, size_t min_size, size_t max_size);

    /// A result for each tested set, in their order. Throws InputError if none of the genes is in the background.
    [[nodiscard]] std::vector<SetOverlap> test_genes(const Names& genes) const;
    /// The same for the union of the targets of the selected miRNAs. Known targets are not random genes, so almost any
    /// miRNAs appear enriched in cancer pathways (Bleazard et al. 2015); `random_p` compares with as many random
    /// miRNAs.
    [[nodiscard]] std::vector<SetOverlap> test_targets(const GeneSets& targets, const Indices& selected_indices,
                                                       size_t draw_count, std::uint64_t seed) const;

private:
    Names background_;
    std::vector<MatchedSet> sets_;
};

struct FactorRank {
    std::string factor;
    double mean_rank = missing;  // over the libraries that have it
    size_t library_count = 0;
    double fold_enrichment = missing;  // these three are of its best set
    double p = missing;
    double fdr = missing;  // within that set's library
    Names targets;         // the query genes that any library lists as its targets
};

/// Transcription-factor enrichment as ChEA3's mean rank (Keenan et al. 2019). A library's sets are named FACTOR or
/// FACTOR_anything, and are tested against a genome of 20,000 genes. Best first; factors without targets are excluded.
[[nodiscard]] std::vector<FactorRank> rank_factors(const Names& genes, const std::vector<GeneSets>& libraries);
}  // namespace progsig
