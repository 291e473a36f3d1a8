#pragma once
#include <optional>

#include "training/validation_scores.hpp"

namespace progsig {
/// Candidate models, their out-of-sample performance, and the best of them.
struct ModelComparison {
    ModelFits model_fits;
    ValidationScores validation_scores;  // has no cohorts if the models were not evaluated
    Indices eligible_indices;            // models that were fitted and have at most `max_genes` features
    size_t best_model_index = invalid_index;
};

/// The model comparisons for one survival signature, and the selected model.
struct ModelSelectionResult {
    std::optional<ModelComparison> grid;
    std::optional<ModelComparison> pooled;  // under the pooled rule
    size_t saved_model_index = 0;           // into get_final_comparison().model_fits.models
    CIndexEstimate expected_c_index;

    [[nodiscard]] const ModelComparison& get_final_comparison() const { return pooled ? *pooled : grid.value(); }
    [[nodiscard]] const ModelSpec& get_saved_model() const {
        return get_final_comparison().model_fits.models[saved_model_index];
    }
    [[nodiscard]] const FittedModel& get_saved_fit() const {
        return get_final_comparison().model_fits.full_fit.grid.fits[saved_model_index].value();
    }
};

/// Fits and evaluates the models, and selects one by the configured rule.
/// Under the pooled rule the grid is only a comparator: if no validate cohort can evaluate it, it is cross-validated
/// only if `always_cross_validate`. Throws InputError if there is no model to save.
[[nodiscard]] ModelSelectionResult select_model(const TrainingPipeline& pipeline, bool always_cross_validate);
/// Calls select_model(), then computes the saved model's out-of-sample scores for all remaining rows.
[[nodiscard]] ModelSelectionResult train_survival_model(const TrainingPipeline& pipeline, bool always_cross_validate);
}  // namespace progsig
