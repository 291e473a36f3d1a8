#include "scoring/clinical_features.hpp"

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "results/exclusion.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr std::string_view clinical_feature_prefix = "trait:";
constexpr size_t max_feature_level_count = 20;

/// Returns an empty string for a gene.
std::string parse_feature_variable_name(const std::string& feature) {
    if (!is_clinical_feature(feature)) return {};
    return feature.substr(0, feature.find('=')).substr(clinical_feature_prefix.size());
}

Vector encode_clinical_feature(const ClinicalVariable& variable, const std::string& feature) {
    const size_t separator_position = feature.find('=');
    Vector values = variable.values;
    if (separator_position == std::string::npos) return values;
    const std::string level = to_lower_case(feature.substr(separator_position + 1));
    for (double& value : values)
        if (!std::isnan(value))
            value =
                !variable.levels.empty() && to_lower_case(variable.levels[static_cast<size_t>(value)]) == level ? 1 : 0;
    return values;
}
}  // namespace

Names make_clinical_feature_names(std::span<const Cohort> cohorts, const Names& variable_names) {
    Names features;
    for (const std::string& name : compute_name_union(variable_names, {})) {
        Names levels;
        for (const Cohort& cohort : cohorts) {
            if (cohort.role != Role::train) continue;
            const ClinicalVariable* variable = cohort.find_clinical_variable(name);
            if (variable == nullptr)
                throw InputError("cohort '{}' has no trait '{}' to learn from. {}", cohort.name, name,
                                 format_suggestion(name, get_names(cohort.clinical_variables)));
            levels = compute_name_union(levels, variable->levels);
        }
        if (levels.size() > max_feature_level_count)
            throw InputError("the trait '{}' has {} levels ({}); a classifier takes at most {}.", name, levels.size(),
                             format_truncated_list(levels, 3), max_feature_level_count);
        if (levels.empty()) features.push_back(format_text("{}{}", clinical_feature_prefix, name));
        for (size_t k = 1; k < levels.size(); ++k)
            features.push_back(format_text("{}{}={}", clinical_feature_prefix, name, levels[k]));
    }
    return features;
}

bool is_clinical_feature(std::string_view feature) {
    return feature.starts_with(clinical_feature_prefix);
}

Names get_feature_variable_names(const Names& features) {
    Names variable_names;
    for (const std::string& feature : features)
        if (is_clinical_feature(feature)) variable_names.push_back(parse_feature_variable_name(feature));
    return compute_name_union(variable_names, {});
}

Assay append_clinical_features(Assay assay, const Cohort& cohort, const Names& features, Results& results) {
    const Indices patient_indices = NameIndex(cohort.patients).find_each(assay.samples);
    for (const std::string& name : get_feature_variable_names(features)) {
        const ClinicalVariable* variable = cohort.find_clinical_variable(name);
        if (variable == nullptr || remove_missing_values(select_elements(variable->values, patient_indices)).empty())
            continue;
        for (const size_t patient : patient_indices)
            if (std::isnan(variable->values[patient]))
                add_exclusion(results, cohort.name, cohort.patients[patient], {ExclusionReason::imputed_value, name});
        for (const std::string& feature : features) {
            if (parse_feature_variable_name(feature) != name) continue;
            if (feature.find('=') == std::string::npos && !variable->levels.empty() &&
                variable->levels != Names{"0", "1"})
                throw InputError("{}: the trait '{}' should hold numbers, and has {}.", cohort.name, name,
                                 format_truncated_list(variable->levels, 3));
            Vector values = select_elements(encode_clinical_feature(*variable, feature), patient_indices);
            const double cohort_mean = compute_mean(remove_missing_values(values));
            for (double& value : values) value = std::isnan(value) ? cohort_mean : value;
            assay.features.push_back(feature);
            assay.values.append_column(values);
        }
    }
    return assay;
}

std::optional<Assay> read_clinical_features(const Assay& assay, const InputSources& tables, const Names& columns,
                                            const Names& features, const std::string& label, Results& results) {
    const Names required_variables = get_feature_variable_names(features);
    if (required_variables.empty()) return std::nullopt;
    if (tables.empty())
        throw InputError("the model also reads {}. Give a table of them as --clinical.",
                         join_strings(required_variables));
    const SampleSheet sheet = read_clinical_sample_sheet(assay.samples, tables);
    const Cohort cohort{.name = label,
                        .patients = assay.samples,
                        .clinical_variables = read_clinical_variables(
                            sheet.clinical, compute_name_union(columns, required_variables), {results, label})};
    return append_clinical_features(assay, cohort, features, results);
}
}  // namespace progsig
