#pragma once
#include "training/model_selection.hpp"

namespace progsig {
/// Adds the Methods paragraphs on model training and evaluation. Warns if there are too few events per candidate.
void describe_training(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                       const PerformanceEstimate& expected_c_index, Results& results);
}  // namespace progsig
