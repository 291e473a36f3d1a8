#include "report/charts/dendrogram.hpp"

#include <algorithm>

#include "stats/summary.hpp"

namespace progsig {
void draw_dendrogram(Drawing& drawing, Values merge_heights, const Box& box, bool horizontal, double base_height) {
    if (merge_heights.empty() || !std::isfinite(compute_sum(merge_heights))) return;
    const size_t leaf_count = merge_heights.size() + 1;
    const double height_range =
        std::max(*std::max_element(merge_heights.begin(), merge_heights.end()) - base_height, 1e-12);
    const auto to_point = [&](double position, double height) {
        const double position_fraction = (position + 0.5) / leaf_count;
        const double height_fraction = std::max(height - base_height, 0.0) / height_range;
        return horizontal
                   ? Point{box.left + height_fraction * box.width(), box.top + position_fraction * box.height()}
                   : Point{box.left + position_fraction * box.width(), box.bottom - height_fraction * box.height()};
    };
    // A cluster is a contiguous range of leaves, stored at the indices of its first and last leaf.
    struct LeafRange {
        size_t first;
        size_t last;
        double position;
        double height;
    };
    std::vector<LeafRange> clusters(leaf_count);
    for (size_t i = 0; i < leaf_count; ++i) clusters[i] = {i, i, static_cast<double>(i), base_height};
    const Stroke stroke{colours::dark_grey, leaf_count > 150 ? 0.25 : 0.5};
    for (const size_t merge_index : argsort_ascending(merge_heights)) {
        const LeafRange left = clusters[merge_index];
        const LeafRange right = clusters[merge_index + 1];
        drawing.draw_polyline(
            {to_point(left.position, left.height), to_point(left.position, merge_heights[merge_index]),
             to_point(right.position, merge_heights[merge_index]), to_point(right.position, right.height)},
            stroke);
        clusters[left.first] = clusters[right.last] = {left.first, right.last, (left.position + right.position) / 2,
                                                       merge_heights[merge_index]};
    }
}
}  // namespace progsig
