#include <algorithm>
#include <map>

#include "cohort/lookup.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "omics/normalise.hpp"
#include "stats/summary.hpp"
#include "study/discover/sample_groups.hpp"

namespace progsig {
namespace {

/// Converts a numeric variable to levels: two, split at `case_threshold`, or one per value if that is `missing`.
ClinicalVariable discretise_group_variable(ClinicalVariable variable, double case_threshold) {
    if (!variable.levels.empty()) {
        if (!std::isnan(case_threshold))
            throw InputError("'{}' is not numeric, so specify 'cases' instead of 'from'", variable.name);
        return variable;
    }
    Vector lower_bounds =
        std::isnan(case_threshold) ? remove_missing_values(variable.values) : Vector{-infinity, case_threshold};
    std::ranges::sort(lower_bounds);
    lower_bounds.erase(std::unique(lower_bounds.begin(), lower_bounds.end()), lower_bounds.end());
    for (const double lower_bound : lower_bounds) variable.levels.push_back(Cell(lower_bound).to_string());
    if (!std::isnan(case_threshold))
        variable.levels = {format_text("< {}", case_threshold), format_text("≥ {}", case_threshold)};
    for (double& value : variable.values)
        if (!std::isnan(value)) value = std::ranges::upper_bound(lower_bounds, value) - lower_bounds.begin() - 1;
    return variable;
}

bool is_control_label(const std::string& level) {
    const std::string label = to_lower_case(level);
    return std::ranges::any_of(Names{"normal", "control", "non", "adjacent", "healthy", "low", "untreated", "wild"},
                               [&](const std::string& prefix) { return label.starts_with(prefix); }) ||
           label.ends_with(" normal");
}

/// For each level: 1 for cases, 0 for controls, else `missing`.
Vector assign_levels_to_groups(const ClinicalVariable& variable, const ComparisonDesign& comparison) {
    const size_t level_count = variable.levels.size();
    if (comparison.cases.empty() && comparison.controls.empty()) {
        if (level_count != 2)
            throw InputError("'{}' has {} ({}). Specify 'cases' and 'controls', or 'from' for a numeric variable",
                             variable.name, format_count(level_count, "value"), format_truncated_list(variable.levels));
        return is_control_label(variable.levels[1]) && !is_control_label(variable.levels[0]) ? Vector{1, 0}
                                                                                             : Vector{0, 1};
    }
    Vector level_groups(level_count, comparison.cases.empty() ? 1 : comparison.controls.empty() ? 0 : missing);
    for (const double group_code : {0, 1})
        for (const std::string& level_name : group_code == 1 ? comparison.cases : comparison.controls) {
            const auto level = std::ranges::find(variable.levels, to_lower_case(level_name), to_lower_case);
            if (level == variable.levels.end())
                throw InputError("'{}' has no value '{}'. {}", variable.name, level_name,
                                 format_suggestion(level_name, variable.levels));
            level_groups[level - variable.levels.begin()] = group_code;
        }
    return level_groups;
}

SampleGroups group_samples_by_variable(const Cohort& cohort, const Assay& tumours, const ComparisonDesign& comparison) {
    if (comparison.paired)
        throw InputError("'paired' matches tumours with normals. To pair by a column, specify it as 'block'");
    const ClinicalVariable variable =
        discretise_group_variable(get_clinical_variable(cohort, comparison.group_variable), comparison.case_threshold);
    const Vector level_groups = assign_levels_to_groups(variable, comparison);
    const auto format_group_label = [&](double group_code) {
        const Names levels =
            select_elements(variable.levels,
                            find_indices(level_groups.size(), [&](size_t k) { return level_groups[k] == group_code; }));
        const bool is_descriptive = levels.size() == 1 && levels[0].size() > 5 && std::isnan(comparison.case_threshold);
        return is_descriptive ? levels[0] : format_text("{} {}", variable.name, format_truncated_list(levels, 3));
    };
    SampleGroups groups{.assay = tumours, .case_label = format_group_label(1), .control_label = format_group_label(0)};
    for (const double level : align_variable_to_samples(cohort, variable, tumours.samples))
        groups.contrast.group.push_back(std::isnan(level) ? missing : level_groups[static_cast<size_t>(level)]);
    return groups;
}

SampleGroups group_samples_by_tissue(const Cohort& cohort, const CohortAssay& assay) {
    if (assay.normals.samples.empty())
        throw InputError(
            "{} has no normal samples to compare its tumours with. Label the normal samples, or specify a clinical "
            "variable as 'by'",
            cohort.name);
    SampleGroups groups{assay.tumours, {Vector(assay.tumours.samples.size(), 1)}, "tumour", "normal"};
    append(groups.assay.samples, assay.normals.samples);
    groups.assay.values.append_rows(assay.normals.values);
    groups.contrast.group.resize(groups.assay.samples.size(), 0);
    return groups;
}

/// Returns each sample's block key; `missing` if the sample has no block or belongs to an incomplete pair.
Vector compute_block_keys(const Cohort& cohort, const SampleGroups& groups, const ComparisonDesign& comparison) {
    const Names& samples = groups.assay.samples;
    if (!comparison.block_variable.empty()) {
        if (comparison.paired)
            throw InputError("'paired' and 'block' are mutually exclusive: each pair is already a block");
        return align_variable_to_samples(cohort, get_clinical_variable(cohort, comparison.block_variable), samples);
    }
    Vector keys(samples.size(), comparison.paired ? missing : 0);
    if (!comparison.paired) return keys;
    const Indices first_indices = NameIndex(samples).find_each(samples);  // tumours precede normals
    for (size_t i = 0; i < samples.size(); ++i)
        if (groups.contrast.group[i] == 0 && groups.contrast.group[first_indices[i]] == 1)
            keys[i] = keys[first_indices[i]] = first_indices[i];
    if (remove_missing_values(keys).empty())
        throw InputError("{}: no patient has both a tumour and a normal sample, so the test cannot be paired",
                         cohort.name);
    return keys;
}
}  // namespace

void declare_group_options(Options& options, ComparisonDesign& comparison) {
    options.add_string("by", comparison.group_variable,
                       "The trait that gives the groups (default: tumours against normals)");
    options.add_string_list("cases", comparison.cases, "Its values that mark a case");
    options.add_string_list("controls", comparison.controls, "Its values that mark a control (default: the others)");
    options.add_number("from", comparison.case_threshold, "For a numeric trait: the least value of a case");
}

void declare_options(Options& options, ComparisonDesign& comparison) {
    declare_group_options(options, comparison);
    options.add_flag("paired", comparison.paired, "Compare each tumour with the same patient's normal");
    options.add_string("block", comparison.block_variable,
                       "Compare only within the levels of this trait, such as a pair or batch");
    options.add_choice("variance", comparison.variance, {"auto", "plain", "trend", "voom"},
                       "Model of the variances; auto is voom for counts, plain for centred values, else trend");
}

SampleGroups make_sample_groups(const Cohort& cohort, const std::string& assay, const ComparisonDesign& comparison) {
    const CohortAssay& cohort_assay = get_cohort_assay(cohort, assay);
    if (comparison.group_variable.empty() &&
        !(comparison.cases.empty() && comparison.controls.empty() && std::isnan(comparison.case_threshold)))
        throw InputError("'cases', 'controls' and 'from' are values of a clinical variable: specify it as 'by'");
    SampleGroups groups = comparison.group_variable.empty()
                              ? group_samples_by_tissue(cohort, cohort_assay)
                              : group_samples_by_variable(cohort, cohort_assay.tumours, comparison);
    const Vector keys = compute_block_keys(cohort, groups, comparison);
    Vector& group = groups.contrast.group;
    const Indices used_indices = find_indices(keys.size(), [&](size_t i) { return !std::isnan(keys[i] + group[i]); });
    if (used_indices.size() < keys.size()) {
        groups.assay = groups.assay.select_samples(used_indices);
        group = select_elements(group, used_indices);
    }
    if (const auto case_count = static_cast<size_t>(compute_sum(group)); case_count == 0 || case_count == group.size())
        throw InputError("{}: no measured sample is in the group '{}'", cohort.name,
                         case_count == 0 ? groups.case_label : groups.control_label);
    std::map<double, size_t> block_indices;
    for (const size_t i : used_indices)
        groups.contrast.block.push_back(block_indices.emplace(keys[i], block_indices.size()).first->second);
    if (comparison.min_detected > 0) {
        const Vector detected_fractions = compute_detection_rates(groups.assay);
        groups.assay = groups.assay.select_features(find_indices(
            detected_fractions.size(), [&](size_t j) { return detected_fractions[j] >= comparison.min_detected; }));
        if (groups.assay.features.empty())
            throw InputError("{}: min_detected = {} excludes all features", cohort.name, comparison.min_detected);
    }
    return groups;
}
}  // namespace progsig
