#pragma once
#include "immune/estimates.hpp"

namespace progsig {
struct QuantiseqReference {
    Profiles signature;    // TPM
    Vector mrna_per_cell;  // one per cell type
    Names noisy_genes;     // excluded for RNA-seq
    Names tumour_genes;    // excluded for tumours, which express them aberrantly
    Names symbols;         // the genes among which a sample is scaled to a million
    Names former_symbols;  // one for each of `symbols`; may be empty
};

struct QuantiseqOptions {
    bool tumour = true;
    bool is_microarray = false;
    double min_coverage = default_min_coverage;
};

/// quanTIseq (Finotello et al. 2019): least squares on TPM with non-negative fractions that sum to at most 1,
/// corrected for each type's mRNA content. The last column, "Other", is the remainder. Microarray input should be
/// quantile-normalised.
[[nodiscard]] Estimates run_quantiseq(const Transcriptome& expression, const QuantiseqReference& reference,
                                      const QuantiseqOptions& options = {});
}  // namespace progsig
