#include "training/model_selection.hpp"

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace progsig {
namespace {
/// Fewer folds suffice if out-of-fold scores are used only for the cut-off and the baseline survival.
constexpr size_t cut_off_fold_count = 5;
constexpr size_t min_training_event_count = 5;

ModelComparison fit_comparison_models(const TrainingPipeline& pipeline, const std::vector<ModelSpec>& models,
                                      Indices fitted_rows) {
    ModelComparison comparison{fit_candidate_models(pipeline, models, std::move(fitted_rows))};
    const std::vector<FitResult>& fits = comparison.model_fits.full_fit.grid.fits;
    comparison.eligible_indices = find_indices(
        fits.size(), [&](size_t m) { return fits[m] && fits[m]->feature_indices.size() <= pipeline.config.max_genes; });
    return comparison;
}

void evaluate_comparison_models(const TrainingPipeline& pipeline, Role role, ModelComparison& comparison) {
    ModelFits& model_fits = comparison.model_fits;
    const Indices fitted_model_indices =
        find_indices(model_fits.models.size(), [&](size_t m) { return model_fits.full_fit.grid.fits[m].has_value(); });
    if (fitted_model_indices.empty()) return;
    if (role == Role::train)
        add_out_of_fold_scores(pipeline, make_training_folds(pipeline, pipeline.config.outer_fold_count),
                               fitted_model_indices, model_fits);
    else if (!model_fits.is_excluded_from_fit(pipeline.data.get_row_indices(Role::validate).front()))
        add_out_of_fold_scores(pipeline, make_validation_cohort_folds(pipeline.data), fitted_model_indices, model_fits);
    comparison.validation_scores = compute_validation_scores(pipeline.data, model_fits, role);
    if (!comparison.eligible_indices.empty())
        comparison.best_model_index = comparison.validation_scores.find_best_model(comparison.eligible_indices);
}

void require_fitted_model(const ModelConfig& config, const ModelComparison& comparison) {
    const std::vector<FitResult>& fits = comparison.model_fits.full_fit.grid.fits;
    if (config.saved_model_index != invalid_index && !fits[config.saved_model_index])
        throw InputError("'{}', the model to save, could not be fitted: {}.",
                         config.grid[config.saved_model_index].get_name(),
                         fits[config.saved_model_index].error().reason);
    if (config.saved_model_index != invalid_index || !comparison.eligible_indices.empty()) return;
    for (const FitResult& fit : fits)
        if (fit)
            throw InputError(
                "no model has at most {} (max_genes). Raise it, lower the screen's max, or set choose = "
                "\"pooled\".",
                format_count(config.max_genes, "feature"));
    throw InputError("no model could be fitted for '{}': {}.", config.name, fits.front().error().reason);
}
}  // namespace

ModelSelectionResult select_model(const TrainingPipeline& pipeline, bool always_cross_validate) {
    const ModelConfig& config = pipeline.config;
    const Dataset& data = pipeline.data;
    const Indices training_rows = data.get_row_indices(Role::train);
    const Indices all_rows = make_index_range(data.y.size());
    if (const size_t event_count = data.select_outcome(training_rows).event_count();
        event_count < min_training_event_count)
        throw InputError("the train cohorts have {}; a model needs at least {}. Check the event column and its coding.",
                         format_count(event_count, "event"), min_training_event_count);

    ModelSelectionResult selection;
    parallel_for(2, [&](size_t task_index) {
        if (task_index == 0 && !config.grid.empty())
            selection.grid = fit_comparison_models(
                pipeline, config.grid, config.rule == SelectionRule::best_pooled ? all_rows : training_rows);
        if (task_index == 1 && config.rule == SelectionRule::pooled)
            selection.pooled = fit_comparison_models(pipeline, {get_pooled_model_spec()}, all_rows);
    });
    ModelComparison& final_comparison = selection.pooled ? *selection.pooled : selection.grid.value();
    require_fitted_model(config, final_comparison);

    const Role role = get_evaluation_role(data);
    run_sharded_loops([&] { evaluate_comparison_models(pipeline, role, final_comparison); },
                      [&] {
                          if (selection.pooled && selection.grid && (always_cross_validate || role == Role::validate))
                              evaluate_comparison_models(pipeline, role, *selection.grid);
                      });
    if (final_comparison.validation_scores.cohorts.empty())
        throw InputError("the C-index is undefined because the train cohorts contain no comparable pairs of patients.");

    selection.saved_model_index =
        config.saved_model_index != invalid_index ? config.saved_model_index : final_comparison.best_model_index;
    if (!final_comparison.eligible_indices.empty())
        selection.expected_c_index = estimate_corrected_c_index(final_comparison.validation_scores,
                                                                final_comparison.eligible_indices, config.learn.seed);
    // The user may have chosen `save` after seeing the ranking, so its estimate is capped at the corrected estimate.
    if (const CIndexEstimate saved_estimate =
            estimate_c_index(final_comparison.validation_scores, selection.saved_model_index);
        config.saved_model_index != invalid_index && !(saved_estimate.value > selection.expected_c_index.value))
        selection.expected_c_index = saved_estimate;
    return selection;
}

ModelSelectionResult train_survival_model(const TrainingPipeline& pipeline, bool always_cross_validate) {
    const ModelConfig& config = pipeline.config;
    ModelSelectionResult selection = select_model(pipeline, always_cross_validate);
    ModelComparison& final_comparison = selection.pooled ? *selection.pooled : selection.grid.value();
    // Compute out-of-fold scores for the fitted patients that were not used for evaluation.
    TrainingPipeline unsharded_pipeline = pipeline;
    unsharded_pipeline.cache_key = pipeline.cache_key.make_unsharded();
    if (final_comparison.validation_scores.external)
        add_out_of_fold_scores(unsharded_pipeline,
                               make_training_folds(pipeline, std::min(cut_off_fold_count, config.outer_fold_count)),
                               {selection.saved_model_index}, final_comparison.model_fits);
    else if (config.rule != SelectionRule::best_validation)
        add_out_of_fold_scores(unsharded_pipeline, make_validation_cohort_folds(pipeline.data),
                               {selection.saved_model_index}, final_comparison.model_fits);
    return selection;
}
}  // namespace progsig
