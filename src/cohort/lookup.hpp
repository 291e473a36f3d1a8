#pragma once
#include "core/cohort.hpp"

namespace progsig {
// Look-up of the assays and clinical variables that settings refer to by name.

/// These throw an InputError that suggests the nearest name.
[[nodiscard]] const CohortAssay& get_cohort_assay(const Cohort& cohort, const std::string& assay);
[[nodiscard]] const ClinicalVariable& get_clinical_variable(const Cohort& cohort, const std::string& variable);

/// Returns the value of `variable` for each of `samples`; `missing` for a sample that matches no patient.
[[nodiscard]] Vector align_variable_to_samples(const Cohort& cohort, const ClinicalVariable& variable,
                                               const Names& samples);
/// Returns one value per patient; `missing` for a patient who is not in `samples`.
[[nodiscard]] Vector align_values_to_patients(const Cohort& cohort, Values values, const Names& samples);
}  // namespace progsig
