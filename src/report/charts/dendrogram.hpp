#pragma once
#include "report/plot/drawing.hpp"

namespace progsig {
/// Draws a tree whose leaves are equally spaced, in tree order. merge_heights[i] is the height at which leaves i and
/// i + 1 first share a cluster, which determines the tree. The leaves are at `base_height`, along the bottom of `box`
/// or, if `horizontal`, its left side.
void draw_dendrogram(Drawing& drawing, Values merge_heights, const Box& box, bool horizontal = false,
                     double base_height = 0);
}  // namespace progsig
