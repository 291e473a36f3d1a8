#pragma once
#include "training/cross_validation.hpp"
#include "training/survival_estimator.hpp"

namespace progsig {
/// Survival models fitted to all of `fitted_rows`, with the out-of-fold scores computed so far.
struct ModelFits {
    std::vector<ModelSpec> models;
    Indices fitted_rows;  // ascending
    GridFitResult full_fit;
    Matrix scores;              // rows x models, from the fits to all of `fitted_rows`
    Matrix out_of_fold_scores;  // rows x models, on the scale of `scores`; NaN until cross-validated
    Indices fold_indices;       // per row: the index of the refit that excluded it
    size_t refit_count = 0;
    std::vector<FoldFailure> failures;

    /// Whether `row` is not in `fitted_rows`, so that no fit used its outcome.
    [[nodiscard]] bool is_excluded_from_fit(size_t row) const;
    /// Returns the scores of `model_index` for `row_indices`: out-of-fold for fitted rows, from the full fit otherwise.
    [[nodiscard]] Vector get_out_of_sample_scores(const Indices& row_indices, size_t model_index) const;
};
[[nodiscard]] ModelFits fit_candidate_models(const TrainingPipeline& pipeline, std::vector<ModelSpec> models,
                                             Indices fitted_rows);

/// Cross-validates `model_indices` on `test_folds`. A failed refit gives its test fold a constant score, and therefore
/// a C-index of 0.5.
void add_out_of_fold_scores(const TrainingPipeline& pipeline, const std::vector<Indices>& test_folds,
                            const Indices& model_indices, ModelFits& model_fits);
}  // namespace progsig
