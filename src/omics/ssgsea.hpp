#pragma once
#include "omics/enrichment.hpp"

namespace progsig {
class Options;

/// The rank assigned to genes of equal expression.
enum class TiedRank {
    mean_rounded_down,  // as in GSVA
    mean                // as in ESTIMATE
};

struct SsgseaOptions {
    double alpha = 0.25;   // a member's weight is rank^alpha; the most expressed gene has the highest rank
    size_t min_genes = 2;  // a set with fewer measured genes is not scored
    TiedRank tied_rank = TiedRank::mean_rounded_down;
};
void declare_options(Options& options, SsgseaOptions& ssgsea);

struct SsgseaResult {
    /// Samples x scored sets. A sample's raw score depends on no other sample or set.
    Assay raw;
    /// `raw` divided by the range of all its values: GSVA's default, which changes with the samples and sets given.
    Assay normalised;
    /// Every set that was given, scored or not, with the genes found.
    std::vector<MatchedSet> sets;
};

/// Single-sample enrichment (Barbie et al. 2009): the area under each set's running sum, genes being ranked within
/// each sample, so any scale is accepted. Ties are broken by feature order. No value may be missing.
/// Throws InputError if no set has enough measured genes.
[[nodiscard]] SsgseaResult compute_ssgsea(const Assay& expression, const GeneSets& sets,
                                          const SsgseaOptions& options = {});
}  // namespace progsig
