#pragma once
#include "core/assay.hpp"
#include "core/outcome.hpp"

namespace progsig {
/// train: model fitting. validate: model development. test: evaluated once, at the end.
enum class Role { train, validate, test };
[[nodiscard]] std::string_view get_role_name(Role role);

/// A clinical variable, a binary outcome (two levels, the second being the event), or a grouping from a discovery step.
struct ClinicalVariable {
    std::string name;
    Vector values;         // one per patient: the value, or the index into `levels`; may be `missing`
    Names levels;          // empty for a numeric variable
    bool ordered = false;  // the levels are ordinal and ascending, as for stage
};

/// A survival outcome. A patient without one has a `missing` time.
struct Endpoint {
    std::string name;  // such as "os"
    Survival survival;
};

/// One type of measurement in a cohort. Samples are named by patient id, so assays join by name.
struct CohortAssay {
    std::string name;  // "expression" is the primary assay; "mirna", "methylation", "mutations" (0/1 by gene), ...
    Assay tumours;     // at most one sample per patient, and only patients of the cohort; no missing values
    Assay normals;     // same features; often no samples
};

struct Cohort {
    std::string name;
    Role role = Role::train;
    Names patients;
    std::vector<CohortAssay> assays;
    std::vector<Endpoint> endpoints;  // the primary endpoint first; empty in a discovery-only cohort
    std::vector<ClinicalVariable> clinical_variables;

    /// Each returns null if the name is not found. An empty `endpoint_name` selects the primary endpoint.
    [[nodiscard]] const CohortAssay* find_assay(std::string_view assay_name) const;
    [[nodiscard]] const Endpoint* find_endpoint(std::string_view endpoint_name = {}) const;
    [[nodiscard]] const ClinicalVariable* find_clinical_variable(std::string_view variable_name) const;
    /// Adds `variable`, or replaces the one with the same name.
    void set_clinical_variable(ClinicalVariable variable);
    /// Returns the subset at `patient_indices`, with its tumour samples. All normal samples are retained.
    [[nodiscard]] Cohort select_patients(const Indices& patient_indices) const;
};
}  // namespace progsig
