#include "core/cohort.hpp"

#include "core/names.hpp"

namespace progsig {
std::string_view get_role_name(Role role) {
    if (role == Role::train) return "train";
    return role == Role::validate ? "validate" : "test";
}

const CohortAssay* Cohort::find_assay(std::string_view assay_name) const {
    return find_by_name(assays, assay_name);
}

const Endpoint* Cohort::find_endpoint(std::string_view endpoint_name) const {
    return endpoint_name.empty() && !endpoints.empty() ? &endpoints.front() : find_by_name(endpoints, endpoint_name);
}

const ClinicalVariable* Cohort::find_clinical_variable(std::string_view variable_name) const {
    return find_by_name(clinical_variables, variable_name);
}

void Cohort::set_clinical_variable(ClinicalVariable variable) {
    if (ClinicalVariable* existing = find_by_name(clinical_variables, variable.name))
        *existing = std::move(variable);
    else
        clinical_variables.push_back(std::move(variable));
}

Cohort Cohort::select_patients(const Indices& patient_indices) const {
    Cohort subset{name, role, progsig::select_elements(patients, patient_indices), {}, endpoints, clinical_variables};
    for (const CohortAssay& assay : assays) {
        const Indices row_indices = NameIndex(assay.tumours.samples).find_present(subset.patients);
        subset.assays.push_back({assay.name, assay.tumours.select_samples(row_indices), assay.normals});
    }
    for (Endpoint& endpoint : subset.endpoints) endpoint.survival = endpoint.survival.select_rows(patient_indices);
    for (ClinicalVariable& variable : subset.clinical_variables)
        variable.values = progsig::select_elements(variable.values, patient_indices);
    return subset;
}
}  // namespace progsig
