#include "training/classification/labels.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "survival/horizon.hpp"

namespace progsig {
namespace {
void label_by_horizon(const Survival& survival, double years, BinaryLabels& labels) {
    const Indices patient_indices =
        find_indices(survival.size(), [&](size_t i) { return !std::isnan(survival.time[i]); });
    if (std::ranges::none_of(patient_indices, [&](size_t i) { return survival.time[i] > years; })) return;
    const Horizon horizon(survival.select_rows(patient_indices), years);
    for (size_t k = 0; k < patient_indices.size(); ++k) {
        labels.case_weights[patient_indices[k]] = horizon.case_weights()[k];
        labels.control_weights[patient_indices[k]] = horizon.control_weights()[k];
    }
}

void label_by_level(const Cohort& cohort, const ClinicalVariable& variable, const Names& levels, BinaryLabels& labels) {
    for (size_t i = 0; i < variable.values.size(); ++i) {
        if (std::isnan(variable.values[i])) continue;
        const std::string level = variable.levels.empty() ? format_text("{:g}", variable.values[i])
                                                          : variable.levels[static_cast<size_t>(variable.values[i])];
        labels.control_weights[i] = to_lower_case(level) == to_lower_case(levels[0]) ? 1 : 0;
        labels.case_weights[i] = to_lower_case(level) == to_lower_case(levels[1]) ? 1 : 0;
        if (std::isnan(labels.get_status(i)))
            throw InputError(
                "cohort '{}': patient {} has {} = '{}', but the outcome's levels are '{}' and '{}'. Use the same "
                "spelling in every cohort.",
                cohort.name, cohort.patients[i], variable.name, level, levels[0], levels[1]);
    }
}

void label_by_threshold(const Cohort& cohort, const ClinicalVariable& variable, double cases_from,
                        BinaryLabels& labels) {
    if (!variable.levels.empty() && variable.levels != Names{"0", "1"})
        throw InputError("cohort '{}': cases_from needs numbers, and '{}' has the levels {}.", cohort.name,
                         variable.name, format_truncated_list(variable.levels));
    for (size_t i = 0; i < variable.values.size(); ++i) {
        labels.case_weights[i] = variable.values[i] >= cases_from ? 1 : 0;
        labels.control_weights[i] = variable.values[i] < cases_from ? 1 : 0;
    }
}

BinaryOutcome resolve_categorical_outcome(const Cohort& cohort, const ClinicalVariable& variable,
                                          BinaryOutcome requested) {
    if (!requested.is_clinical_variable())
        throw InputError("'{}' is a trait, and a horizon applies to follow-up.", variable.name);
    if (!std::isnan(requested.cases_from)) return requested;
    if (variable.levels.empty())
        throw InputError(
            "the outcome '{}' holds numbers other than 0 and 1 in cohort '{}'. Set cases_from to the minimum value of "
            "a case.",
            variable.name, cohort.name);
    if (variable.levels.size() != 2)
        throw InputError(
            "the outcome '{}' needs two levels, and has {} in cohort '{}'. Name the controls' and then "
            "the cases' values in the trait, as in \"{}:A|B<C\".",
            variable.name, format_truncated_list(variable.levels), cohort.name, variable.name);
    requested.levels = variable.levels;
    return requested;
}
}  // namespace

std::string BinaryOutcome::format_description() const {
    if (!is_clinical_variable()) return format_text("{} event by year {:g}", name, horizon);
    return levels.empty() ? format_text("{} of {:g} or more", name, cases_from)
                          : format_text("{} = {}", name, levels[1]);
}

std::optional<BinaryOutcome> find_binary_outcome(std::span<const Cohort> cohorts, BinaryOutcome requested) {
    Names known_names;
    for (const Cohort& cohort : cohorts) {
        if (cohort.role != Role::train) continue;
        if (const Endpoint* endpoint = cohort.find_endpoint(requested.name)) {
            if (!std::isnan(requested.cases_from))
                throw InputError("cases_from applies to a trait, and '{}' is follow-up. Name the trait as the outcome.",
                                 endpoint->name);
            if (std::isnan(requested.horizon)) return std::nullopt;
            requested.name = endpoint->name;
            return requested;
        }
        if (const ClinicalVariable* variable = cohort.find_clinical_variable(requested.name))
            return resolve_categorical_outcome(cohort, *variable, requested);
        known_names = compute_name_union(
            known_names, compute_name_union(get_names(cohort.endpoints), get_names(cohort.clinical_variables)));
    }
    if (requested.name.empty()) return std::nullopt;
    throw InputError("no train cohort has an endpoint or a trait named '{}'. {}", requested.name,
                     known_names.empty() ? "Name its column among the cohort's traits."
                                         : format_suggestion(requested.name, known_names));
}

size_t BinaryLabels::count_status(double status_value) const {
    return find_indices(case_weights.size(), [&](size_t i) { return get_status(i) == status_value; }).size();
}

BinaryLabels BinaryLabels::select_patients(const Indices& patient_indices) const {
    return {progsig::select_elements(case_weights, patient_indices),
            progsig::select_elements(control_weights, patient_indices)};
}

Survival BinaryLabels::to_survival() const {
    Survival y;
    for (size_t i = 0; i < case_weights.size(); ++i) {
        y.time.push_back(std::isnan(get_status(i)) ? missing : 1);
        y.event.push_back(case_weights[i] > 0 ? 1 : 0);
    }
    return y;
}

BinaryLabels label_patients(const Cohort& cohort, const BinaryOutcome& outcome) {
    BinaryLabels labels{Vector(cohort.patients.size()), Vector(cohort.patients.size())};
    if (!outcome.is_clinical_variable()) {
        if (const Endpoint* endpoint = cohort.find_endpoint(outcome.name))
            label_by_horizon(endpoint->survival, outcome.horizon, labels);
    } else if (const ClinicalVariable* variable = cohort.find_clinical_variable(outcome.name)) {
        if (outcome.levels.empty())
            label_by_threshold(cohort, *variable, outcome.cases_from, labels);
        else
            label_by_level(cohort, *variable, outcome.levels, labels);
    }
    return labels;
}
}  // namespace progsig
