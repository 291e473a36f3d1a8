#pragma once
#include <algorithm>

#include "core/matrix.hpp"

namespace progsig {
/// A symmetric distance matrix, stored as one value per pair of distinct items: 2 n^2 bytes.
class Distances {
public:
    explicit Distances(size_t item_count = 0) : item_count_(item_count), values_(item_count * (item_count - 1) / 2) {}
    [[nodiscard]] size_t item_count() const { return item_count_; }
    /// Requires i != j.
    float& operator()(size_t i, size_t j) { return values_[get_row_offset(std::max(i, j)) + std::min(i, j)]; }
    float operator()(size_t i, size_t j) const { return values_[get_row_offset(std::max(i, j)) + std::min(i, j)]; }
    /// The distances from item i to items 0 ... i - 1.
    [[nodiscard]] std::span<float> row(size_t i) { return {values_.data() + get_row_offset(i), i}; }
    [[nodiscard]] std::span<const float> row(size_t i) const { return {values_.data() + get_row_offset(i), i}; }
    [[nodiscard]] std::span<const float> values() const { return values_; }
    [[nodiscard]] Distances select_items(const Indices& item_indices) const;

private:
    static size_t get_row_offset(size_t i) { return i * (i - 1) / 2; }
    size_t item_count_;
    std::vector<float> values_;
};

enum class Metric {
    euclidean,
    pearson  // 1 - r; a constant item has distance 1 from every other
};
/// Returns the distances between the columns of x, which must have no missing values.
[[nodiscard]] Distances compute_column_distances(Matrix x, Metric metric);
}  // namespace progsig
