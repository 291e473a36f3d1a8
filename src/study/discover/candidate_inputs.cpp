#include "study/discover/candidate_inputs.hpp"

#include "core/names.hpp"
#include "io/resources.hpp"

namespace progsig {
void CandidateInputs::declare_options(Options& options) {
    options.add_file_or_keyword("sets", sets, list_gene_set_names(), "The immune pathways");
    progsig::declare_options(options, features.biotype_filter);
    options.add_string_list("gene_biotype", gene_biotypes,
                            "Of the genes, only those of these types, such as protein_coding");
}

void CandidateInputs::declare_assay_options(Settings& settings) {
    settings.add_string("assay", features.assay, "The assay that holds the candidates");
    settings.add_string_list("within", features.within_steps, "Only the features of these earlier steps");
    settings.add_string("gene_assay", gene_assay, "The assay that holds the genes");
}

MatchedAssays CandidateInputs::select_assays(const Cohort& cohort, const StepInput* input) const {
    const FeatureFilter gene_filter{gene_assay, {gene_biotypes, features.biotype_filter.annotation}};
    MatchedAssays assays{features.select_features(cohort, input), gene_filter.select_features(cohort, input)};
    const Names shared_samples = intersect_names(assays.features.samples, assays.genes.samples);
    for (Assay* assay : {&assays.features, &assays.genes})
        if (assay->samples != shared_samples)
            *assay = assay->select_samples(NameIndex(assay->samples).find_each(shared_samples));
    return assays;
}

Cohort MatrixFilePair::read_cohort(Results& results) const {
    CohortSource source{.name = "Input", .expression = {.files = {genes}, .input = input}};
    if (features != genes) source.additional_assays = {{.name = "candidates", .files = {features}, .input = input}};
    return load_cohort(source, results);
}
}  // namespace progsig
