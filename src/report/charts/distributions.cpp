#include <algorithm>

#include "report/charts/category_plot.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// The finite values of one slot, ascending.
struct SlotValues {
    Vector sorted;
    double position = 0;
    Colour colour;
};

void add_oriented_points(CategoryPlot& chart, Values positions, Values values, Colour colour, double radius) {
    chart.plot.add_points(chart.horizontal ? values : positions, chart.horizontal ? positions : values, colour, radius);
}

/// Gaussian kernel density estimate over the range of the values, with Silverman's rule-of-thumb bandwidth.
void add_violin(CategoryPlot& chart, const SlotValues& slot, double half_width) {
    const Vector& x = slot.sorted;
    if (x.size() < 3 || x.front() == x.back()) return;
    constexpr size_t step_count = 48;
    const double step = (x.back() - x.front()) / step_count;
    const double robust_sd =
        std::min(compute_standard_deviation(x), (compute_quantile(x, 0.75) - compute_quantile(x, 0.25)) / 1.34);
    const double bandwidth = std::max(0.9 * robust_sd * std::pow(x.size(), -0.2), step) / step;
    Vector counts(step_count + 1);
    for (const double value : x) ++counts[std::lround((value - x.front()) / step)];
    Vector density(step_count + 1);
    for (size_t i = 0; i <= step_count; ++i)
        for (size_t j = 0; j <= step_count; ++j)
            density[i] += counts[j] * std::exp(-0.5 * std::pow((1.0 * i - j) / bandwidth, 2));
    const double max_density = *std::max_element(density.begin(), density.end());
    Vector outline_x;
    Vector outline_y;
    for (size_t k = 0; k <= 2 * step_count + 1; ++k) {
        const size_t i = k <= step_count ? k : 2 * step_count + 1 - k;
        const Point vertex =
            chart.make_point(slot.position + (k <= step_count ? half_width : -half_width) * density[i] / max_density,
                             x.front() + i * step);
        outline_x.push_back(vertex.x);
        outline_y.push_back(vertex.y);
    }
    chart.plot.add_polygon(outline_x, outline_y, slot.colour.make_tint(0.4), {slot.colour, 0.4});
}

void add_strip(CategoryPlot& chart, const SlotValues& slot, double half_width, double radius) {
    Vector positions(slot.sorted.size());
    // Jitter from the golden-ratio sequence separates adjacent values evenly and needs no seed.
    for (size_t i = 0; i < positions.size(); ++i)
        positions[i] = slot.position + half_width * (2 * std::fmod(0.5 + i * 0.6180339887, 1.0) - 1);
    add_oriented_points(chart, positions, slot.sorted, slot.colour.scale_opacity(0.6), radius);
}

void add_box(CategoryPlot& chart, const SlotValues& slot, double half_width, Colour fill, bool show_outliers) {
    const Vector& x = slot.sorted;
    const double lower = compute_quantile(x, 0.25);
    const double upper = compute_quantile(x, 0.75);
    const auto first = std::lower_bound(x.begin(), x.end(), lower - 1.5 * (upper - lower));
    const auto end = std::upper_bound(x.begin(), x.end(), upper + 1.5 * (upper - lower));
    const Stroke outline{Colour{0x333333}, 0.5};
    chart.plot
        .add_segment(chart.make_point(slot.position, std::min(*first, lower)), chart.make_point(slot.position, lower),
                     outline)
        .add_segment(chart.make_point(slot.position, upper),
                     chart.make_point(slot.position, std::max(*(end - 1), upper)), outline)
        .add_rectangle(chart.make_point(slot.position - half_width, lower),
                       chart.make_point(slot.position + half_width, upper), fill, outline)
        .add_segment(chart.make_point(slot.position - half_width, compute_median(x)),
                     chart.make_point(slot.position + half_width, compute_median(x)), {colours::black, 1});
    if (!show_outliers) return;
    Vector outliers(x.begin(), first);
    outliers.insert(outliers.end(), end, x.end());
    add_oriented_points(chart, Vector(outliers.size(), slot.position), outliers, slot.colour, 0.8);
}
}  // namespace

Plot make_distribution_chart(const Table& table, const DistributionChart& chart, Axis value_axis) {
    CategoryPlot category_plot({table, chart.category, chart.categories}, {table, chart.group, chart.levels},
                               std::move(value_axis), chart.horizontal);
    const Vector values = table.numbers(chart.value);
    const size_t category_count = category_plot.categories.levels.size();
    const bool colour_by_category = chart.group.empty() && chart.coloured && category_count <= 6;
    const std::vector<Colour> category_colours =
        assign_level_colours(colour_by_category ? category_plot.categories.levels : Names{});
    const double half_width =
        category_plot.get_slot_width() * (category_count * category_plot.slot_count < 4 ? 0.38 : 0.45);
    if (chart.horizontal)
        category_plot.plot.height = std::min(600.0, category_count * (5 + 7.0 * category_plot.slot_count));
    for (size_t c = 0; c < category_count; ++c) {
        std::vector<SlotValues> slots(category_plot.colours.size());
        for (const size_t row : category_plot.categories.row_indices[c]) {
            if (!std::isfinite(values[row])) continue;
            const size_t g = category_plot.groups.level_indices[row];
            slots[g].sorted.push_back(values[row]);
            slots[g].position = category_plot.get_position(row);
            slots[g].colour = colour_by_category ? category_colours[c] : category_plot.colours[g];
        }
        for (SlotValues& slot : slots) {
            if (slot.sorted.empty()) continue;
            std::sort(slot.sorted.begin(), slot.sorted.end());
            // Quartiles of fewer than 5 values are unreliable, so the values are drawn as points.
            const bool is_small_sample = slot.sorted.size() < 5;
            if (chart.violin && !is_small_sample) add_violin(category_plot, slot, half_width);
            if (chart.strip || is_small_sample)
                add_strip(category_plot, slot, 0.75 * half_width, 0.8 * compute_point_radius(table.row_count()));
            if (is_small_sample) continue;
            const Colour fill = chart.strip    ? colours::none
                                : chart.violin ? colours::white
                                               : slot.colour.make_tint(0.55);
            add_box(category_plot, slot, chart.violin ? half_width / 4 : half_width, fill,
                    !chart.strip && !chart.violin);
        }
    }
    category_plot.plot.legend.add(category_plot.groups.levels, category_plot.colours, Symbol::square);
    return std::move(category_plot.plot);
}
}  // namespace progsig
