#pragma once
#include "immune/estimates.hpp"

namespace progsig {
/// Cell lines with their expression and their response to drugs.
struct DrugScreen {
    Assay expression;  // lines x genes, log2, without missing values
    Assay responses;   // the same lines x drugs; missing where a drug was not tested
};

/// Leave-one-out accuracy of a drug's model in the cell lines.
struct DrugAccuracy {
    size_t cell_line_count = 0;
    double penalty = missing;
    double correlation = missing;  // of the leave-one-out predictions with the responses
    double r_squared = missing;    // 1 - their squared error / that of the mean
    double p = missing;            // one-sided, of the correlation
};

struct DrugResponses {
    Estimates imputed;  // tumours x drugs; missing for a drug with fewer than 10 lines or a constant response
    std::vector<DrugAccuracy> accuracy;
};

/// Imputes drug response in tumours (Geeleher et al. 2014): tumours and cell lines are merged by ComBat, the least
/// variable fifth of the genes is dropped, and each drug gets a ridge regression on the lines' standardised genes.
[[nodiscard]] DrugResponses impute_drug_responses(const Transcriptome& expression, const DrugScreen& screen,
                                                  double min_coverage = default_min_coverage);
}  // namespace progsig
