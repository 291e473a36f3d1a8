#include "cohort/cohort_builder.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/sample_ids.hpp"

namespace progsig {
SequencedPatients add_mutation_burden(CohortBuilder& builder, const Mutations& mutations, const SampleSheet& sheet,
                                      const BurdenOptions& options, const DataLog& log) {
    Cohort& cohort = builder.cohort;
    const Indices usable_indices =
        find_indices(sheet.samples.size(), [&](size_t i) { return !sheet.exclusions[i] && !sheet.is_normal[i]; });
    const Names sample_patients = select_elements(sheet.patients, usable_indices);
    const Indices matches = match_samples(builder.patient_keys, sample_patients);
    SequencedPatients sequenced;
    ClinicalVariable tmb{"tmb", Vector(matches.size(), missing)};
    ClinicalVariable burden_class{"tmb_class", tmb.values, {"low", "high"}};
    for (size_t patient = 0; patient < matches.size(); ++patient) {
        if (matches[patient] == invalid_index) continue;
        sequenced.patients.push_back(patient);
        sequenced.samples.push_back(usable_indices[matches[patient]]);
        tmb.values[patient] = mutations.tmb[sequenced.samples.back()];
        burden_class.values[patient] = tmb.values[patient] >= options.high_tmb ? 1 : 0;
    }
    if (sequenced.samples.empty())
        throw InputError("{}: no sample of `mutations` ({}) belongs to a patient of the cohort ({}).", log.label,
                         format_truncated_list(sheet.samples, 3), format_truncated_list(cohort.patients, 3));
    log.add_note(format_text("{} of {} were sequenced; the others have no mutational burden", sequenced.samples.size(),
                             format_count(matches.size(), "patient")));
    describe_mutations(mutations, sequenced.samples, options, log.label, log.results);
    cohort.set_clinical_variable(std::move(tmb));
    cohort.set_clinical_variable(std::move(burden_class));
    return sequenced;
}

void add_mutation_assay(CohortBuilder& builder, const Mutations& mutations, const SequencedPatients& sequenced) {
    constexpr size_t max_gene_count = 1000;
    const Indices training_indices =
        find_indices(sequenced.patients.size(), [&](size_t k) { return builder.is_training[sequenced.patients[k]]; });
    const Indices gene_indices =
        mutations.select_most_mutated_genes(select_elements(sequenced.samples, training_indices), max_gene_count);
    if (gene_indices.empty()) return;
    Assay status{select_elements(builder.cohort.patients, sequenced.patients),
                 select_elements(mutations.calls.genes, gene_indices),
                 mutations.make_status_matrix(gene_indices).select_rows(sequenced.samples), Scale::linear};
    Assay normals = status.select_samples({});
    builder.cohort.assays.push_back({"mutations", std::move(status), std::move(normals)});
}
}  // namespace progsig
