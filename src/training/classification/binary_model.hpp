#pragma once
#include "training/survival_model.hpp"

namespace progsig {
/// Fits the configured classifiers to the train cohorts, evaluates them by cross-validation and in the validate
/// cohorts, saves the one with the best AUC, and applies it to `test_cohorts`. The dataset's events are the cases;
/// `cohorts` are its source cohorts. Throws InputError if there are too few cases or controls, or if every fit fails.
[[nodiscard]] TrainedModel train_classifier(const TrainingPipeline& pipeline, std::span<const Cohort> cohorts,
                                            std::span<const Cohort> test_cohorts);
}  // namespace progsig
