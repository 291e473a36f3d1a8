#pragma once
#include "cohort/cohorts.hpp"
#include "omics/modules.hpp"
#include "study/discover/step_result.hpp"

namespace progsig {
struct ModuleConfig {
    FeatureFilter features;
    size_t max_genes = 20000;  // the genes with the highest variance are used
    ModuleOptions network;
    std::string variable_name;  // hubs come from the module most strongly correlated with this clinical variable
    std::string module;         // or from this module
    double min_gene_significance = 0.5;  // a hub's |r| with the clinical variable exceeds this
    double min_module_membership = 0.6;  // a hub's |r| with its module's eigengene exceeds this

    /// Declares all keys except those of `features`.
    void declare_options(Options& options);
};

/// Produces the tables `modules` (one row per gene) and `module_*`. The selected features are the hubs; if neither
/// `variable_name` nor `module` is set, the hubs of every module.
[[nodiscard]] StepResult find_module_hubs(const Cohort& cohort, const ModuleConfig& config,
                                          const StepInput* input = nullptr);
[[nodiscard]] Results run_modules(CohortSource source, const ModuleConfig& config);
}  // namespace progsig
