// The steps that compare two groups, in one cohort or over several.
#include <algorithm>
#include <optional>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "io/resources.hpp"
#include "study/discover/differential_expression.hpp"
#include "study/discover/step.hpp"

namespace progsig {
namespace {
struct GroupStepSettings {
    std::string assay = "expression";
    ComparisonDesign comparison;
    DifferentialThresholds thresholds;
    Names within_steps;
    InputSource sets;
    size_t max_features = invalid_index;

    explicit GroupStepSettings(Settings& settings) {
        settings.add_string("assay", assay, "The assay to test");
        declare_options(settings, comparison);
        settings.add_number("min_detected", comparison.min_detected,
                            "Test only features detected in this share of the compared samples", {0, 1});
        declare_options(settings, thresholds);
        settings.add_string_list("within", within_steps, "Test only the features of these earlier steps");
        settings.add_file_or_keyword("sets", sets, list_gene_set_names(), "Test only the genes of these gene sets");
        settings.add_count("max", max_features, "Keep at most this many, by p-value", {1, infinity});
    }

    /// Returns the union of the earlier steps' features, intersected with the genes of the gene sets.
    [[nodiscard]] std::optional<Names> make_feature_filter(const StepInput& input) const {
        std::optional<Names> feature_filter;
        for (const std::string& step_name : within_steps)
            feature_filter = compute_name_union(feature_filter.value_or(Names()), input.get_step_features(step_name));
        if (sets.empty()) return feature_filter;
        const Names genes = collect_set_genes(load_gene_sets(sets));
        return feature_filter ? intersect_names(*feature_filter, genes) : genes;
    }

    [[nodiscard]] Step make_step(
        std::function<FeatureSelection(const StepInput&, const Names* feature_filter)> run_method) const {
        Step step{.dependencies =
                      compute_name_union(within_steps, {assay, comparison.group_variable, comparison.block_variable}),
                  .resources = {sets}};
        step.run = [settings = *this, run_method = std::move(run_method)](const StepInput& input) {
            const std::optional<Names> feature_filter = settings.make_feature_filter(input);
            FeatureSelection result = run_method(input, feature_filter ? &*feature_filter : nullptr);
            if (!result.features) throw InputError("{}", result.features.error());
            result.features->resize(std::min(result.features->size(), settings.max_features));
            return StepOutput{.features = std::move(*result.features), .results = std::move(result.results)};
        };
        return step;
    }
};

bool has_comparison_groups(const Cohort& cohort, const GroupStepSettings& settings) {
    const CohortAssay* assay = cohort.find_assay(settings.assay);
    const std::string& variable_name = settings.comparison.group_variable;
    if (assay == nullptr || variable_name.empty()) return assay != nullptr && !assay->normals.samples.empty();
    const ClinicalVariable* variable = cohort.find_clinical_variable(variable_name);
    if (variable == nullptr) return false;
    const auto first = std::ranges::find_if(variable->values, [](double x) { return !std::isnan(x); });
    return std::any_of(first, variable->values.end(), [&](double x) { return !std::isnan(x) && x != *first; });
}
}  // namespace

Step read_diffexp_step(Settings& settings) {
    std::string cohort_name;
    settings.add_string("cohort", cohort_name, "The cohort to test (default: the first train cohort)");
    const GroupStepSettings step_settings(settings);
    return step_settings.make_step([step_settings, cohort_name](const StepInput& input, const Names* feature_filter) {
        return find_differential_features(
            make_sample_groups(input.get_cohort(cohort_name), step_settings.assay, step_settings.comparison),
            step_settings.comparison.variance, step_settings.thresholds, feature_filter, input.name);
    });
}

Step read_rank_aggregation_step(Settings& settings) {
    Names cohort_names;
    settings.add_string_list("cohorts", cohort_names, "The cohorts to rank (default: all that have both groups)");
    const GroupStepSettings step_settings(settings);
    return step_settings.make_step([step_settings, cohort_names](const StepInput& input, const Names* feature_filter) {
        Names sources = cohort_names;
        for (const Cohort& cohort : input.cohorts)
            if (cohort_names.empty() && has_comparison_groups(cohort, step_settings)) sources.push_back(cohort.name);
        if (sources.size() < 2)
            throw InputError("rank aggregation requires at least 2 train or validate cohorts with {}; got {}",
                             step_settings.comparison.group_variable.empty()
                                 ? "normal samples"
                                 : format_text("two distinct values of the clinical variable '{}'",
                                               step_settings.comparison.group_variable),
                             sources.size());
        std::vector<ChangeList> lists;
        for (const std::string& source : sources) {
            const SampleGroups groups =
                make_sample_groups(input.get_cohort(source), step_settings.assay, step_settings.comparison);
            const DifferentialExpressionResult result =
                test_differential_expression(groups.assay, groups.contrast, step_settings.comparison.variance);
            lists.push_back({select_elements(groups.assay.features, result.feature_indices), result.log2_fold_change});
        }
        return aggregate_differential_features(lists, sources, step_settings.thresholds, feature_filter, input.name);
    });
}
}  // namespace progsig
