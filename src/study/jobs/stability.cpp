#include "study/jobs/stability.hpp"

#include "cohort/gene_list.hpp"
#include "io/gene_sets.hpp"

namespace progsig {
Results run_stability_selection(StabilityRequest request, std::uint64_t seed) {
    StabilityConfig& config = request.config;
    config.lasso.seed = seed;
    append(request.cohort.additional_variables, config.data.covariates);
    const Names genes = request.genes_file.empty() ? Names() : read_gene_list(request.genes_file);
    Results results;
    const std::vector cohorts{load_cohort(request.cohort, results)};
    const auto listed_genes = intersect_with_listed_genes({}, genes, cohorts);
    const char* label = config.lasso.resampling == Resampling::bootstrap ? "bootstrap-lasso" : "repeated-lasso";
    results.merge(select_stable_features(cohorts, listed_genes ? &*listed_genes : nullptr, config, label).results);
    return results;
}
}  // namespace progsig
