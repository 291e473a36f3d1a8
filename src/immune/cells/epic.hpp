#pragma once
#include "immune/estimates.hpp"

namespace progsig {
struct EpicReference {
    Profiles profiles;   // TPM, over all genes
    Matrix variability;  // the same shape; empty gives every gene the same weight
    Names signature_genes;
    Vector mrna_per_cell;  // one per cell type, then that of other cells; if empty, mRNA fractions are reported
};

/// EPIC (Racle et al. 2017): weighted least squares on the signature genes, with non-negative fractions that sum to at
/// most 1. A gene's weight is the sum over cell types of expression / variability, capped at 100 times the median
/// weight. The last column, "otherCells", is the remainder: mostly cancer cells.
[[nodiscard]] Estimates run_epic(const Transcriptome& expression, const EpicReference& reference,
                                 double min_coverage = default_min_coverage);
}  // namespace progsig
