#include <algorithm>

#include "report/charts/category_plot.hpp"

namespace progsig {
Plot make_dot_chart(const Table& table, const DotChart& chart, Axis value_axis) {
    CategoryPlot dots({table, chart.category}, {table, chart.group, chart.levels}, std::move(value_axis), true);
    Plot& plot = dots.plot;
    const Vector values = table.numbers(chart.value);
    const Vector colour_values = chart.colour_value.empty() ? Vector{} : table.numbers(chart.colour_value);
    const Vector sizes = chart.size.empty() ? Vector{} : table.numbers(chart.size);
    const ColourScale scale = chart.colour_scale.resolve_limits(colour_values);
    const double max_size = ColourScale{}.resolve_limits(sizes).high;
    const auto compute_radius = [&](double size) { return std::max(0.9, 3.8 * std::sqrt(size / max_size)); };
    if (!std::isnan(chart.stem_origin)) dots.add_reference_line(chart.stem_origin, {colours::dark_grey, 0.5});
    for (size_t row = 0; row < table.row_count(); ++row) {
        const double position = dots.get_position(row);
        const Colour colour =
            colour_values.empty() ? dots.colours[dots.groups.level_indices[row]] : scale.map_value(colour_values[row]);
        const double radius = sizes.empty() ? 2 : compute_radius(sizes[row]);
        plot.add_segment({chart.stem_origin, position}, {values[row], position},
                         {colour_values.empty() ? colour : colours::grey, 0.6});
        if (!chart.lower.empty())
            plot.add_segment({table.get_number(row, chart.lower), position},
                             {table.get_number(row, chart.upper), position}, {colour, 0.8});
        // An outline keeps the lightest colours visible.
        if (!colour_values.empty())
            plot.add_points(Vector{values[row]}, Vector{position}, colours::dark_grey, radius + 0.3);
        plot.add_points(Vector{values[row]}, Vector{position}, colour, radius);
    }
    if (colour_values.empty())
        plot.legend.add(dots.groups.levels, dots.colours, Symbol::dot);
    else
        plot.legend.add(scale);
    if (!sizes.empty() && max_size > 0)
        for (const Tick& tick : AxisScale({.low = 0, .high = max_size}, {}).compute_ticks(4))
            if (tick.value > 0)
                plot.legend.add({tick.label, colours::dark_grey, Symbol::dot, compute_radius(tick.value)},
                                chart.size_title);
    return std::move(plot);
}
}  // namespace progsig
