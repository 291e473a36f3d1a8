#pragma once
#include "core/random.hpp"
#include "learn/scorer.hpp"
#include "learn/trees/binned_feature.hpp"
#include "learn/trees/tree_options.hpp"

namespace progsig {
struct BoostedTrees {
    TreeScorer scorer;
    std::vector<float> gains;  // one per node: the decrease in the residual sum of squares
};

/// Trees that fit the same residuals, each on its own random bag. They share the lanes of a vector.
struct BoostingRound {
    static constexpr size_t max_tree_count = 16;

    std::span<const BinnedFeature> features;
    const GbmOptions& options;
    size_t tree_count = 0;
    size_t grid_index = 0;
    // One per row. The residual is event - expected.
    std::span<const std::uint8_t> training;  // 0 for a row that is scored but never enters a bag
    std::span<const std::uint8_t> event;
    std::span<const float> expected;
};

/// Grows least-squares trees, best split first, and adds to `scores` each leaf's Newton step, rate (O - E) / E, where
/// O and E are the events observed and expected in the bag. The trees are appended to `output_trees` unless it is null.
void grow_boosting_round(const BoostingRound& round, Random& random, std::span<float> scores,
                         BoostedTrees* output_trees);
}  // namespace progsig
