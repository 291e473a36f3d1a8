#include "cohort/gene_list.hpp"
#include "study/discover/step.hpp"

namespace progsig {
/// A step whose candidates are listed explicitly in the study file.
Step read_list_step(Settings& settings) {
    const Names genes = read_listed_genes(settings);
    if (genes.empty()) settings.throw_key_error("genes", "list the candidates in this key or in `genes_file`.");
    return {.run = [genes](const StepInput& input) {
        return StepOutput{.features = resolve_listed_gene_names(genes, input.cohorts)};
    }};
}
}  // namespace progsig
