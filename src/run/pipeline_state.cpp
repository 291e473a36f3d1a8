#include "run/pipeline_state.hpp"

#include <algorithm>

#include "cohort/gene_list.hpp"
#include "cohort/lookup.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/cell_parsing.hpp"
#include "scoring/scoring.hpp"
#include "training/classification/binary_model.hpp"
#include "training/survival_model.hpp"

namespace progsig {
namespace {

/// RAII guard that removes the endpoints of all but the train cohorts, and restores them on destruction.
class FollowUpMaskGuard {
public:
    explicit FollowUpMaskGuard(std::vector<Cohort>& cohorts) : cohorts_(cohorts), masked_endpoints_(cohorts.size()) {
        swap_endpoints();
    }
    ~FollowUpMaskGuard() { swap_endpoints(); }
    FollowUpMaskGuard(const FollowUpMaskGuard&) = delete;
    FollowUpMaskGuard& operator=(const FollowUpMaskGuard&) = delete;

private:
    void swap_endpoints() {
        for (size_t c = 0; c < cohorts_.size(); ++c)
            if (cohorts_[c].role != Role::train) cohorts_[c].endpoints.swap(masked_endpoints_[c]);
    }

    std::vector<Cohort>& cohorts_;
    std::vector<std::vector<Endpoint>> masked_endpoints_;
};

Signature refit_survival_model(const ModelConfig& config, const Dataset& data, const std::string& name) {
    const ModelSpec model =
        name == get_pooled_model_spec().get_name() ? get_pooled_model_spec() : expand_model_names({name}).front();
    const Indices row_indices = data.get_row_indices(Role::train);
    const FitResult fit = fit_survival_model(config, model, data, row_indices);
    if (!fit) throw InputError("'{}' could not be fitted to the train cohorts: {}.", config.name, fit.error().reason);
    Signature signature = make_base_signature({config, data}, model, *fit);
    signature.cut_off =
        compute_configured_cut_off(config, select_elements(score_fits(data, {&fit, 1}).column(0), row_indices),
                                   data.select_outcome(row_indices))
            .value;
    return signature;
}

Signature refit_classifier(ModelConfig config, const Dataset& data, std::span<const Cohort> cohorts,
                           const std::string& name) {
    config.classify.classifiers = {name};
    return train_classifier({config, data}, cohorts, {}).signature;
}
}  // namespace

std::vector<PipelineStage> order_pipeline_stages(const StudySpec& study) {
    std::vector<PipelineStage> stages;
    Names outcome_dependent_names;
    for (const ModelConfig& config : study.models)
        append(outcome_dependent_names, Names{config.name, config.data.outcome});
    std::erase(outcome_dependent_names, "");
    size_t scheduled_count = 0;
    const auto schedule_models_until = [&](size_t end) {
        for (; scheduled_count < end; ++scheduled_count)
            stages.push_back({.model = &study.models[scheduled_count], .depends_on_outcome = true});
    };
    for (const StudyStep& step : study.steps) {
        for (size_t m = 0; m < study.models.size(); ++m) {
            if (!contains_name(study.models[m].name, step.dependencies)) continue;
            if (m + 1 == study.models.size())
                throw InputError("step '{}' uses the last model, '{}'. A step must be followed by another [[model]].",
                                 step.name, study.models[m].name);
            schedule_models_until(m + 1);
        }
        const bool depends_on_outcome =
            step.reads_survival || !intersect_names(step.dependencies, outcome_dependent_names).empty();
        stages.push_back({.step = &step, .depends_on_outcome = depends_on_outcome});
        if (depends_on_outcome) outcome_dependent_names.push_back(step.name);
    }
    schedule_models_until(study.models.size());

    for (const ModelConfig& config : study.models)
        for (const PipelineStage& stage : stages)
            if (stage.depends_on_outcome &&
                (config.data.assay == stage.get_name() || contains_name(stage.get_name(), config.data.covariates) ||
                 contains_name(stage.get_name(), config.classify.clinical_variables)))
                throw InputError(
                    "model '{}' cannot take its assay, a covariate or a trait from '{}', which depends on the outcome. "
                    "This would leak outcomes into cross-validation.",
                    config.name, stage.get_name());
    return stages;
}

Results PipelineState::run_step(const StudyStep& step, std::uint64_t seed, const CacheKey& cache_key) {
    const auto get_step_features = [&](std::string_view name) -> const Names& {
        if (const auto iterator = features.find(name); iterator != features.end()) return iterator->second;
        Names earlier_names;
        for (const auto& entry : features) earlier_names.push_back(entry.first);
        throw InputError("no earlier step '{}' has found features. {}", name, format_suggestion(name, earlier_names));
    };
    StepOutput discovery = cache_key.get_or_compute([&] {
        const FollowUpMaskGuard mask_guard(cohorts);
        return step.run({step.name, cohorts, get_step_features, seed, cache_key.derive_key("loop"), is_refit});
    });
    for (auto& [cohort, variable] : discovery.clinical_variables)
        find_by_name(cohorts, cohort)->set_clinical_variable(std::move(variable));
    for (StepOutput::DerivedAssay& derived : discovery.assays) {
        std::vector<CohortAssay>& assays = find_by_name(cohorts, derived.cohort)->assays;
        std::erase_if(assays, [&](const CohortAssay& assay) { return assay.name == derived.assay.name; });
        assays.push_back(std::move(derived.assay));
    }
    if (!discovery.features.empty()) features[step.name] = std::move(discovery.features);
    return std::move(discovery.results);
}

void PipelineState::store_risk_groups(const ModelConfig& config, const Dataset& data, const std::string& model_name) {
    const Signature signature = data.binary ? refit_classifier(config, data, cohorts, model_name)
                                            : refit_survival_model(config, data, model_name);
    features[config.name] = get_feature_names(signature.features);

    Results discarded_results;
    for (Cohort& cohort : cohorts) {
        const CohortAssay* assay = cohort.find_assay(signature.assay);
        if (assay == nullptr) continue;
        const FeatureValues values =
            extract_cohort_feature_values(signature, assay->tumours, cohort, discarded_results);
        if (values.compute_missing_weight(signature) > default_max_missing_weight) continue;
        const Vector patient_scores =
            align_values_to_patients(cohort, compute_scores(signature.scorer, values.x), assay->tumours.samples);
        ClinicalVariable groups = assign_risk_groups(patient_scores, signature.cut_off);
        groups.name = config.name;
        cohort.set_clinical_variable(std::move(groups));
    }
}

Names find_candidate_sources(std::span<const PipelineStage> preceding_stages, const ModelConfig& config,
                             const PipelineState& state) {
    if (!config.steps.empty()) {
        for (const std::string& name : config.steps)
            if (!state.features.contains(name))
                throw InputError(
                    "model '{}': '{}' gives it no candidates. That step only groups patients, or runs after "
                    "the model.",
                    config.name, name);
        return config.steps;
    }
    Names unused;
    for (const PipelineStage& stage : preceding_stages) {
        std::erase_if(unused, [&](const std::string& name) {
            return stage.step != nullptr && contains_name(name, stage.step->dependencies);
        });
        if (stage.step == nullptr) continue;
        // A step that uses a model starts a new candidate search for the next model.
        if (std::ranges::any_of(preceding_stages, [&](const PipelineStage& earlier) {
                return earlier.model != nullptr && contains_name(earlier.get_name(), stage.step->dependencies);
            }))
            unused.clear();
        if (state.features.contains(stage.get_name())) unused.push_back(stage.get_name());
    }
    return unused;
}

std::optional<Names> combine_candidates(const Names& sources, const ModelConfig& config, const PipelineState& state) {
    std::optional<Names> combined;
    Names sizes;
    for (const std::string& source : sources) {
        const Names& source_features = state.features.at(source);
        sizes.push_back(format_text("{} has {}", source, source_features.size()));
        combined = !combined ? source_features
                   : config.combine == ModelConfig::CombineMode::set_union
                       ? compute_name_union(*combined, source_features)
                       : intersect_names(*combined, source_features);
    }
    if (!config.genes.empty()) sizes.push_back(format_text("the model's list has {}", config.genes.size()));
    combined = intersect_with_listed_genes(std::move(combined), config.genes, state.cohorts);
    if (combined && combined->empty())
        throw InputError(
            "model '{}': no feature is in all of its sources ({}). Loosen a threshold, or set combine = "
            "\"union\".",
            config.name, join_strings(sizes));
    return combined;
}
}  // namespace progsig
