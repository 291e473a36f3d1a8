#pragma once
#include "immune/estimates.hpp"

namespace progsig {
struct TimerReference {
    Profiles purified;  // several profiles of each cell type, which `cell_types` names once for each
    Names markers;      // immune genes whose expression decreases with purity in the cohort's cancer type
};

/// TIMER (Li et al. 2016). The five most expressed genes of every tumour are dropped, tumours and purified cells are
/// merged by ComBat, and each tumour's markers are regressed on the cell types' median profiles, dropping negative
/// types one by one. NK cells are used only in the merge. Scores compare samples, and depend on the other samples.
[[nodiscard]] Estimates run_timer(const Transcriptome& expression, const TimerReference& reference,
                                  double min_coverage = default_min_coverage);
}  // namespace progsig
