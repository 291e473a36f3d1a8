#pragma once
#include <numeric>

namespace progsig {
/// Returns t with low <= t < high: their midpoint, unless that rounds to `high`.
[[nodiscard]] inline float compute_split_threshold(float low, float high) {
    const float midpoint = std::midpoint(low, high);
    return midpoint < high ? midpoint : low;
}
}  // namespace progsig
