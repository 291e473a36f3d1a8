#include "training/covariates.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "results/exclusion.hpp"

namespace progsig {
namespace {
/// Returns the values of the clinical variable, or the indicator of `level` if that is not null.
Vector make_covariate_column(const Dataset& data, const std::vector<const ClinicalVariable*>& variables,
                             const std::string* level) {
    Vector column(data.y.size());
    for (size_t k = 0; k < data.partitions.size(); ++k) {
        if (variables[k] == nullptr) continue;
        Vector values = select_elements(variables[k]->values, data.partitions[k].patient_indices);
        if (level != nullptr)
            for (double& value : values)
                if (!std::isnan(value))
                    value = !variables[k]->levels.empty() && variables[k]->levels[static_cast<size_t>(value)] == *level;
        const double cohort_mean = compute_mean(remove_missing_values(values));
        for (size_t i = 0; i < values.size(); ++i)
            column[data.partitions[k].row_indices[i]] = std::isnan(values[i]) ? 0 : values[i] - cohort_mean;
    }
    standardise_values(column);
    return column;
}
}  // namespace

Matrix make_covariate_matrix(const Dataset& data, std::span<const Cohort> cohorts, const Names& variable_names,
                             Results* results) {
    Matrix columns;
    for (const std::string& name : variable_names) {
        std::vector<const ClinicalVariable*> variables;
        Names levels;
        for (const Dataset::Partition& partition : data.partitions) {
            const Cohort& cohort = cohorts[partition.cohort_index];
            const ClinicalVariable* variable = variables.emplace_back(cohort.find_clinical_variable(name));
            if (variable == nullptr && partition.role == Role::train)
                throw InputError("cohort '{}' has no trait '{}' to use as a covariate. {}", partition.name, name,
                                 format_suggestion(name, get_names(cohort.clinical_variables)));
            if (variable == nullptr && results != nullptr)
                results->add_warning("data", format_text("{} has no trait '{}', so the fit cannot adjust for it there.",
                                                         partition.name, name));
            if (variable == nullptr) continue;
            if (!variable->ordered) levels = compute_name_union(levels, variable->levels);
            for (const size_t patient : partition.patient_indices)
                if (results != nullptr && std::isnan(variable->values[patient]))
                    add_exclusion(*results, partition.name, cohort.patients[patient],
                                  {ExclusionReason::imputed_value, "covariate " + name});
        }
        if (levels.empty()) columns.append_column(make_covariate_column(data, variables, nullptr));
        for (size_t level = 1; level < levels.size(); ++level)
            columns.append_column(make_covariate_column(data, variables, &levels[level]));
    }
    return columns;
}
}  // namespace progsig
