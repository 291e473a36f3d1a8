#pragma once
#include "immune/estimates.hpp"

namespace progsig {
/// A determinant of immunogenicity: one molecule, or a cell type's markers.
struct IpsFactor {
    std::string name;      // such as "PD-1" or "Act CD4"
    std::string category;  // MHC, EC (effector cells), SC (suppressor cells) or CP (checkpoints)
    double weight = 1;     // +1 if it favours an immune response, -1 if it suppresses one
    Names genes;
};

/// The immunophenoscore (Charoentong et al. 2017). A factor is the mean of its genes' z-scores among all genes of the
/// sample; a category is the mean of its weighted factors; AZ is the categories' sum, and IPS maps AZ from 0..3 to
/// 0..10. IPS_CTLA4, IPS_PD1 and IPS_CTLA4_PD1 count the blocked checkpoints as favourable.
[[nodiscard]] Estimates compute_immunophenoscore(const Transcriptome& expression, const std::vector<IpsFactor>& factors,
                                                 double min_coverage = default_min_coverage);
}  // namespace progsig
