#include "training/estimator.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace progsig {
namespace {
/// Selectors that choose the same features produce identical trees, which are expensive to evaluate.
size_t find_first_identical_tree_model(std::span<const FitResult> fits, size_t model_index) {
    const auto get_trees = [&](size_t m) { return fits[m] ? std::get_if<TreeScorer>(&fits[m]->scorer) : nullptr; };
    const TreeScorer* trees = get_trees(model_index);
    for (size_t m = 0; m < model_index && trees != nullptr; ++m)
        if (const TreeScorer* other = get_trees(m); other != nullptr &&
                                                    fits[m]->feature_indices == fits[model_index]->feature_indices &&
                                                    other->nodes == trees->nodes)
            return m;
    return model_index;
}
}  // namespace

Matrix score_fits(const Dataset& data, std::span<const FitResult> fits) {
    Matrix scores(data.y.size(), fits.size());
    const Indices first_identical =
        parallel_map(fits.size(), [&](size_t m) { return find_first_identical_tree_model(fits, m); });
    parallel_for(fits.size(), [&](size_t m) {
        if (!fits[m] || first_identical[m] != m) return;
        const Vector column = compute_scores(fits[m]->scorer, data.x.select_columns(fits[m]->feature_indices));
        for (size_t duplicate = m; duplicate < fits.size(); ++duplicate)
            if (first_identical[duplicate] == m) std::ranges::copy(column, scores.column(duplicate).begin());
    });
    return scores;
}
}  // namespace progsig
