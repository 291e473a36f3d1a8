#pragma once
#include <functional>
#include <memory>

#include "learn/trees/tree_builder.hpp"

// Code shared by survival and classification forests (Breiman 2001).
namespace progsig {
struct ForestTree {
    TreeNodes nodes;
    std::vector<std::uint32_t> out_of_bag;
};
using ForestTrees = std::span<const ForestTree>;

struct ForestSettings {
    size_t tree_count = 0;
    size_t mtry = 0;
    std::uint64_t seed = 1;
    std::function<std::unique_ptr<SplitRule>()> make_rule;
};

/// Each tree is grown on 63.2% of the rows, drawn without replacement.
[[nodiscard]] std::vector<ForestTree> grow_forest(const FloatColumns& x, const ForestSettings& settings);

/// The mean of the trees.
[[nodiscard]] TreeScorer make_forest_scorer(ForestTrees trees);

/// The error of the scores whose weight is 1 rather than 0; `missing` if it is undefined.
using ForestLoss = std::function<double(Values scores, Values weights)>;

/// The loss of each row's out-of-bag mean over the first forest_sizes[0], forest_sizes[1], ... trees (ascending).
[[nodiscard]] Vector compute_out_of_bag_errors(ForestTrees trees, const Indices& forest_sizes, const FloatColumns& x,
                                               const ForestLoss& loss);

/// The increase in out-of-bag error when a feature is permuted among each tree's out-of-bag rows, averaged over blocks
/// of trees. It is 0 for a feature that no tree uses, and may be negative.
[[nodiscard]] Vector compute_permutation_importance(ForestTrees trees, const FloatColumns& x, const ForestLoss& loss,
                                                    std::uint64_t seed);

struct MinimalDepths {
    Vector depths;         // per feature: the mean depth of its first split, or the tree's height if it is unused
    double threshold = 0;  // the expected depth of a randomly selected feature (Ishwaran et al. 2010)
};
[[nodiscard]] MinimalDepths compute_minimal_depths(ForestTrees trees, size_t feature_count);
}  // namespace progsig
