#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "learn/trees/tree_scores.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/trees/tree_scores_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// Scores a block of rows. A small tree is evaluated in full, bottom-up, for all rows at once and branch-free; in a
/// large tree, where a row visits few of the nodes, the rows are traversed top-down in lockstep.
class BlockScorer {
public:
    static constexpr size_t max_row_count = 384;

    BlockScorer(const TreeScorer& scorer, const Matrix& x, size_t begin, size_t end)
        : nodes_(scorer.nodes),
          row_count_(end - begin),
          columns_(x.column_count()),
          results_(max_slot_count + 1),
          trees_are_small_(scorer.nodes.size() <= small_tree_node_limit * scorer.roots.size()) {
        for (size_t j = 0; j < x.column_count(); ++j)
            std::copy_n(&x.column(j)[begin], row_count_, columns_[j].values.begin());
    }

    void add_tree(std::uint32_t root, double* HWY_RESTRICT scores) {
        remaining_split_count_ = small_tree_node_limit;
        if (!trees_are_small_ || nodes_[root].feature < 0 || !evaluate_subtree(nodes_[root], 0)) traverse_tree(root);
        const float* HWY_RESTRICT leaves = results_[0].values.data();
        for (size_t i = 0; i < row_count_; ++i) scores[i] += leaves[i];
    }

private:
    static constexpr size_t small_tree_node_limit = 600;  // nodes
    static constexpr size_t max_slot_count = 32;
    // One cache line of padding maps the blocks to different cache sets.
    struct alignas(64) Block {
        std::array<float, max_row_count + 16> values{};
    };

    /// Writes the values of the subtree to results_[slot]. Returns false if the subtree is too large.
    bool evaluate_subtree(const TreeScorer::Node& split, size_t slot) {
        if (slot == max_slot_count || remaining_split_count_-- == 0) return false;
        const TreeScorer::Node& left = nodes_[split.left];
        const TreeScorer::Node& right = nodes_[split.left + 1];
        if (left.feature < 0 && right.feature < 0) return select_child_values<false, false>(split, slot);
        if (left.feature < 0) return evaluate_subtree(right, slot) && select_child_values<false, true>(split, slot);
        if (right.feature < 0) return evaluate_subtree(left, slot) && select_child_values<true, false>(split, slot);
        return evaluate_subtree(left, slot) && evaluate_subtree(right, slot + 1) &&
               select_child_values<true, true>(split, slot);
    }

    template <bool LeftSplits, bool RightSplits>
    bool select_child_values(const TreeScorer::Node& split, size_t slot) {
        const hn::CappedTag<float, 16> d;
        const auto threshold = hn::Set(d, split.value);
        const auto left_leaf = hn::Set(d, nodes_[split.left].value);
        const auto right_leaf = hn::Set(d, nodes_[split.left + 1].value);
        const float* column = columns_[split.feature].values.data();
        float* result = results_[slot].values.data();
        const float* right = results_[LeftSplits ? slot + 1 : slot].values.data();
        for (size_t i = 0, row_count = row_count_; i < row_count; i += hn::Lanes(d))
            hn::Store(hn::IfThenElse(hn::Gt(hn::Load(d, column + i), threshold),
                                     RightSplits ? hn::Load(d, right + i) : right_leaf,
                                     LeftSplits ? hn::Load(d, result + i) : left_leaf),
                      d, result + i);
        return true;
    }

    void traverse_tree(std::uint32_t root) {
        std::array<std::uint32_t, max_row_count> node_indices{};
        std::array<std::uint32_t, max_row_count> active{};
        for (size_t i = 0; i < row_count_; ++i) {
            node_indices[i] = root;
            active[i] = static_cast<std::uint32_t>(i);
        }
        for (size_t active_count = nodes_[root].feature >= 0 ? row_count_ : 0; active_count > 0;) {
            size_t remaining_count = 0;
            for (size_t k = 0; k < active_count; ++k) {
                const std::uint32_t i = active[remaining_count] = active[k];
                const TreeScorer::Node& node = nodes_[node_indices[i]];
                node_indices[i] = node.left + (columns_[node.feature].values[i] > node.value ? 1 : 0);
                remaining_count += nodes_[node_indices[i]].feature >= 0 ? 1 : 0;
            }
            active_count = remaining_count;
        }
        for (size_t i = 0; i < row_count_; ++i) results_[0].values[i] = nodes_[node_indices[i]].value;
    }

    std::span<const TreeScorer::Node> nodes_;
    size_t row_count_;
    std::vector<Block> columns_;
    std::vector<Block> results_;
    bool trees_are_small_;
    size_t remaining_split_count_ = 0;
};

void score_block(const TreeScorer& scorer, const Matrix& x, size_t begin, size_t end, double* scores) {
    BlockScorer block(scorer, x, begin, end);
    for (const std::uint32_t root : scorer.roots) block.add_tree(root, scores + begin);
}
}  // namespace
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(score_block);

Vector compute_tree_scores(const TreeScorer& scorer, const Matrix& x) {
    Vector scores(x.row_count());
    parallel_for_blocks(x.row_count(), HWY_NAMESPACE::BlockScorer::max_row_count, [&](size_t begin, size_t end) {
        HWY_DYNAMIC_DISPATCH(score_block)(scorer, x, begin, end, scores.data());
    });
    return scores;
}
}  // namespace progsig
#endif
