#pragma once
#include "core/assay.hpp"

namespace progsig {
class Options;

struct CoexpressionOptions {
    double r = 0.5;  // a partner's Pearson correlation must exceed this
    double p = 0.001;
    bool negative = false;  // also accept correlations below -r
};
void declare_options(Options& options, CoexpressionOptions& coexpression);

/// A candidate's most strongly correlated partner, whether or not it passes the thresholds.
struct Coexpression {
    size_t candidate_index = 0;
    size_t partner_index = 0;
    double r = 0;
    double p = 1;
    size_t partner_count = 0;  // partners that pass both thresholds
};

/// Returns one entry per non-constant candidate with a partner other than itself, strongest first. Both assays must
/// have the same samples in the same order. Throws InputError for fewer than 4 samples.
[[nodiscard]] std::vector<Coexpression> find_coexpression_partners(const Assay& candidates, const Assay& partners,
                                                                   const CoexpressionOptions& options);
}  // namespace progsig
