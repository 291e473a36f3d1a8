#pragma once
#include <expected>

#include "learn/learner.hpp"

namespace progsig {
/// A learner, fitted to all features or to those that another learner selects.
struct ModelSpec {
    std::string selector;  // empty for none
    std::string learner;

    [[nodiscard]] std::string get_name() const { return selector.empty() ? learner : selector + "+" + learner; }
    bool operator==(const ModelSpec&) const = default;
};

/// Whether `name` denotes a whole grid ("irls-101", "mime-117") rather than a model.
[[nodiscard]] bool is_grid_name(std::string_view name);
/// Returns the models of the named grids and the named models ("lasso+stepcox-both"), deduplicated. Throws InputError.
[[nodiscard]] std::vector<ModelSpec> expand_model_names(const Names& names);

/// One fitted model. The score excludes clinical covariates, so that it requires only expression.
struct FittedModel {
    Indices feature_indices;  // ascending, counted from the first feature after the covariates; the scorer's columns
    Scorer scorer;
    Vector importance;
    Indices selected_indices;  // the subset of `feature_indices` that the learner selects when used as a selector
};
struct FitFailure {
    std::string reason;
};
using FitResult = std::expected<FittedModel, FitFailure>;

/// Fits one learner to `feature_indices`, and retains those that its score uses. A FitError becomes a FitFailure.
[[nodiscard]] FitResult fit_learner(const Learner& learner, const TrainingSet& data, const Indices& feature_indices,
                                    const LearnOptions& options, Fit* details = nullptr);

struct Grid {
    std::vector<FitResult> fits;  // one per ModelSpec
    Fit lasso;                    // of the lasso on all features, if the grid has it: for its tuning curve and path
};

/// Each learner is fitted once to each distinct set of features, however many models require it.
/// Without `keep_path`, a learner that follows a selector is fitted for its scores only.
[[nodiscard]] Grid fit_grid(const TrainingSet& data, const std::vector<ModelSpec>& models, const LearnOptions& options);
}  // namespace progsig
