#pragma once
#include "study/discover/step_result.hpp"

// Inputs shared by the screens for lncRNAs or miRNAs that are co-expressed with immune genes.
namespace progsig {
/// Two assays restricted to their common samples.
struct MatchedAssays {
    Assay features;
    Assay genes;
};

/// The candidate features and the genes that they are correlated with; both may come from one assay.
struct CandidateInputs {
    FeatureFilter features;
    std::string gene_assay = "expression";
    Names gene_biotypes;
    InputSource sets = "go_immune";

    /// Declares all keys except those that reference assays or steps.
    void declare_options(Options& options);
    /// Declares the keys that reference assays or steps, which only a step has.
    void declare_assay_options(Settings& settings);
    /// `input` is null in a command.
    [[nodiscard]] MatchedAssays select_assays(const Cohort& cohort, const StepInput* input) const;
};

/// The two input matrices of a command. `genes` becomes the cohort's first assay and `features` its last; these are the
/// same assay if the inputs are equal.
struct MatrixFilePair {
    InputSource features;
    InputSource genes;
    AssayInput input;
    [[nodiscard]] Cohort read_cohort(Results& results) const;
};
}  // namespace progsig
