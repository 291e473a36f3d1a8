#include "training/model_fits.hpp"
#include "stats/summary.hpp"

#include <algorithm>

namespace progsig {
bool ModelFits::is_excluded_from_fit(size_t row) const {
    return !std::ranges::binary_search(fitted_rows, row);
}

Vector ModelFits::get_out_of_sample_scores(const Indices& row_indices, size_t model_index) const {
    Vector result;
    result.reserve(row_indices.size());
    for (const size_t row : row_indices)
        result.push_back(is_excluded_from_fit(row) ? scores(row, model_index) : out_of_fold_scores(row, model_index));
    return result;
}

ModelFits fit_candidate_models(const TrainingPipeline& pipeline, std::vector<ModelSpec> models, Indices fitted_rows) {
    const Dataset& data = pipeline.data;
    const SurvivalEstimator estimator(pipeline.config, models);
    ModelFits model_fits{std::move(models), std::move(fitted_rows)};
    const CacheKey cache_key =
        pipeline.cache_key.derive_key(format_fit_cache_key(estimator, {&model_fits.fitted_rows, 1}));
    model_fits.full_fit = cache_key.get_or_compute([&] { return estimator.fit(data, model_fits.fitted_rows, true); });
    model_fits.scores = score_fits(data, model_fits.full_fit.grid.fits);
    model_fits.out_of_fold_scores = Matrix(data.y.size(), model_fits.models.size(), missing);
    model_fits.fold_indices.assign(data.y.size(), invalid_index);
    return model_fits;
}

void add_out_of_fold_scores(const TrainingPipeline& pipeline, const std::vector<Indices>& test_folds,
                            const Indices& model_indices, ModelFits& model_fits) {
    // Rescales each refit's scores to the full fit's mean and standard deviation on their common training rows.
    const auto score_on_full_scale = [&](const FoldFits& fold) {
        const Matrix scores = score_fits(fold.data, fold.fits);
        Matrix test_scores = scores.select_rows(fold.test_rows);
        for (size_t k = 0; k < model_indices.size(); ++k) {
            const Scaling fold_scaling = compute_scaling(select_elements(scores.column(k), fold.training_rows));
            const Scaling full_scaling =
                compute_scaling(select_elements(model_fits.scores.column(model_indices[k]), fold.training_rows));
            for (double& score : test_scores.column(k))
                score = full_scaling.mean + full_scaling.sd * fold_scaling.to_z_score(score);
        }
        return test_scores;
    };
    const SurvivalEstimator estimator(pipeline.config, select_elements(model_fits.models, model_indices));
    const CrossValidationResult result =
        cross_validate(estimator, pipeline, model_fits.fitted_rows, test_folds, score_on_full_scale);
    for (size_t row = 0; row < result.fold_indices.size(); ++row) {
        if (result.fold_indices[row] == invalid_index) continue;
        model_fits.fold_indices[row] = model_fits.refit_count + result.fold_indices[row];
        for (size_t k = 0; k < model_indices.size(); ++k)
            model_fits.out_of_fold_scores(row, model_indices[k]) = result.out_of_fold_scores(row, k);
    }
    for (const FoldFailure& failure : result.failures)
        model_fits.failures.push_back({model_fits.refit_count + failure.fold_index, failure.model, failure.reason});
    model_fits.refit_count += test_folds.size();
}
}  // namespace progsig
