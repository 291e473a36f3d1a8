#pragma once
#include "core/cohort.hpp"
#include "study/discover/sample_scores.hpp"

namespace progsig {
struct PurityCovariate {
    Vector values;                   // empty, or one value per sample, which may be missing
    std::string source_description;  // for notes and the Methods text
};

/// The source of tumour purity values.
struct PuritySource {
    InputSource source = "markers";  // a file, "estimate", "markers" or "none"
    std::string variable_name;       // a clinical variable; study files only. Takes precedence over `source`
    EstimateSource estimate;

    /// Declares all keys except `purity_trait`.
    void declare_options(Options& options);
    [[nodiscard]] bool uses_estimate() const { return variable_name.empty() && source == "estimate"; }
    /// Returns the purity of the samples of `genes`, an assay of `cohort`.
    [[nodiscard]] PurityCovariate compute_purity(const Cohort& cohort, const Assay& genes) const;
};
}  // namespace progsig
