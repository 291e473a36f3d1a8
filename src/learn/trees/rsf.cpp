#include "learn/trees/rsf.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "learn/trees/forest.hpp"
#include "learn/trees/log_rank_rule.hpp"
#include "survival/concordance.hpp"

namespace progsig {
namespace {
/// Rounds `values` to integers from 1 to `maximum`, sorted and deduplicated.
Indices make_forest_candidates(const Vector& values, size_t maximum) {
    Indices counts;
    for (const double value : values) counts.push_back(std::clamp<size_t>(std::lround(value), 1, maximum));
    std::ranges::sort(counts);
    counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
    return counts;
}

size_t count_split_features(ForestTrees trees, size_t feature_count) {
    std::vector<bool> is_used(feature_count);
    for (const ForestTree& tree : trees)
        for (const TreeScorer::Node& node : tree.nodes)
            if (node.feature >= 0) is_used[node.feature] = true;
    return std::count(is_used.begin(), is_used.end(), true);
}

/// Grows a forest for each mtry and returns the one, truncated to the size, with minimum out-of-bag error.
/// `curve` runs over mtry if that has several values, and else over the number of trees.
std::vector<ForestTree> tune_forest(const FloatColumns& x, const CumulativeHazardScale& time_scale,
                                    const ForestLoss& loss, const LearnOptions& options, TuningCurve& curve) {
    const RsfOptions& rsf = options.rsf;
    const Indices forest_sizes =
        make_forest_candidates(rsf.tree_counts.empty() ? RsfOptions().tree_counts : rsf.tree_counts, invalid_index);
    const Indices mtry_values = make_forest_candidates(
        rsf.mtry.empty() ? Vector{std::ceil(std::sqrt(x.column_count()))} : rsf.mtry, x.column_count());
    ForestSettings settings{forest_sizes.back(), mtry_values.front(), options.seed,
                            [&] { return std::make_unique<LogRankRule>(time_scale, rsf.node_size); }};
    if (forest_sizes.size() == 1 && mtry_values.size() == 1 && !options.keep_path) return grow_forest(x, settings);

    Indices evaluated_sizes = forest_sizes;  // for a single size, the curve also has 19 smaller sizes
    if (forest_sizes.size() == 1 && mtry_values.size() == 1) {
        Vector steps;
        for (size_t step = 1; step <= 20; ++step) steps.push_back(forest_sizes.back() * step / 20.0);
        evaluated_sizes = make_forest_candidates(steps, invalid_index);
    }
    curve.parameter = mtry_values.size() == 1 ? "trees" : "mtry";
    std::vector<ForestTree> best;
    for (const size_t mtry : mtry_values) {
        settings.mtry = mtry;
        std::vector<ForestTree> trees = grow_forest(x, settings);
        const Vector errors = compute_out_of_bag_errors(trees, evaluated_sizes, x, loss);
        const size_t best_index =
            forest_sizes.size() == 1 ? evaluated_sizes.size() - 1 : std::ranges::min_element(errors) - errors.begin();
        for (size_t k = 0; k < evaluated_sizes.size(); ++k)
            if (mtry_values.size() == 1 || k == best_index)
                curve.add_point(mtry_values.size() == 1 ? evaluated_sizes[k] : mtry, errors[k], missing,
                                count_split_features({trees.data(), evaluated_sizes[k]}, x.column_count()));
        if (!best.empty() && !(errors[best_index] < curve.errors[curve.selected_index])) continue;
        curve.selected_index = mtry_values.size() == 1 ? best_index : curve.values.size() - 1;
        trees.resize(evaluated_sizes[best_index]);
        best = std::move(trees);
    }
    if (!options.keep_path) curve = {};
    return best;
}

/// Never empty: the most important feature is selected even if its importance is not positive.
Indices select_by_importance(const Vector& importance, double importance_threshold) {
    const auto [minimum, maximum] = std::ranges::minmax(importance);
    const double threshold = std::max(std::lerp(minimum, maximum, importance_threshold), 0.0);
    return find_indices(importance.size(), [&, max_importance = maximum](size_t j) {
        return importance[j] > threshold || importance[j] == max_importance;
    });
}

Indices select_by_minimal_depth(ForestTrees trees, size_t feature_count) {
    const MinimalDepths result = compute_minimal_depths(trees, feature_count);
    const double threshold = std::max(result.threshold, std::ranges::min(result.depths));
    return find_indices(feature_count, [&](size_t j) { return result.depths[j] <= threshold; });
}
}  // namespace

Fit fit_rsf(const TrainingSet& data, const LearnOptions& options) {
    if (data.y.event_count() < 2) throw FitError("a survival forest needs at least two events");
    if (data.x.column_count() == 0) throw FitError("there is no feature to split on");
    const CumulativeHazardScale time_scale(data.y);
    const FloatColumns x(data.x, time_scale.patients);
    const ConcordanceCounter counter(data.y.select_rows(time_scale.patients));
    const ForestLoss loss = [&](Values scores, Values weights) { return 1 - counter.compute_c_index(scores, weights); };

    Fit fit;
    const std::vector<ForestTree> trees = tune_forest(x, time_scale, loss, options, fit.tuning);
    if (count_split_features(trees, x.column_count()) == 0)
        throw FitError(
            "no tree could be split: a split requires a non-constant feature and {} patients in a tree (rsf_node_size)",
            2 * options.rsf.node_size);
    fit.scorer = make_forest_scorer(trees);
    fit.importance = options.scores_only ? Vector(x.column_count(), 1)
                                         : compute_permutation_importance(trees, x, loss, options.seed);
    fit.selected_indices = options.rsf.selection == RsfOptions::Selection::importance
                               ? select_by_importance(fit.importance, options.rsf.importance_threshold)
                               : select_by_minimal_depth(trees, x.column_count());
    for (double& importance : fit.importance) importance = std::max(importance, 0.0);
    return fit;
}
}  // namespace progsig
