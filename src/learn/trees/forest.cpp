#include "learn/trees/forest.hpp"

#include <algorithm>
#include <array>

#include "core/parallel.hpp"

namespace progsig {
namespace {
constexpr double in_bag_fraction = 0.632;
constexpr size_t trees_per_task = 10;
constexpr size_t trees_per_importance_block = 50;

/// A row's position in a tree traversal, with `permuted_value` substituted for its value of `permuted_feature`.
struct RowCursor {
    std::uint32_t row = 0;
    std::uint32_t node = 0;
    std::int32_t permuted_feature = -1;
    float permuted_value = 0;
};

/// Advances all cursors one level at a time; a single traversal would stall on each load and mispredict its last step.
/// Calls visit(cursor index, split, side taken) at each step.
template <class Visitor>
void traverse_to_leaves(const TreeNodes& nodes, const FloatColumns& x, std::span<RowCursor> cursors, Visitor visit) {
    if (nodes[0].feature < 0) return;
    std::vector<std::uint32_t> active(cursors.size());
    size_t active_count = 0;
    for (size_t k = 0; k < cursors.size(); ++k) {
        active[active_count] = static_cast<std::uint32_t>(k);
        active_count += nodes[cursors[k].node].feature >= 0 ? 1 : 0;
    }
    while (active_count > 0) {
        size_t remaining_count = 0;
        for (size_t k = 0; k < active_count; ++k) {
            RowCursor& cursor = cursors[active[remaining_count] = active[k]];
            const TreeScorer::Node node = nodes[cursor.node];
            const std::array values = {x.column(node.feature)[cursor.row], cursor.permuted_value};
            const std::uint32_t side = values[node.feature == cursor.permuted_feature ? 1 : 0] > node.value ? 1 : 0;
            visit(&cursor - cursors.data(), cursor.node, side);
            cursor.node = node.left + side;
            remaining_count += nodes[cursor.node].feature >= 0 ? 1 : 0;
        }
        active_count = remaining_count;
    }
}

void traverse_to_leaves(const TreeNodes& nodes, const FloatColumns& x, std::span<RowCursor> cursors) {
    traverse_to_leaves(nodes, x, cursors, [](size_t, size_t, size_t) {});
}

std::vector<RowCursor> make_out_of_bag_cursors(const ForestTree& tree) {
    std::vector<RowCursor> cursors(tree.out_of_bag.size());
    for (size_t k = 0; k < cursors.size(); ++k) cursors[k].row = tree.out_of_bag[k];
    return cursors;
}

/// For each split, the interval (low, high] of its feature that its ancestor splits admit.
std::vector<std::array<float, 2>> compute_split_ranges(const TreeNodes& nodes) {
    constexpr float unbounded = std::numeric_limits<float>::infinity();
    std::vector<std::array<float, 2>> ranges(nodes.size(), {-unbounded, unbounded});
    Indices parent(nodes.size());
    for (size_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].feature < 0) continue;
        parent[nodes[node].left] = parent[nodes[node].left + 1] = node;
        for (size_t child = node; child > 0; child = parent[child]) {
            const TreeScorer::Node& ancestor = nodes[parent[child]];
            if (ancestor.feature != nodes[node].feature) continue;
            ranges[node] = ranges[parent[child]];
            ranges[node][child == ancestor.left ? 1 : 0] = ancestor.value;
            break;
        }
    }
    return ranges;
}

/// Each row's sum of leaf values over the trees for which it is out of bag.
struct OutOfBagSums {
    Vector sums;
    Vector tree_counts;

    explicit OutOfBagSums(size_t row_count) : sums(row_count), tree_counts(row_count) {}
    void add_leaf_value(size_t row, float leaf) {
        sums[row] += leaf;
        ++tree_counts[row];
    }
    /// The loss once `shifts` (one per row, or none) are added to the sums.
    [[nodiscard]] double compute_error(const ForestLoss& loss, std::span<const float> shifts = {}) const {
        Vector means(sums.size());
        Vector weights(sums.size());
        for (size_t row = 0; row < sums.size(); ++row) {
            means[row] = (sums[row] + (shifts.empty() ? 0 : shifts[row])) / std::max(tree_counts[row], 1.0);
            weights[row] = std::min(tree_counts[row], 1.0);
        }
        return loss(means, weights);
    }
};

/// A permutation changes a row's path only from the first split that sends the permuted value to the other child, so
/// the row is traversed again only from there.
Vector compute_block_importance(ForestTrees trees, const FloatColumns& x, const ForestLoss& loss, Random random) {
    OutOfBagSums baseline(x.row_count());
    std::vector<std::vector<float>> shifts(x.column_count());  // empty until a tree splits on the feature
    std::vector<float> leaf_values(x.row_count());
    std::vector<RowCursor> rerouted(1);
    for (const ForestTree& tree : trees) {
        const TreeNodes& nodes = tree.nodes;
        for (const TreeScorer::Node& node : nodes)
            if (node.feature >= 0) shifts[node.feature].resize(x.row_count());
        std::vector<std::uint32_t> permuted_rows = tree.out_of_bag;
        random.shuffle(permuted_rows);
        const auto ranges = compute_split_ranges(nodes);
        std::vector<RowCursor> cursors = make_out_of_bag_cursors(tree);
        size_t rerouted_count = 0;
        traverse_to_leaves(nodes, x, cursors, [&](size_t k, size_t split, std::uint32_t side) {
            const TreeScorer::Node node = nodes[split];
            const float permuted_value = x.column(node.feature)[permuted_rows[k]];
            rerouted[rerouted_count] = {cursors[k].row, node.left + 1 - side, node.feature, permuted_value};
            rerouted_count += (permuted_value > ranges[split][0] ? 1U : 0U) &
                              (permuted_value <= ranges[split][1] ? 1U : 0U) &
                              ((permuted_value > node.value ? 1U : 0U) ^ side);
            if (rerouted_count == rerouted.size()) rerouted.resize(2 * rerouted_count);
        });
        for (const RowCursor& cursor : cursors)
            baseline.add_leaf_value(cursor.row, leaf_values[cursor.row] = nodes[cursor.node].value);
        traverse_to_leaves(nodes, x, {rerouted.data(), rerouted_count});
        for (const RowCursor& cursor : std::span(rerouted.data(), rerouted_count))
            shifts[cursor.permuted_feature][cursor.row] += nodes[cursor.node].value - leaf_values[cursor.row];
    }
    Vector error_increases(x.column_count());
    const double error = baseline.compute_error(loss);
    if (!std::isnan(error))
        for (size_t j = 0; j < x.column_count(); ++j)
            if (!shifts[j].empty()) error_increases[j] = baseline.compute_error(loss, shifts[j]) - error;
    return error_increases;
}
}  // namespace

std::vector<ForestTree> grow_forest(const FloatColumns& x, const ForestSettings& settings) {
    std::vector<ForestTree> trees(settings.tree_count);
    const auto bag_size = static_cast<size_t>(std::lround(in_bag_fraction * x.row_count()));
    parallel_for_blocks(trees.size(), trees_per_task, [&](size_t begin, size_t end) {
        const std::unique_ptr<SplitRule> rule = settings.make_rule();
        for (size_t t = begin; t < end; ++t) {
            Random random(settings.seed, "forest", t);
            // Selection sampling (Knuth's algorithm S) leaves both lists ascending.
            std::vector<std::uint32_t> in_bag(bag_size + 1);
            std::vector<std::uint32_t> out_of_bag(x.row_count() - bag_size + 1);
            for (size_t row = 0, in_bag_count = 0; row < x.row_count(); ++row) {
                in_bag[in_bag_count] = out_of_bag[row - in_bag_count] = static_cast<std::uint32_t>(row);
                in_bag_count += random.draw_index(x.row_count() - row) < bag_size - in_bag_count ? 1 : 0;
            }
            in_bag.pop_back();
            out_of_bag.pop_back();
            trees[t] = {grow_tree(x, std::move(in_bag), *rule, settings.mtry, random), std::move(out_of_bag)};
        }
    });
    return trees;
}

TreeScorer make_forest_scorer(ForestTrees trees) {
    TreeScorer scorer;
    size_t node_count = 0;
    for (const ForestTree& tree : trees) node_count += tree.nodes.size();
    scorer.nodes.reserve(node_count);
    for (const ForestTree& tree : trees) scorer.add_tree(tree.nodes);
    for (TreeScorer::Node& node : scorer.nodes)
        if (node.feature < 0) node.value /= static_cast<float>(trees.size());
    return scorer;
}

Vector compute_out_of_bag_errors(ForestTrees trees, const Indices& forest_sizes, const FloatColumns& x,
                                 const ForestLoss& loss) {
    OutOfBagSums sums(x.row_count());
    Vector errors;
    for (size_t t = 0; errors.size() < forest_sizes.size(); ++t) {
        std::vector<RowCursor> cursors = make_out_of_bag_cursors(trees[t]);
        traverse_to_leaves(trees[t].nodes, x, cursors);
        for (const RowCursor& cursor : cursors) sums.add_leaf_value(cursor.row, trees[t].nodes[cursor.node].value);
        if (t + 1 == forest_sizes[errors.size()]) errors.push_back(sums.compute_error(loss));
    }
    return errors;
}

Vector compute_permutation_importance(ForestTrees trees, const FloatColumns& x, const ForestLoss& loss,
                                      std::uint64_t seed) {
    const size_t block_count = std::max<size_t>(trees.size() / trees_per_importance_block, 1);
    const auto error_increases = parallel_map(block_count, [&](size_t block) {
        const size_t begin = block * trees.size() / block_count;
        const size_t end = (block + 1) * trees.size() / block_count;
        return compute_block_importance(trees.subspan(begin, end - begin), x, loss,
                                        Random(seed, "forest importance", block));
    });
    Vector importance(x.column_count());
    for (const Vector& increase : error_increases)
        for (size_t j = 0; j < increase.size(); ++j) importance[j] += increase[j] / block_count;
    return importance;
}

MinimalDepths compute_minimal_depths(ForestTrees trees, size_t feature_count) {
    MinimalDepths result{Vector(feature_count)};
    Indices last_tree(feature_count, invalid_index);
    double height_sum = 0;
    for (size_t t = 0; t < trees.size(); ++t) {
        const TreeNodes& nodes = trees[t].nodes;  // level by level
        Indices depth(nodes.size());
        for (size_t node = 0; node < nodes.size(); ++node)
            if (nodes[node].feature >= 0) depth[nodes[node].left] = depth[nodes[node].left + 1] = depth[node] + 1;
        const size_t height = depth.back();
        height_sum += height;
        Vector split_counts(height);
        for (size_t node = 0; node < nodes.size(); ++node) {
            if (nodes[node].feature < 0) continue;
            ++split_counts[depth[node]];
            if (std::exchange(last_tree[nodes[node].feature], t) != t)
                result.depths[nodes[node].feature] -= height - depth[node];
        }
        // E(D) is the sum over d of P(D > d), and D > d if no split down to depth d uses the feature.
        double cumulative_split_count = 0;
        for (const double level_split_count : split_counts)
            result.threshold += std::pow(1 - 1.0 / feature_count, cumulative_split_count += level_split_count);
    }
    for (double& depth : result.depths) depth = (depth + height_sum) / trees.size();
    result.threshold /= trees.size();
    return result;
}
}  // namespace progsig
