#include <algorithm>

#include "report/charts/category_plot.hpp"

namespace progsig {
namespace {
/// Draws each group of a stack as one polygon, so that thousands of bars produce one shape per group.
void add_contiguous_stacks(CategoryPlot& bars, Values values) {
    const size_t category_count = bars.categories.levels.size();
    Vector bottoms(category_count);
    for (size_t g = 0; g < bars.colours.size(); ++g) {
        Vector tops = bottoms;
        for (const size_t row : bars.groups.row_indices[g])
            if (values[row] > 0) tops[bars.categories.level_indices[row]] += values[row];
        Vector positions;
        Vector heights;
        for (size_t i = 0; i < category_count; ++i) {
            append(positions, Vector{i - 0.5, i + 0.5});
            heights.insert(heights.end(), 2, tops[i]);
        }
        for (size_t i = category_count; i-- > 0;) {
            append(positions, Vector{i + 0.5, i - 0.5});
            heights.insert(heights.end(), 2, bottoms[i]);
        }
        bars.plot.add_polygon(bars.horizontal ? heights : positions, bars.horizontal ? positions : heights,
                              bars.colours[g]);
        bottoms = std::move(tops);
    }
    (bars.horizontal ? bars.plot.y_axis : bars.plot.x_axis).hidden = true;
}
}  // namespace

Plot make_bar_chart(const Table& table, const BarChart& chart, Axis value_axis) {
    const Vector values = table.numbers(chart.value);
    const bool has_negative_values = std::ranges::any_of(values, [](double x) { return x < 0; });
    if (!has_negative_values && std::isnan(value_axis.low)) value_axis.low = 0;
    CategoryPlot bars({table, chart.category}, {table, chart.group, chart.levels}, std::move(value_axis),
                      chart.horizontal);
    bars.plot.legend.add(bars.groups.levels, bars.colours, Symbol::square);
    const size_t category_count = bars.categories.levels.size();
    if (chart.stacked) {
        bars.slot_count = 1;
        bars.plot.min_width = 100;
        if (chart.horizontal) bars.plot.height = 0;
    }
    if (chart.stacked && category_count > 80) {
        add_contiguous_stacks(bars, values);
        return std::move(bars.plot);
    }
    const double half_width = bars.get_slot_width() * (category_count * bars.slot_count < 4 ? 0.35 : 0.47);
    Vector stack_heights(2 * category_count);  // below and above zero
    for (size_t g = 0; g < bars.colours.size(); ++g)
        for (const size_t row : bars.groups.row_indices[g]) {
            if (!std::isfinite(values[row])) continue;
            double& base = stack_heights[2 * bars.categories.level_indices[row] + (values[row] > 0 ? 1 : 0)];
            const double position = bars.get_position(row);
            bars.plot.add_rectangle(bars.make_point(position - half_width, base),
                                    bars.make_point(position + half_width, base + values[row]), bars.colours[g]);
            if (chart.stacked) base += values[row];
        }
    if (has_negative_values) bars.add_reference_line(0, {});
    return std::move(bars.plot);
}

Plot histogram(Values values, Axis x, Colour colour) {
    Plot plot(std::move(x), {.title = "Count", .low = 0, .integer_ticks = true});
    Vector finite(values.begin(), values.end());
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    if (finite.empty()) return plot;
    // Twice the cube root of n bins (the Rice rule), at the spacing of an axis with that many ticks.
    const std::vector<Tick> edges =
        AxisScale({}, finite).compute_ticks(std::clamp(2 * std::cbrt(finite.size()), 5.0, 50.0));
    const double width = edges.at(1).value - edges[0].value;
    const double start = edges[0].value - width;
    Vector counts(edges.size() + 1);
    for (const double value : finite)
        ++counts[std::min(static_cast<size_t>(std::max(0.0, (value - start) / width + 1e-9)), edges.size())];
    for (size_t bin = 0; bin < counts.size(); ++bin)
        if (counts[bin] > 0)
            plot.add_rectangle({start + bin * width, 0}, {start + (bin + 1) * width, counts[bin]}, colour,
                               {colours::white, 0.3});
    return plot;
}
}  // namespace progsig
