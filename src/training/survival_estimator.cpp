#include "training/survival_estimator.hpp"

#include <ranges>

#include "learn/shrinkage.hpp"

namespace progsig {
namespace {
FitResult fit_pooled_model(const ModelConfig& config, const Dataset& data, const Indices& row_indices) {
    const Learner learner{
        get_pooled_model_spec().learner,
        [&](const TrainingSet& set, const LearnOptions&) { return fit_shrinkage(set, config.max_genes); }, true};
    const Indices all_columns = make_index_range(data.features.size());
    return fit_learner(learner, data.make_training_set(row_indices, all_columns), all_columns, config.learn);
}
}  // namespace

const ModelSpec& get_pooled_model_spec() {
    static const ModelSpec model{"", "pooled"};
    return model;
}

Names SurvivalEstimator::get_model_names() const {
    return models_ | std::views::transform(&ModelSpec::get_name) | std::ranges::to<Names>();
}

GridFitResult SurvivalEstimator::fit(const Dataset& data, const Indices& row_indices, bool keep_path) const {
    if (models_.size() == 1 && models_.front() == get_pooled_model_spec())
        return {.grid = {{fit_pooled_model(config_, data, row_indices)}}};
    GridFitResult result{screen_features(data.x, RiskSets(data.y, row_indices), config_.screen)};
    const Indices& selected_indices = result.screen.selected_indices;
    if (selected_indices.empty()) {
        result.grid.fits.assign(models_.size(),
                                std::unexpected(FitFailure{describe_empty_screen(result.screen, config_.screen)}));
        return result;
    }
    LearnOptions options = config_.learn;
    options.keep_path = keep_path;
    result.grid = fit_grid(data.make_training_set(row_indices, selected_indices), models_, options);
    for (FitResult& fit : result.grid.fits) {
        if (!fit) continue;
        fit->feature_indices = select_elements(selected_indices, fit->feature_indices);
        fit->selected_indices = select_elements(selected_indices, fit->selected_indices);
    }
    return result;
}

FitResult fit_survival_model(const ModelConfig& config, const ModelSpec& model, const Dataset& data,
                             const Indices& row_indices) {
    return std::move(SurvivalEstimator(config, {model}).fit(data, row_indices, false).grid.fits.front());
}
}  // namespace progsig
