#include "learn/trees/tree_builder.hpp"

#include <algorithm>

#include "learn/trees/threshold.hpp"

namespace progsig {
namespace {
class TreeBuilder {
public:
    TreeBuilder(const FloatColumns& x, size_t row_count, SplitRule& rule, size_t mtry, Random& random)
        : x_(x),
          rule_(rule),
          mtry_(mtry),
          random_(random),
          features_(x.column_count()),
          values_(row_count),
          right_(row_count) {
        std::iota(features_.begin(), features_.end(), 0);
    }

    TreeNodes grow_nodes(std::span<std::uint32_t> all_rows) {
        TreeNodes nodes(1);
        std::vector<std::span<std::uint32_t>> node_rows = {all_rows};
        for (size_t node = 0; node < nodes.size(); ++node) {
            const std::span<std::uint32_t> rows = node_rows[node];
            const auto [feature, cut] = rule_.begin_node(rows) ? find_best_split(rows) : Split{};
            if (cut.gain <= 0) {
                nodes[node].value = static_cast<float>(rule_.compute_leaf_value(rows));
                continue;
            }
            const auto [left_count, threshold] = partition_rows(rows, x_.column(feature), cut.max_left_value);
            nodes[node] = {feature, static_cast<std::uint32_t>(nodes.size()), threshold};
            nodes.resize(nodes.size() + 2);
            node_rows.push_back(rows.first(left_count));
            node_rows.push_back(rows.subspan(left_count));
        }
        nodes.shrink_to_fit();
        return nodes;
    }

private:
    struct Split {
        std::int32_t feature = 0;
        SplitRule::Cut cut;
    };

    Split find_best_split(TreeRows rows) {
        Split best;
        const std::span values(values_.data(), rows.size());
        for (size_t drawn_count = 0, evaluated_count = 0; drawn_count < features_.size() && evaluated_count < mtry_;
             ++drawn_count) {
            std::swap(features_[drawn_count],
                      features_[drawn_count + random_.draw_index(features_.size() - drawn_count)]);
            const float* column = x_.column(features_[drawn_count]);
            for (size_t i = 0; i < rows.size(); ++i) values[i] = column[rows[i]];
            if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) continue;
            ++evaluated_count;
            const SplitRule::Cut cut = rule_.find_best_cut(values, random_);
            if (cut.gain > best.cut.gain) best = {features_[drawn_count], cut};
        }
        return best;
    }

    /// A stable partition. Returns the size of the left side and a threshold between the sides.
    std::pair<size_t, float> partition_rows(std::span<std::uint32_t> rows, const float* column, float max_left_value) {
        size_t left_count = 0;
        size_t right_count = 0;
        for (const std::uint32_t row : rows) {
            const size_t goes_right = column[row] > max_left_value ? 1 : 0;
            rows[left_count] = right_[right_count] = row;
            left_count += 1 - goes_right;
            right_count += goes_right;
        }
        float min_right_value = std::numeric_limits<float>::infinity();
        for (size_t i = 0; i < right_count; ++i) {
            rows[left_count + i] = right_[i];
            min_right_value = std::min(min_right_value, column[right_[i]]);
        }
        return {left_count, compute_split_threshold(max_left_value, min_right_value)};
    }

    const FloatColumns& x_;
    SplitRule& rule_;
    size_t mtry_;
    Random& random_;
    std::vector<std::int32_t> features_;
    std::vector<float> values_;
    std::vector<std::uint32_t> right_;
};
}  // namespace

FloatColumns::FloatColumns(const Matrix& x, const Indices& rows)
    : row_count_(rows.size()), column_count_(x.column_count()) {
    values_.reserve(row_count_ * column_count_);
    for (size_t j = 0; j < column_count_; ++j)
        for (const size_t row : rows) values_.push_back(static_cast<float>(x(row, j)));
}

TreeNodes grow_tree(const FloatColumns& x, std::vector<std::uint32_t> rows, SplitRule& rule, size_t mtry,
                    Random& random) {
    return TreeBuilder(x, rows.size(), rule, mtry, random).grow_nodes(rows);
}
}  // namespace progsig
