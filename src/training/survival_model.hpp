#pragma once
#include "scoring/scored_cohort.hpp"
#include "training/model_selection.hpp"

namespace progsig {
/// The output of training, used by later stages.
struct TrainedModel {
    Signature signature;
    /// Every cohort that can be scored. Scores of patients used in fitting are out-of-fold.
    std::vector<ScoredCohort> cohorts;
    Results results;
    StudySummary summary;
};

/// Returns the signature of `fit` without cut-off, baseline or references.
[[nodiscard]] Signature make_base_signature(const TrainingPipeline& pipeline, const ModelSpec& model,
                                            const FittedModel& fit);

/// Builds the selected model's signature, scores every cohort and adds the tables. `cohorts` are those of the dataset.
[[nodiscard]] TrainedModel finalise_model(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                                          std::span<const Cohort> cohorts, std::span<const Cohort> test_cohorts);

/// Returns the cut-off under `config.cut_rule`, or the median if that rule finds none.
[[nodiscard]] CutOff compute_configured_cut_off(const ModelConfig& config, Values scores, const Survival& y);
}  // namespace progsig
