#include "study/discover/step_result.hpp"

#include <algorithm>

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/gene_annotation.hpp"
#include "io/resources.hpp"
#include "omics/normalise.hpp"
#include "results/tables/study.hpp"

namespace progsig {
Step make_cohort_step(Settings& settings, Names dependencies, InputSources resources,
                      std::function<StepResult(const Cohort&, const StepInput&)> run_method) {
    std::string cohort_name;
    settings.add_string("cohort", cohort_name, "The cohort to analyse (default: the first train cohort)");
    const auto run_step = [cohort_name, run_method = std::move(run_method)](const StepInput& input) {
        StepResult step_result = run_method(input.get_cohort(cohort_name), input);
        if (!step_result.features) throw InputError("{}", step_result.features.error());
        step_result.output.features = std::move(*step_result.features);
        for (auto& [name, table] : step_result.output.results.tables)
            if (name != schema::excluded.get_name()) table = table.prepend_column(column::step, input.name);
        return std::move(step_result.output);
    };
    return {.run = run_step, .dependencies = std::move(dependencies), .resources = std::move(resources)};
}

Cohort load_grouped_cohort(CohortSource source, const std::string& variable_name, Results& results) {
    if (!variable_name.empty() &&
        std::ranges::count(source.clinical_variables, variable_name, parse_variable_name) == 0)
        source.clinical_variables.push_back(variable_name);
    source.name = get_resource_label(source.expression.files.at(0));
    return load_cohort(source, results);
}

Results merge_step_result(Results results, StepResult step_result, const std::string& section) {
    Results& step_results = step_result.output.results;
    if (!step_result.features)
        step_results.add_warning(section, format_text("Nothing is selected: {}.", step_result.features.error()));
    for (Results::NamedTable& table : step_results.tables) {  // moved where possible, since a screen's table is large
        if (find_by_name(results.tables, table.name) != nullptr)
            results.add_table(table.name, table.table);
        else
            results.tables.push_back(std::move(table));
    }
    step_results.tables.clear();
    results.merge(step_results);
    return results;
}

void FeatureFilter::declare_options(Settings& settings) {
    settings.add_string("assay", assay, "The assay whose features are analysed");
    settings.add_string_list("within", within_steps, "Only the features of these earlier steps");
    progsig::declare_options(settings, biotype_filter);
}

Assay FeatureFilter::select_features(const Cohort& cohort, const StepInput* input) const {
    const Assay& tumours = get_cohort_assay(cohort, assay).tumours;
    Indices selected_indices = select_features_by_biotype(tumours.features, biotype_filter);
    if (!within_steps.empty()) {
        Names allowed_features;
        for (const std::string& step_name : within_steps) append(allowed_features, input->get_step_features(step_name));
        const NameIndex index(allowed_features);
        std::erase_if(selected_indices, [&](size_t j) { return !index.contains(tumours.features[j]); });
        if (selected_indices.empty())
            throw InputError("no feature of '{}' is among those of {} (within)", assay, join_strings(within_steps));
    }
    // For counts, the library sizes must be computed from all genes.
    return tumours.scale == Scale::counts ? to_log2_scale(tumours).select_features(selected_indices)
                                          : to_log2_scale(tumours.select_features(selected_indices));
}

void FeatureFilter::warn_of_unknown_biotypes(const Cohort& cohort, Results& results) const {
    if (!biotype_filter.annotation.empty() ||
        std::ranges::count(biotype_filter.biotypes, Biotype::lncrna, parse_biotype) == 0)
        return;
    const Names& features = get_cohort_assay(cohort, assay).tumours.features;
    const Names unknown_features = select_elements(features, find_indices(features.size(), [&](size_t j) {
                                                       return get_built_in_genes().find_gene(features[j]) == nullptr;
                                                   }));
    if (unknown_features.size() * 20 > features.size())
        results.add_warning(
            "data",
            format_text("{}: the built-in gene table has no type for {} ({}), so none of them counts as a lncRNA. "
                        "Give the data's GTF file as `annotation`.",
                        cohort.name, format_count(unknown_features.size(), "feature"),
                        format_truncated_list(unknown_features, 3)));
}

Names FeatureFilter::get_dependencies(const Names& extra_dependencies) const {
    return compute_name_union(compute_name_union({assay}, within_steps), extra_dependencies);
}

void cite_resource(Results::Method& method, const InputSource& source) {
    if (std::string citation = get_resource_citation(source); !citation.empty())
        method.references.push_back(std::move(citation));
}
}  // namespace progsig
