#pragma once
#include "config/settings.hpp"
#include "learn/grid.hpp"
#include "scoring/risk_groups.hpp"
#include "training/classification/options.hpp"
#include "training/dataset.hpp"
#include "training/screen.hpp"

namespace progsig {
/// How the saved model is selected.
enum class SelectionRule {
    pooled,           // one shrinkage model on all candidates, fitted to the train and validate cohorts together
    best_validation,  // fit the grid to the train cohorts; select by mean C-index in the validate cohorts
    best_pooled       // fit the grid to both; select by C-index in held-out cohorts
};
[[nodiscard]] const Names& get_selection_rule_names();

/// The settings of a [model] table.
struct ModelConfig {
    enum class CombineMode { intersection, set_union };

    std::string name = "signature";
    DatasetOptions data;
    Names steps;  // sources of the candidates; empty for every step that no other step reads
    CombineMode combine = CombineMode::intersection;
    Names genes;  // if not empty, restricts the candidates
    ScreenOptions screen;

    Names grid_names = {"irls-101"};
    std::vector<ModelSpec> grid;
    SelectionRule rule = SelectionRule::pooled;
    size_t saved_model_index = invalid_index;  // index in `grid` of a model to save regardless of its rank
    size_t max_genes = invalid_index;
    LearnOptions learn;
    size_t outer_fold_count = 10;
    ClassifyOptions classify;

    CutOffRule cut_rule = CutOffRule::log_rank;
    double cut_years = 3;
};

/// `screen` is the study's [screen] table, which the model's `screen` table can override.
[[nodiscard]] ModelConfig read_model_config(Settings& settings, const ScreenOptions& screen, std::uint64_t seed);
}  // namespace progsig
