#pragma once
#include <map>

#include "study/spec/study.hpp"

// Derives each model's candidates from the study's cohorts. Nested validation repeats this in every fold.
namespace progsig {
/// A discovery step or a model, as a unit of execution.
struct PipelineStage {
    const StudyStep* step = nullptr;
    const ModelConfig* model = nullptr;
    /// Whether it reads an outcome or a result derived from one. True for every model.
    bool depends_on_outcome = false;

    [[nodiscard]] const std::string& get_name() const { return step != nullptr ? step->name : model->name; }
};
/// Returns the steps in file order, with each model just before the first step that uses it, or else at the end.
[[nodiscard]] std::vector<PipelineStage> order_pipeline_stages(const StudySpec& study);

/// The cohorts with the clinical variables and assays added by steps and models, and the features of each stage.
struct PipelineState {
    std::vector<Cohort> cohorts;
    std::map<std::string, Names, std::less<>> features;
    bool is_refit = false;  // true in a validation refit, false in the main pass

    /// Runs a step with the validate cohorts' follow-up masked, and stores its results.
    Results run_step(const StudyStep& step, std::uint64_t seed, const CacheKey& cache_key = {});
    /// Stores a model's features, and its risk groups as a clinical variable of every cohort. Both come from a fit to
    /// the train cohorts only, so that the outcomes of validate cohorts do not leak into later steps.
    void store_risk_groups(const ModelConfig& config, const Dataset& data, const std::string& model_name);
};

/// Returns the steps and earlier models that supply a model's candidates: `config.steps`, or else the preceding steps
/// that produced features and that no other stage uses.
[[nodiscard]] Names find_candidate_sources(std::span<const PipelineStage> preceding_stages, const ModelConfig& config,
                                           const PipelineState& state);
/// Returns std::nullopt for all genes. Throws InputError if the sources have no feature in common.
[[nodiscard]] std::optional<Names> combine_candidates(const Names& sources, const ModelConfig& config,
                                                      const PipelineState& state);
}  // namespace progsig
