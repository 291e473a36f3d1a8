#pragma once
#include "report/plot/legend.hpp"

namespace progsig {
/// Positions text inside a data area: never over other text, and with minimal overlap with the marks.
class TextPlacer {
public:
    /// Builds an occupancy grid from the drawing's shapes, starting at index `first_shape`.
    TextPlacer(Drawing& drawing, size_t first_shape, const Box& area);
    /// Draws `lines`, with their symbols, in the least occupied corner.
    void place_note(const std::vector<LegendKey>& lines);
    /// Draws `text` next to `anchor`, or further away with a leader line. Omits it if no position is free.
    void place_label(Point anchor, const std::string& text, Colour colour);

private:
    void mark_occupied(Point point, double weight = 1);
    [[nodiscard]] static size_t to_cell_index(double offset, size_t cell_count);
    /// Returns the total weight of the cells under `box`; infinite if it exceeds the area or overlaps text.
    [[nodiscard]] double compute_overlap_cost(const Box& box) const;

    Drawing& drawing_;
    Box area_;
    size_t column_count_;
    size_t row_count_;
    Vector occupancy_;
    std::vector<Box> text_boxes_;
};
}  // namespace progsig
