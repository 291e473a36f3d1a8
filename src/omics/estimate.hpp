#pragma once
#include "omics/enrichment.hpp"

namespace progsig {
struct EstimateReference {
    Names stromal;       // resource estimate_sets, first set
    Names immune;        // its second set
    Names common_genes;  // resource estimate_common_genes: only these are ranked. Empty ranks every gene
};

/// Each vector has one value per sample.
struct EstimateScores {
    Vector stromal;
    Vector immune;
    Vector combined;  // their sum: the ESTIMATE score
    /// cos(0.6049872018 + 0.0001467884 * combined); missing where that is negative. It was calibrated on Affymetrix
    /// arrays, and is a proxy on any other platform.
    Vector purity;
    size_t ranked_gene_count = 0;
    std::vector<MatchedSet> sets;  // "stromal" and "immune", with the genes found among those ranked
};

/// Stromal and immune ssGSEA scores, and tumour purity (Yoshihara et al. 2013). Accepts any scale.
/// Throws InputError if fewer than a tenth of either signature's genes are measured.
[[nodiscard]] EstimateScores compute_estimate_scores(const Assay& expression, const EstimateReference& reference);

/// Returns a purity covariate that needs no reference data: minus the summed ssGSEA scores of canonical leukocyte and
/// fibroblast markers. It increases with purity but is not a fraction. Throws InputError for under 10 measured markers.
[[nodiscard]] Vector compute_marker_purity(const Assay& expression);
/// Returns the sets "leukocyte" and "fibroblast".
[[nodiscard]] GeneSets get_purity_markers();
}  // namespace progsig
