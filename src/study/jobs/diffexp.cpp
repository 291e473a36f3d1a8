#include "study/jobs/diffexp.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "results/exclusion.hpp"

namespace progsig {
namespace {
/// Loads a cohort that treats each sample as a patient, so that a column can compare two tissues or visits of one
/// patient. Normal samples are included only if that column separates them from the tumours, and additional samples of
/// a patient only in a blocked design.
Cohort load_sample_level_cohort(const CohortSource& source, ComparisonDesign& comparison, Results& results) {
    const Assay assay = load_assay(source.expression.files.front(), source.expression.input, results);
    const SampleSheet sheet = read_clinical_sample_sheet(assay.samples, source.clinical, source);
    Cohort cohort{.name = source.name,
                  .patients = assay.samples,
                  .assays = {{"expression", assay}},
                  .clinical_variables =
                      read_clinical_variables(sheet.clinical, source.clinical_variables, {results, source.name})};
    if (!comparison.block_variable.empty()) comparison.block_variable = cohort.clinical_variables.back().name;
    if (comparison.group_variable.empty()) {
        cohort.clinical_variables.insert(cohort.clinical_variables.begin(), {"sample type", {}, {"normal", "tumour"}});
        for (const bool is_normal : sheet.is_normal)
            cohort.clinical_variables.front().values.push_back(is_normal ? 0 : 1);
    }
    const ClinicalVariable& group_variable = cohort.clinical_variables.front();
    comparison.group_variable = group_variable.name;
    std::array<std::set<double>, 2> values_by_tissue;  // [0] tumours, [1] normals
    for (size_t i = 0; i < group_variable.values.size(); ++i)
        if (!std::isnan(group_variable.values[i]))
            values_by_tissue.at(sheet.is_normal[i] ? 1 : 0).insert(group_variable.values[i]);
    const bool tissues_differ =
        std::ranges::none_of(values_by_tissue[1], [&](double value) { return values_by_tissue[0].contains(value); });
    Exclusions exclusions = comparison.block_variable.empty() ? sheet.exclusions : Exclusions(assay.samples.size());
    for (const std::string& condition : source.row_conditions) {
        const Exclusions failures = evaluate_row_condition(condition, sheet.clinical, source.clinical_variables);
        for (size_t i = 0; i < failures.size(); ++i)
            if (failures[i]) exclusions[i] = failures[i];
    }
    Names exclusion_reasons;
    const Indices selected_indices = find_indices(exclusions.size(), [&](size_t i) {
        if (sheet.is_normal[i] && !tissues_differ)
            exclusions[i] = Exclusion{ExclusionReason::normal_tissue, "a normal sample"};
        if (std::isnan(group_variable.values[i]))
            exclusions[i] = Exclusion{ExclusionReason::missing_variable, group_variable.name};
        if (!exclusions[i]) return true;
        add_exclusion(results, source.name, assay.samples[i], *exclusions[i]);
        exclusion_reasons.push_back(exclusions[i]->to_string());
        return false;
    });
    if (exclusion_reasons.empty()) return cohort;
    results.add_note("data",
                     format_text("{}: {} left out: {}.", source.name, format_count(exclusion_reasons.size(), "sample"),
                                 format_truncated_list(compute_name_union(exclusion_reasons, {}), 3)));
    return cohort.select_patients(selected_indices);
}
}  // namespace

Results run_differential_expression(DiffexpRequest request) {
    ComparisonDesign& comparison = request.comparison;
    CohortSource& source = request.cohort;
    if (source.clinical.empty() &&
        !(comparison.group_variable.empty() && comparison.block_variable.empty() && source.row_conditions.empty()))
        throw InputError("--by, --block and --keep refer to columns of the sample table, so they require --samples");
    source.name = get_resource_label(request.expression);
    source.expression.files = {request.expression};
    source.expression.preparation.log2 = false;  // voom requires raw counts
    for (const std::string& column : {comparison.group_variable, comparison.block_variable})
        if (!column.empty()) source.clinical_variables.push_back(column);
    Results results;
    const Cohort cohort = source.clinical_variables.empty() ? load_cohort(source, results)
                                                            : load_sample_level_cohort(source, comparison, results);
    const SampleGroups groups = make_sample_groups(cohort, "expression", comparison);
    Names feature_filter = select_elements(groups.assay.features,
                                           select_features_by_biotype(groups.assay.features, request.biotype_filter));
    if (!request.sets.empty())
        feature_filter = find_measured_genes(collect_set_genes(load_gene_sets(request.sets)), feature_filter);
    const bool is_restricted = feature_filter.size() < groups.assay.features.size();
    results.merge(
        to_results_with_warning(find_differential_features(groups, comparison.variance, request.thresholds,
                                                           is_restricted ? &feature_filter : nullptr, "diffexp"),
                                "diffexp"));
    return results;
}
}  // namespace progsig
