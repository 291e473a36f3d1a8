#pragma once
#include "core/random.hpp"
#include "learn/scorer.hpp"

namespace progsig {
using TreeNodes = std::vector<TreeScorer::Node>;  // the root first
using TreeRows = std::span<const std::uint32_t>;

/// The feature matrix for tree growing: single precision, column-major.
class FloatColumns {
public:
    /// Row i is row `rows[i]` of x.
    FloatColumns(const Matrix& x, const Indices& rows);
    [[nodiscard]] size_t row_count() const { return row_count_; }
    [[nodiscard]] size_t column_count() const { return column_count_; }
    [[nodiscard]] const float* column(size_t j) const { return values_.data() + j * row_count_; }

private:
    size_t row_count_;
    size_t column_count_;
    std::vector<float> values_;
};

/// The split criterion and leaf value of one type of tree. An object serves one tree at a time. Rows are ascending.
class SplitRule {
public:
    struct Cut {
        float gain = 0;            // 0: no useful cut
        float max_left_value = 0;  // the largest value that goes left
    };
    virtual ~SplitRule() = default;
    /// Prepares the split search for a node. Returns false if the node must be a leaf.
    virtual bool begin_node(TreeRows rows) = 0;
    /// The best cut of the current node by one feature, whose `values` (one per row) are not all equal.
    virtual Cut find_best_cut(std::span<const float> values, Random& random) = 0;
    [[nodiscard]] virtual double compute_leaf_value(TreeRows rows) const = 0;
};

/// Recursive partitioning of `rows` (ascending, repeats allowed). Each node takes the best cut among `mtry` features,
/// drawn at random from those that vary in it.
[[nodiscard]] TreeNodes grow_tree(const FloatColumns& x, std::vector<std::uint32_t> rows, SplitRule& rule, size_t mtry,
                                  Random& random);
}  // namespace progsig
