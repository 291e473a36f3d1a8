#include "report/charts/charts.hpp"

namespace progsig {
Plot make_line_chart(const Table& table, const LineChart& chart, Axis x, Axis y) {
    Plot plot(std::move(x), std::move(y));
    const RowGroups groups(table, chart.group, chart.levels);
    const std::vector<Colour> group_colours = assign_level_colours(groups.levels);
    const Vector x_values = table.numbers(chart.x);
    const Vector y_values = table.numbers(chart.y);
    if (!chart.lower.empty()) {
        const Vector lower = table.numbers(chart.lower);
        const Vector upper = table.numbers(chart.upper);
        for (size_t g = 0; g < group_colours.size(); ++g) {
            const Indices& rows = groups.row_indices[g];
            plot.add_band(select_elements(x_values, rows), select_elements(lower, rows), select_elements(upper, rows),
                          group_colours[g], chart.steps);
        }
    }
    for (size_t g = 0; g < group_colours.size(); ++g) {
        const Vector line_x = select_elements(x_values, groups.row_indices[g]);
        const Vector line_y = select_elements(y_values, groups.row_indices[g]);
        if (chart.steps)
            plot.add_steps(line_x, line_y, {group_colours[g], 1});
        else
            plot.add_line(line_x, line_y, {group_colours[g], 1});
        if (chart.points || line_x.size() == 1) plot.add_points(line_x, line_y, group_colours[g], 1.6);
    }
    plot.legend.add(groups.levels, group_colours, Symbol::line);
    return plot;
}

Plot make_scatter_chart(const Table& table, const ScatterChart& chart, Axis x, Axis y) {
    Plot plot(std::move(x), std::move(y));
    plot.aspect = 0.85;
    const RowGroups groups(table, chart.group, chart.levels);
    const std::vector<Colour> group_colours = assign_level_colours(groups.levels);
    const Vector x_values = table.numbers(chart.x);
    const Vector y_values = table.numbers(chart.y);
    for (const bool background : {true, false})
        for (size_t g = 0; g < group_colours.size(); ++g)
            if ((group_colours[g] == colours::grey) == background)
                plot.add_points(select_elements(x_values, groups.row_indices[g]),
                                select_elements(y_values, groups.row_indices[g]), group_colours[g].scale_opacity(0.75),
                                compute_point_radius(table.row_count()));
    plot.legend.add(groups.levels, group_colours, Symbol::dot);
    size_t label_count = 0;
    for (size_t row = 0; !chart.label.empty() && row < table.row_count() && label_count < chart.max_labels; ++row)
        if (const std::string text = table.get_string(row, chart.label); !text.empty() && text != "NA") {
            plot.add_label({x_values[row], y_values[row]}, text);
            ++label_count;
        }
    return plot;
}
}  // namespace progsig
