#pragma once
#include "cohort/sample_sheet.hpp"

namespace progsig {
/// A cohort under construction, with per-patient state that only loading needs.
struct CohortBuilder {
    Cohort cohort;
    Names patient_keys;             // as in SampleSheet::patients; matches any assay's samples to patients
    std::vector<bool> is_training;  // false for test patients, who do not influence assay preparation
};

// patients.cpp
/// Selects the patients who have a usable tumour sample, meet the conditions and have the primary outcome, with their
/// endpoints and clinical variables. All are initially marked as training patients.
[[nodiscard]] CohortBuilder select_patients(const SampleSheet& sheet, const CohortSource& source, const DataLog& log);

// split.cpp
/// Assigns the fraction `source.split` of patients to training, stratified by event and `source.split_by`.
void assign_training_patients(CohortBuilder& builder, const CohortSource& source, std::uint64_t seed,
                              const DataLog& log);
/// Returns the whole cohort, or NAME-train and NAME-test if it is split.
[[nodiscard]] std::vector<Cohort> split_cohort(CohortBuilder builder);

// assays.cpp
/// Matches the samples to the patients, then imputes, normalises and corrects batch effects.
void add_assay(CohortBuilder& builder, Assay assay, const SampleSheet& sheet, const AssaySource& source,
               const DataLog& log);
void add_biotype_assays(Cohort& cohort, const CohortSource& source, const DataLog& log);

// burden.cpp
/// Parallel indices of the sequenced patients and of their samples in the mutation calls.
struct SequencedPatients {
    Indices patients;
    Indices samples;
};
/// Adds the variables `tmb` and `tmb_class`, missing for unsequenced patients. `sheet` describes the calls' samples.
SequencedPatients add_mutation_burden(CohortBuilder& builder, const Mutations& mutations, const SampleSheet& sheet,
                                      const BurdenOptions& options, const DataLog& log);
/// Adds the assay `mutations`: 0 or 1 for the genes that are mutated in the most training patients.
void add_mutation_assay(CohortBuilder& builder, const Mutations& mutations, const SequencedPatients& sequenced);
}  // namespace progsig
