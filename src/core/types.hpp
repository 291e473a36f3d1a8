#pragma once
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace progsig {
using std::size_t;
using Vector = std::vector<double>;
using Values = std::span<const double>;  // borrowed
using Indices = std::vector<size_t>;     // 0-based
using Names = std::vector<std::string>;  // UTF-8

/// A missing number. Test for it with std::isnan.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
/// Sentinel index for "not found" or "none".
inline constexpr size_t invalid_index = std::numeric_limits<size_t>::max();

/// z = (x - mean) / sd. A constant has sd 0 and becomes all zeros.
struct Scaling {
    double mean = 0;
    double sd = 1;
    [[nodiscard]] double to_z_score(double x) const { return sd > 0 ? (x - mean) / sd : 0; }
};

/// Returns values[indices[0]], values[indices[1]], ...
template <class Container>
[[nodiscard]] auto select_elements(const Container& values, const Indices& indices) {
    std::vector<typename Container::value_type> selected;
    selected.reserve(indices.size());
    for (const size_t index : indices) selected.push_back(values[index]);
    return selected;
}

/// Returns each i below `count` for which predicate(i) is true, in ascending order.
template <class Predicate>
[[nodiscard]] Indices find_indices(size_t count, const Predicate& predicate) {
    Indices indices;
    for (size_t i = 0; i < count; ++i)
        if (predicate(i)) indices.push_back(i);
    return indices;
}

/// 0, 1, ..., count - 1.
[[nodiscard]] inline Indices make_index_range(size_t count) {
    return find_indices(count, [](size_t) { return true; });
}

/// Appends the elements of `other` to `values`.
template <class Item, class Container>
void append(std::vector<Item>& values, const Container& other) {
    values.insert(values.end(), other.begin(), other.end());
}
}  // namespace progsig
