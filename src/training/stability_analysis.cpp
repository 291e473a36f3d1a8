#include "training/stability_analysis.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "learn/folds.hpp"
#include "results/tables/training.hpp"
#include "survival/concordance.hpp"

namespace progsig {
namespace {
/// For a model that uses every candidate, this many of its most important features count as selected.
constexpr size_t top_feature_count = 20;

/// Returns the component of the saved model that selects features. Forests and boosted trees keep all their inputs.
ModelSpec get_selection_stage(const ModelSelectionResult& selection) {
    const ModelSpec& model = selection.get_saved_model();
    if (std::holds_alternative<LinearScorer>(selection.get_saved_fit().scorer)) return model;
    return {"", model.selector};
}

Indices run_feature_selection(const TrainingPipeline& pipeline, const Indices& row_indices, const ModelSpec& model) {
    if (model.learner.empty())
        return screen_features(pipeline.data.x, RiskSets(pipeline.data.y, row_indices), pipeline.config.screen)
            .selected_indices;
    const FittedModel fit =
        fit_survival_model(pipeline.config, model, pipeline.data, row_indices).value_or(FittedModel{});
    if (model != get_pooled_model_spec() || pipeline.config.max_genes != invalid_index) return fit.selected_indices;
    Indices top_features = select_elements(fit.feature_indices, argsort_descending(fit.importance));
    top_features.resize(std::min({top_features.size(), top_feature_count, (pipeline.data.features.size() + 1) / 2}));
    return top_features;
}

/// Complementary half-samples (Shah and Samworth 2013), which repeat the screen and the selection.
void tabulate_selection_frequency(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                                  size_t resample_count, Results& results) {
    if (resample_count == 0) return;
    const Indices& fitted_rows = selection.get_final_comparison().model_fits.fitted_rows;
    const Survival y = pipeline.data.select_outcome(fitted_rows);
    const ModelSpec model = get_selection_stage(selection);
    Progress progress("Resampling the selection", resample_count);
    const auto selections = parallel_map(resample_count, [&](size_t resample_index) {
        const Folds halves =
            make_folds(y, 2, Random(pipeline.config.learn.seed, "selection halves", resample_index / 2));
        Indices selected = run_feature_selection(
            pipeline, select_elements(fitted_rows, halves.get_held_out_indices(resample_index % 2)), model);
        progress.advance();
        return selected;
    });
    Vector counts(pipeline.data.features.size());
    for (const Indices& selected : selections)
        for (const size_t j : selected) ++counts[j];
    TypedTable table(schema::selection_frequency);
    for (const size_t j : argsort_descending(counts))
        if (counts[j] > 0)
            table.add_row({pipeline.data.features[j].get_name(), counts[j] / resample_count,
                           std::ranges::binary_search(selection.get_saved_fit().feature_indices, j)});
    results.add_table(schema::selection_frequency, table);
    if (model == get_pooled_model_spec() && pipeline.config.max_genes == invalid_index)
        results.add_note("trust",
                         format_text("The signature weighs every candidate, so a feature counts as selected in a "
                                     "resample if it is among the {} heaviest.",
                                     selections.front().size()));
}

void tabulate_cohort_matrix(const TrainingPipeline& pipeline, const ModelSelectionResult& selection, Results& results) {
    const Dataset& data = pipeline.data;
    if (data.partitions.size() < 2) return;
    const auto tables = parallel_map(data.partitions.size(), [&](size_t k) {
        const Dataset::Partition& source = data.partitions[k];
        const FitResult fit =
            fit_survival_model(pipeline.config, selection.get_saved_model(), data, source.row_indices);
        const Matrix scores = score_fits(data, {&fit, 1});
        TypedTable table(schema::cohort_matrix);
        for (const Dataset::Partition& target : data.partitions) {
            // Candidates derived from the train cohorts' outcomes would bias any model's C-index there upward.
            const bool is_independent = &target != &source && !(pipeline.rediscover && target.role == Role::train);
            table.add_row({source.name, target.name,
                           is_independent && fit
                               ? ConcordanceCounter(data.select_outcome(target.row_indices))
                                     .compute_c_index(select_elements(scores.column(0), target.row_indices))
                               : missing});
        }
        return table;
    });
    for (const Table& table : tables) results.add_table(schema::cohort_matrix, table);
}
}  // namespace

void run_stability_analysis(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                            size_t resample_count, Results& results) {
    tabulate_selection_frequency(pipeline, selection, resample_count, results);
    tabulate_cohort_matrix(pipeline, selection, results);
}
}  // namespace progsig
