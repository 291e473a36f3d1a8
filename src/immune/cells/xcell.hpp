#pragma once
#include "immune/estimates.hpp"

namespace progsig {
/// For one platform type. The vectors, and both axes of `spillover`, are in the order of the reference's cell types.
struct XcellCalibration {
    Vector power;
    Vector scale;
    Matrix spillover;
};

struct XcellReference {
    Names genes;          // only these are ranked
    GeneSets signatures;  // several for each cell type, named TYPE%...
    Names cell_types;
    XcellCalibration rnaseq;
    XcellCalibration arrays;
};

/// Step 1: the mean ssGSEA score of each cell type's signatures, each shifted to a cohort minimum of 0.
[[nodiscard]] Estimates compute_xcell_enrichment(const Transcriptome& expression, const XcellReference& reference,
                                                 double min_coverage = default_min_coverage);
/// Step 2, to a linear scale: ((score - minimum score) / 5000)^power / (2 scale).
[[nodiscard]] Matrix linearise_xcell_scores(Matrix enrichment, const XcellCalibration& calibration);

/// xCell (Aran et al. 2017): both steps, then spill-over between related types is removed by non-negative least
/// squares. Ends with ImmuneScore, StromaScore and MicroenvironmentScore. Scores depend on the other samples.
[[nodiscard]] Estimates run_xcell(const Transcriptome& expression, const XcellReference& reference, bool is_microarray,
                                  double min_coverage = default_min_coverage);
}  // namespace progsig
