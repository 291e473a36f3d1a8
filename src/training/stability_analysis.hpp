#pragma once
#include "training/model_selection.hpp"

// The stability of a model under resampling of patients and cohorts.
namespace progsig {
/// Adds the tables selection_frequency and cohort_matrix.
void run_stability_analysis(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                            size_t resample_count, Results& results);
}  // namespace progsig
