#include "training/classifier_estimator.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "stats/distributions.hpp"

namespace progsig {
namespace {
/// Returns, in ascending order, those of the first `candidate_count` columns that pass the score test of univariate
/// logistic regression, z = r sqrt(n).
Indices screen_binary_features(const Matrix& x, size_t candidate_count, const Indices& row_indices, Values is_case,
                               const ScreenOptions& screen) {
    Vector z(candidate_count);
    for (size_t j = 0; j < z.size(); ++j) {
        const double r = compute_pearson_correlation(select_elements(x.column(j), row_indices), is_case);
        z[j] = std::isnan(r) ? -1 : std::abs(r) * std::sqrt(row_indices.size());
    }
    Indices selected_indices = argsort_descending(z);
    selected_indices.resize(std::min(selected_indices.size(), screen.max_count));
    std::erase_if(selected_indices, [&](size_t j) {
        return z[j] < 0 || (screen.p_threshold < 1 && compute_normal_two_sided_p(z[j]) >= screen.p_threshold);
    });
    std::ranges::sort(selected_indices);
    return selected_indices;
}

/// Renumbers the scorer's columns to index `fit.selected_indices`.
void drop_unused_columns(Fit& fit) {
    if (auto* linear = std::get_if<LinearScorer>(&fit.scorer))
        linear->coefficients = select_elements(linear->coefficients, fit.selected_indices);
    if (auto* trees = std::get_if<TreeScorer>(&fit.scorer))
        for (TreeScorer::Node& node : trees->nodes)
            if (node.feature >= 0)
                node.feature = static_cast<std::int32_t>(
                    std::ranges::lower_bound(fit.selected_indices, static_cast<size_t>(node.feature)) -
                    fit.selected_indices.begin());
}
}  // namespace

GridFitResult ClassifierEstimator::fit(const Dataset& data, const Indices& row_indices, bool keep_path) const {
    LabelledSet set;
    set.is_case.assign_range(select_elements(data.y.event, row_indices));
    const size_t candidate_count = data.features.size() - clinical_feature_count_;
    Indices column_indices = screen_binary_features(data.x, candidate_count, row_indices, set.is_case, config_.screen);
    for (size_t j = candidate_count; j < data.features.size(); ++j) column_indices.push_back(j);
    GridFitResult result;
    if (column_indices.empty()) {
        const FitFailure failure{
            format_text("the screen's p = {} left none of {} candidates", config_.screen.p_threshold, candidate_count)};
        result.grid.fits.assign(classifiers_.size(), std::unexpected(failure));
        return result;
    }
    set.x = data.select_values(row_indices, column_indices);
    LearnOptions learn = config_.learn;
    learn.keep_path = keep_path;
    Progress progress("Fitting classifiers", classifiers_.size());
    result.grid.fits = parallel_map(classifiers_.size(), [&](size_t c) -> FitResult {
        Fit fit;
        try {
            fit = find_by_name(get_classifiers(), classifiers_[c])->fit(set, config_.classify.settings, learn);
        } catch (const FitError& error) {
            return std::unexpected(FitFailure{error.what()});
        }
        progress.advance();
        drop_unused_columns(fit);
        if (classifiers_[c] == "lasso") result.grid.lasso = fit;
        const Indices feature_indices = select_elements(column_indices, fit.selected_indices);
        return FittedModel{feature_indices, std::move(fit.scorer), {}, feature_indices};
    });
    return result;
}
}  // namespace progsig
