#include "report/charts/category_plot.hpp"

#include <algorithm>

#include "core/names.hpp"

namespace progsig {
CategoryPlot::CategoryPlot(RowGroups category_rows, RowGroups group_rows, Axis value_axis, bool is_horizontal)
    : categories(std::move(category_rows)),
      groups(std::move(group_rows)),
      colours(assign_level_colours(groups.levels)),
      horizontal(is_horizontal) {
    for (const Indices& rows : categories.row_indices)
        for (const size_t row : rows)
            if (groups.level_indices[row] != groups.level_indices[rows.front()]) slot_count = groups.levels.size();
    (horizontal ? plot.y_axis : plot.x_axis) =
        Axis{.categories = categories.levels, .hidden = categories.levels.empty()};
    (horizontal ? plot.x_axis : plot.y_axis) = std::move(value_axis);
    const double category_count = categories.levels.size();
    if (horizontal && slot_count > 1)
        plot.height = std::min(600.0, category_count * std::max(12.0, 4 + 4.5 * slot_count));
    if (!horizontal) plot.min_width = std::max(70.0, category_count * slot_count * 6);
    if (!horizontal && category_count * slot_count > 20) plot.height = 130;
}

double CategoryPlot::get_position(size_t row) const {
    return categories.level_indices[row] +
           (slot_count == 1 ? 0 : (groups.level_indices[row] - (slot_count - 1) / 2.0) * get_slot_width());
}

void CategoryPlot::add_reference_line(double value, const Stroke& stroke) {
    if (horizontal)
        plot.add_vertical_line(value, stroke);
    else
        plot.add_horizontal_line(value, stroke);
}

void add_p_values(Plot& plot, const Table& tests, ColumnSpec category_column, Column<double> p_column,
                  std::string heading) {
    const Names tested_categories = tests.get_strings(category_column);
    const Names& plot_categories = plot.x_axis.categories.empty() ? plot.y_axis.categories : plot.x_axis.categories;
    plot.category_notes.clear();
    for (const size_t row : NameIndex(tested_categories).find_each(plot_categories))
        plot.category_notes.push_back(row == invalid_index ? "" : format_p_value(tests.get_number(row, p_column)));
    plot.category_notes_title = std::move(heading);
}
}  // namespace progsig
