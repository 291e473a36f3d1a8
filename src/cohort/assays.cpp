#include "cohort/cohort_builder.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace progsig {
void add_assay(CohortBuilder& builder, Assay assay, const SampleSheet& sheet, const AssaySource& source,
               const DataLog& log) {
    Cohort& cohort = builder.cohort;
    const std::string& label = log.label;
    const NameIndex patient_index(builder.patient_keys);
    Indices row_indices(builder.patient_keys.size(), invalid_index);
    Indices normal_indices;
    for (size_t i = 0; i < sheet.samples.size(); ++i) {
        const size_t patient = patient_index.find(sheet.patients[i]);
        if (patient != invalid_index) assay.samples[i] = cohort.patients[patient];
        if (!sheet.exclusions[i] && sheet.is_normal[i])
            normal_indices.push_back(i);
        else if (!sheet.exclusions[i] && patient != invalid_index)
            row_indices[patient] = i;
        else if (sheet.is_normal[i] || !cohort.assays.empty())
            log.exclude_item(sheet.samples[i], sheet.exclusions[i].value_or(Exclusion{ExclusionReason::not_in_cohort}));
    }
    const Indices measured_indices =
        find_indices(row_indices.size(), [&](size_t patient) { return row_indices[patient] != invalid_index; });
    if (measured_indices.empty())
        throw InputError(
            "{}: none of its samples ({}) belongs to a patient of the cohort ({}). Use the same ids in both, or "
            "specify the `patient` column.",
            label, format_truncated_list(sheet.samples, 3), format_truncated_list(cohort.patients, 3));
    row_indices = select_elements(row_indices, measured_indices);
    append(row_indices, normal_indices);
    if (row_indices != make_index_range(assay.samples.size())) assay = assay.select_samples(row_indices);
    Indices training_indices =
        find_indices(measured_indices.size(), [&](size_t k) { return builder.is_training[measured_indices[k]]; });
    assay = impute_missing_values(std::move(assay), source.input, log.results, label, training_indices);

    normal_indices = find_indices(row_indices.size(), [&](size_t k) { return k >= measured_indices.size(); });
    append(training_indices, normal_indices);
    if (source.files.size() < 2)
        assay = prepare_assay(std::move(assay), source.preparation, label, log.results, training_indices);
    if (!source.batch.empty()) {
        Matrix tissue(row_indices.size(), normal_indices.empty() ? 0 : 1);
        for (const size_t k : normal_indices) tissue(k, 0) = 1;
        assay =
            correct_batch_effects(std::move(assay), sheet.clinical.get_column(source.batch).select_rows(row_indices),
                                  tissue, label, log.results, training_indices);
    }
    Assay normal_samples = assay.select_samples(normal_indices);
    if (!normal_indices.empty()) assay = assay.select_samples(make_index_range(measured_indices.size()));
    cohort.assays.push_back({source.name, std::move(assay), std::move(normal_samples)});
}

void add_biotype_assays(Cohort& cohort, const CohortSource& source, const DataLog& log) {
    for (const std::string& type : source.biotype_assays) {
        const CohortAssay& expression_assay = cohort.assays.front();
        if (cohort.find_assay(type) != nullptr)
            throw InputError("{}: `biotype_assays` names '{}', which is already an assay.", source.name, type);
        const Indices gene_indices = select_features_by_biotype(
            expression_assay.tumours.features, {{type}, source.expression.preparation.biotype_filter.annotation});
        cohort.assays.push_back({type, expression_assay.tumours.select_features(gene_indices),
                                 expression_assay.normals.select_features(gene_indices)});
        log.add_note(format_text("the assay {} has {}", type, format_count(gene_indices.size(), "gene")));
    }
}
}  // namespace progsig
