#pragma once
#include "report/charts/charts.hpp"

namespace progsig {
/// Shared state of categorical charts in either orientation: each category has one slot per group.
struct CategoryPlot {
    CategoryPlot(RowGroups category_rows, RowGroups group_rows, Axis value_axis, bool is_horizontal);

    RowGroups categories;
    RowGroups groups;
    std::vector<Colour> colours;  // of the groups
    bool horizontal;
    /// 1 if no category has two groups, so that the groups only colour the categories.
    size_t slot_count = 1;
    Plot plot;

    /// Along the category axis, where categories are 1 apart.
    [[nodiscard]] double get_slot_width() const { return 0.8 / slot_count; }
    [[nodiscard]] double get_position(size_t row) const;
    [[nodiscard]] Point make_point(double position, double value) const {
        return horizontal ? Point{value, position} : Point{position, value};
    }
    void add_reference_line(double value, const Stroke& stroke);
};
}  // namespace progsig
