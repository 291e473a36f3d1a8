#include "cohort/lookup.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace progsig {
namespace {
Vector align_values_by_name(const Names& requested, Values values, const Names& names) {
    Vector aligned;
    aligned.reserve(requested.size());
    for (const size_t index : NameIndex(names).find_each(requested))
        aligned.push_back(index == invalid_index ? missing : values[index]);
    return aligned;
}
}  // namespace

const CohortAssay& get_cohort_assay(const Cohort& cohort, const std::string& assay) {
    if (const CohortAssay* match = cohort.find_assay(assay)) return *match;
    throw InputError("{} has no assay '{}'. {}", cohort.name, assay,
                     format_suggestion(assay, get_names(cohort.assays)));
}

const ClinicalVariable& get_clinical_variable(const Cohort& cohort, const std::string& variable) {
    if (const ClinicalVariable* match = cohort.find_clinical_variable(variable)) return *match;
    throw InputError("{} has no clinical variable '{}'; a clinical column must be listed in `traits`. {}", cohort.name,
                     variable, format_suggestion(variable, get_names(cohort.clinical_variables)));
}

Vector align_variable_to_samples(const Cohort& cohort, const ClinicalVariable& variable, const Names& samples) {
    return align_values_by_name(samples, variable.values, cohort.patients);
}

Vector align_values_to_patients(const Cohort& cohort, Values values, const Names& samples) {
    return align_values_by_name(cohort.patients, values, samples);
}
}  // namespace progsig
