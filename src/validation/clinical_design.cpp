#include "validation/clinical_design.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"

namespace progsig {
ClinicalDesign::ClinicalDesign(const std::vector<ClinicalVariable>& variables,
                               ValidateOptions::OrdinalCoding ordinal_coding) {
    for (const ClinicalVariable& variable : variables) {
        Vector distinct_values = select_elements(variable.values, find_observed_indices(variable.values));
        std::sort(distinct_values.begin(), distinct_values.end());
        distinct_values.erase(std::unique(distinct_values.begin(), distinct_values.end()), distinct_values.end());
        if (distinct_values.size() < 2) continue;
        if (variable.levels.empty()) {
            // Some tables give the age in days or months, in decades, or standardised.
            const bool in_years = to_lower_case(variable.name) == "age" && distinct_values.front() >= 0 &&
                                  distinct_values.back() < 125 && distinct_values.back() > 10;
            terms_.push_back({Term::numeric, variable.name, in_years ? "per year" : "per unit"});
        } else if (variable.ordered && variable.levels.size() > 2 &&
                   ordinal_coding == ValidateOptions::OrdinalCoding::trend) {
            terms_.push_back({Term::trend, variable.name, "per step", "", variable.levels});
        } else {
            const Names levels =
                select_elements(variable.levels, Indices(distinct_values.begin(), distinct_values.end()));
            for (size_t k = 1; k < levels.size(); ++k)
                terms_.push_back({Term::indicator, variable.name, levels[k], levels.front(), levels});
        }
    }
}

Names ClinicalDesign::get_variable_names() const {
    Names names;
    for (const Term& term : terms_)
        if (names.empty() || names.back() != term.variable_name) names.push_back(term.variable_name);
    return names;
}

Indices ClinicalDesign::get_term_indices(std::string_view variable_name) const {
    return find_indices(terms_.size(), [&](size_t t) { return terms_[t].variable_name == variable_name; });
}

Matrix ClinicalDesign::encode_variables(const std::vector<ClinicalVariable>& variables, size_t patient_count) const {
    Matrix x(patient_count, terms_.size(), missing);
    for (size_t t = 0; t < terms_.size(); ++t) {
        const Term& term = terms_[t];
        const ClinicalVariable* variable = find_by_name(variables, term.variable_name);
        if (variable == nullptr || variable->levels.empty() != term.levels.empty()) continue;
        const Indices level_indices = NameIndex(term.levels).find_each(variable->levels);
        for (const size_t i : find_observed_indices(variable->values)) {
            if (term.kind == Term::numeric)
                x(i, t) = variable->values[i];
            else if (const size_t index = level_indices[static_cast<size_t>(variable->values[i])];
                     index != invalid_index)
                x(i, t) = term.kind == Term::trend ? index : static_cast<size_t>(term.levels[index] == term.level);
        }
    }
    return x;
}

EvaluationCohort select_complete_cases(const EvaluationCohort& cohort, const Names& variable_names) {
    Vector total(cohort.size());
    for (const std::string& name : variable_names)
        if (const ClinicalVariable* variable = find_by_name(cohort.variables, name))
            for (size_t i = 0; i < total.size(); ++i) total[i] += variable->values[i];
    return cohort.select_observed(total);
}

Vector sum_weighted_columns(const Matrix& x, Values weights) {
    Vector total(x.row_count());
    for (size_t j = 0; j < x.column_count(); ++j)
        for (size_t i = 0; i < x.row_count(); ++i) total[i] += weights[j] * x(i, j);
    return total;
}

Matrix append_predictor(Matrix x, Values column) {
    x.append_column(column);
    return x;
}
}  // namespace progsig
