#include <algorithm>
#include <charconv>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/cell_parsing.hpp"
#include "learn/signature.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
// A variable with more levels is an identifier or free text, for which a Cox model is uninformative.
constexpr size_t max_variable_level_count = 12;

bool is_none_keyword(const Names& names) {
    return names.size() == 1 && to_lower_case(names.front()) == "none";
}

double parse_setting_cut_off(const VariableSetting& setting) {
    double cut_off = missing;
    const char* end = setting.value.data() + setting.value.size();
    if (std::from_chars(setting.value.data(), end, cut_off).ptr != end || !std::isfinite(cut_off))
        throw InputError("dichotomise: '{}' is not a number; write it as {}=65.", setting.value, setting.variable_name);
    return cut_off;
}

void check_mutated_genes(const std::vector<const Cohort*>& cohorts, const Names& genes) {
    if (genes.empty()) return;
    Names known_names;
    for (const Cohort* cohort : cohorts)
        if (const CohortAssay* assay = cohort->find_assay("mutations")) append(known_names, assay->tumours.features);
    if (known_names.empty()) throw InputError("`mutated` names genes, but no cohort has a file of mutations.");
    for (const std::string& gene : genes)
        if (!contains_name(gene, known_names))
            throw InputError("mutated: no cohort has a mutation in '{}'. {}", gene,
                             format_suggestion(gene, known_names));
}

/// A gene that the cohort's file does not list is mutated in none of its patients.
void add_mutation_status(EvaluationCohort& cohort, const Names& genes) {
    const CohortAssay* assay = cohort.source->cohort.find_assay("mutations");
    if (assay == nullptr) return;
    const Assay& mutations = assay->tumours;
    const Indices sample_indices =
        NameIndex(mutations.samples).find_each(select_elements(cohort.source->cohort.patients, cohort.patient_indices));
    for (const std::string& gene : genes) {
        if (find_by_name(cohort.variables, gene) != nullptr) continue;
        const size_t column = NameIndex(mutations.features).find(gene);
        ClinicalVariable status{gene, Vector(cohort.size(), missing), {"wild type", "mutated"}};
        for (size_t i = 0; i < sample_indices.size(); ++i)
            if (sample_indices[i] != invalid_index)
                status.values[i] = column != invalid_index && mutations.values(sample_indices[i], column) > 0;
        cohort.variables.push_back(std::move(status));
    }
}

/// Estimates the cut-off in one cohort, preferably a `train` cohort, for use in all cohorts.
double estimate_variable_cut_off(const ValidationContext& context, const std::string& name, Results& results) {
    const ValidateOptions& options = context.options;
    for (const Role role : {Role::train, Role::validate, Role::test}) {
        for (const EvaluationCohort& full_cohort : context.cohorts) {
            if (full_cohort.source->cohort.role != role) continue;
            const Endpoint* main_endpoint = full_cohort.source->cohort.find_endpoint();
            if (main_endpoint == nullptr && options.cut_rule != CutOffRule::median) continue;
            const EvaluationCohort cohort =
                options.cut_rule == CutOffRule::median ? full_cohort : full_cohort.select_endpoint(*main_endpoint);
            const ClinicalVariable* variable = find_by_name(cohort.variables, name);
            if (variable == nullptr || !variable->levels.empty()) continue;
            try {
                const CutOff cut_off = select_cut_off(
                    select_elements(variable->values, find_observed_indices(variable->values)),
                    cohort.select_observed(variable->values).survival, options.cut_rule, options.get_main_horizon());
                results.add_note(
                    validation_section_id,
                    format_text("{} is cut at {:g}, by the {} rule in {}.{}", name, cut_off.value,
                                get_cut_off_rule_names()[static_cast<size_t>(options.cut_rule)], cohort.get_name(),
                                options.cut_rule == CutOffRule::median
                                    ? ""
                                    : " Its p-values in that cohort do not allow for the search."));
                return cut_off.value;
            } catch (const FitError& error) {
                results.add_warning(validation_section_id,
                                    format_text("{} cannot be cut in {}: {}.", name, cohort.get_name(), error.what()));
            }
        }
    }
    return missing;
}

void dichotomise_requested_variables(ValidationContext& context, Results& results) {
    for (const std::string& text : context.options.dichotomise) {
        const VariableSetting setting(text);
        const double cut_off = setting.value.empty()
                                   ? estimate_variable_cut_off(context, setting.variable_name, results)
                                   : parse_setting_cut_off(setting);
        if (std::isnan(cut_off)) continue;
        for (EvaluationCohort& cohort : context.cohorts)
            if (ClinicalVariable* variable = find_by_name(cohort.variables, setting.variable_name);
                variable != nullptr && variable->levels.empty())
                *variable = dichotomise_variable(*variable, cut_off);
    }
}

void resolve_variable_lists(ValidationContext& context, Results& results) {
    ValidateOptions& options = context.options;
    Names usable;
    Names high_cardinality;
    Names binary;
    for (const EvaluationCohort& cohort : context.cohorts)
        for (const ClinicalVariable& variable : cohort.variables) {
            (variable.levels.size() > max_variable_level_count ? high_cardinality : usable).push_back(variable.name);
            const bool is_outcome =
                is_one_of(to_lower_case(variable.name), {"response", "msi"}) ||
                (context.signature != nullptr && context.signature->outcome == Signature::Outcome::binary &&
                 context.signature->outcome_name == variable.name);
            if (is_outcome && variable.levels.size() == 2) binary.push_back(variable.name);
        }
    const auto apply_default = [](Names& names, const Names& fallback) {
        names = is_none_keyword(names) ? Names{} : compute_name_union(names.empty() ? fallback : names, {});
    };
    if (!high_cardinality.empty())
        results.add_note(validation_section_id,
                         format_text("Not analysed where they have more than {} levels: {}.", max_variable_level_count,
                                     format_truncated_list(compute_name_union(high_cardinality, {}))));
    context.variable_names = compute_name_union(usable, {});
    // Only variables known at diagnosis: adjusting for response or treatment would mask a true effect.
    Names default_adjustment = context.variable_names;
    std::erase_if(default_adjustment, [](const std::string& name) {
        return !is_one_of(to_lower_case(name), {"age", "sex", "gender", "stage", "grade"});
    });
    apply_default(options.adjust, compute_name_union(default_adjustment, options.mutated));
    apply_default(options.strata, {});
    apply_default(options.subgroups, options.adjust);
    apply_default(options.binary, binary);
}
}  // namespace

VariableSetting::VariableSetting(std::string_view text)
    : variable_name(trim_whitespace(text.substr(0, text.find('=')))) {
    if (text.find('=') != std::string_view::npos) value = trim_whitespace(text.substr(text.find('=') + 1));
}

void check_variable_options(const std::vector<const Cohort*>& cohorts, const ValidateOptions& options) {
    check_mutated_genes(cohorts, options.mutated);
    Names known_names = options.mutated;
    Names numeric;
    for (const Cohort* cohort : cohorts)
        for (const ClinicalVariable& variable : cohort->clinical_variables) {
            known_names.push_back(variable.name);
            if (variable.levels.empty()) numeric.push_back(variable.name);
        }
    known_names = compute_name_union(known_names, {});
    const auto require_known = [&](std::string_view key, const std::string& name) {
        if (!contains_name(name, known_names))
            throw InputError(
                "{}: no cohort has the trait '{}'. {} A clinical column becomes a trait when the cohort's `traits` "
                "lists it.",
                key, name, known_names.empty() ? "They have no traits." : format_suggestion(name, known_names));
    };
    for (const auto& [key, names] :
         {std::pair{"adjust", &options.adjust}, {"strata", &options.strata}, {"subgroups", &options.subgroups}})
        if (!is_none_keyword(*names))
            for (const std::string& name : *names) require_known(key, name);
    for (const std::string& text : options.dichotomise) {
        const VariableSetting setting(text);
        require_known("dichotomise", setting.variable_name);
        if (!contains_name(setting.variable_name, numeric))
            throw InputError("dichotomise: '{}' has levels; only a numeric trait can be dichotomised.",
                             setting.variable_name);
        if (!setting.value.empty()) (void)parse_setting_cut_off(setting);
    }
    if (is_none_keyword(options.binary)) return;
    for (const std::string& text : options.binary) {
        const VariableSetting setting(text);
        require_known("binary", setting.variable_name);
        Names levels;
        for (const Cohort* cohort : cohorts)
            if (const ClinicalVariable* variable = cohort->find_clinical_variable(setting.variable_name))
                levels = compute_name_union(levels, variable->levels);
        if (!setting.value.empty() && !levels.empty() && !contains_name(setting.value, levels))
            throw InputError("binary: {} has no level '{}'. {}", setting.variable_name, setting.value,
                             format_suggestion(setting.value, levels));
    }
}

Results prepare_clinical_variables(ValidationContext& context) {
    Results results;
    for (EvaluationCohort& cohort : context.cohorts) add_mutation_status(cohort, context.options.mutated);
    dichotomise_requested_variables(context, results);
    resolve_variable_lists(context, results);
    for (EvaluationCohort& cohort : context.cohorts)
        std::erase_if(cohort.variables, [&](const ClinicalVariable& variable) {
            return variable.levels.size() > max_variable_level_count &&
                   !contains_name(variable.name, context.options.strata);
        });
    return results;
}

std::vector<ClinicalVariable> select_nonconstant_variables(const EvaluationCohort& cohort, const Names& names) {
    std::vector<ClinicalVariable> variables;
    for (const std::string& name : names) {
        const ClinicalVariable* variable = find_by_name(cohort.variables, name);
        if (variable == nullptr) continue;
        const Vector observed = remove_missing_values(variable->values);
        if (!observed.empty() && !is_constant(observed)) variables.push_back(*variable);
    }
    return variables;
}

ClinicalVariable dichotomise_variable(const ClinicalVariable& variable, double cut_off) {
    return {variable.name,
            assign_risk_groups(variable.values, cut_off).values,
            {format_text("<= {:g}", cut_off), format_text("> {:g}", cut_off)},
            true};
}
}  // namespace progsig
