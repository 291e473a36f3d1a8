#pragma once
#include "omics/coexpression.hpp"
#include "study/discover/candidate_inputs.hpp"

namespace progsig {
struct CoexpressionConfig {
    CandidateInputs data;
    CoexpressionOptions thresholds;

    void declare_options(Options& options);
};
/// Produces the table `coexpression`: each candidate with its most strongly correlated gene in the gene sets.
[[nodiscard]] StepResult find_coexpressed_features(const Cohort& cohort, const CoexpressionConfig& config,
                                                   const StepInput* input = nullptr);
[[nodiscard]] Results run_coexpression(const MatrixFilePair& files, CoexpressionConfig config);
}  // namespace progsig
