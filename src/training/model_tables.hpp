#pragma once
#include "training/survival_model.hpp"

namespace progsig {
/// Returns the saved model's scores in the test cohorts in which the C-index is defined.
[[nodiscard]] ValidationScores compute_test_scores(const TrainedModel& trained, const DatasetOptions& dataset_options);

/// Adds the tables screen, models, ranking, performance, coefficients, lasso_path and lasso_tuning, and the formula.
/// Sets the expected C-index of `trained.summary`.
void tabulate_model_selection(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                              std::span<const Cohort> test_cohorts, TrainedModel& trained);
}  // namespace progsig
