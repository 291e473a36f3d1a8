#include "report/charts/sets.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "core/format.hpp"
#include "report/plot/number_formatting.hpp"
#include "report/plot/plot.hpp"

namespace progsig {
namespace {
/// One character per set: '1' if the member is in that set.
using Membership = std::string;

struct SetOverlaps {
    Names labels;
    std::map<Membership, size_t> counts;
};

SetOverlaps count_set_overlaps(const Table& table, ColumnSpec set, ColumnSpec member) {
    const RowGroups sets(table, set);
    SetOverlaps overlaps;
    for (size_t s = 0; s < sets.levels.size(); ++s)
        overlaps.labels.push_back(
            format_text("{} ({})", sets.levels[s], format_display_number(sets.row_indices[s].size())));
    for (const Indices& rows : RowGroups(table, member).row_indices) {
        Membership membership(sets.levels.size(), '0');
        for (const size_t row : rows) membership[sets.level_indices[row]] = '1';
        ++overlaps.counts[membership];
    }
    return overlaps;
}

void draw_venn_regions(Drawing& drawing, const Box& area, const SetOverlaps& overlaps) {
    const size_t set_count = overlaps.labels.size();
    const double radius = area.height() / (set_count == 2 ? 2.05 : 3.05);
    const Point centre{area.centre().x, area.top + radius * (set_count == 2 ? 1.02 : 1.35)};
    // Unit vectors from the centre towards each circle.
    const std::vector<Point> directions = set_count == 2 ? std::vector<Point>{{-1, 0}, {1, 0}}
                                                         : std::vector<Point>{{-0.866, -0.5}, {0.866, -0.5}, {0, 1}};
    for (size_t s = 0; s < set_count; ++s) {
        std::vector<Point> outline(120);
        for (size_t i = 0; i < outline.size(); ++i) {
            const double angle = 2 * std::numbers::pi * i / outline.size();
            outline[i] = {centre.x + radius * (0.6 * directions[s].x + std::cos(angle)),
                          centre.y + radius * (0.6 * directions[s].y + std::sin(angle))};
        }
        drawing.draw_polygon(outline, get_series_colour(s).scale_opacity(0.22), {get_series_colour(s), 0.8});
    }
    for (unsigned region = 1; region < 1U << set_count; ++region) {
        Membership membership(set_count, '0');
        Point direction;
        for (size_t s = 0; s < set_count; ++s) {
            if ((region >> s & 1U) == 0) continue;
            membership[s] = '1';
            direction = {direction.x + directions[s].x, direction.y + directions[s].y};
        }
        const auto containing_set_count = static_cast<size_t>(std::count(membership.begin(), membership.end(), '1'));
        const double distance = radius * (containing_set_count == 1 ? 1.02 : 0.7);
        const auto match = overlaps.counts.find(membership);
        drawing.draw_text({centre.x + distance * direction.x, centre.y + distance * direction.y},
                          format_display_number(match == overlaps.counts.end() ? 0 : match->second),
                          {title_font_size, Align::centre, containing_set_count == set_count});
    }
}

Drawing draw_venn_diagram(const SetOverlaps& overlaps) {
    Panel panel{.height = overlaps.labels.size() == 2 ? 100.0 : 135.0, .min_width = 170};
    for (size_t s = 0; s < overlaps.labels.size(); ++s) panel.legend.add({overlaps.labels[s], get_series_colour(s)});
    panel.draw = [&](Drawing& drawing, const Box& area, const PanelSpace&) {
        draw_venn_regions(drawing, area, overlaps);
    };
    return arrange(panel);
}

Drawing draw_upset_plot(const SetOverlaps& overlaps) {
    std::vector<std::pair<Membership, size_t>> regions(overlaps.counts.begin(), overlaps.counts.end());
    // A study selects the members of the most sets, so those regions are sorted first and never truncated.
    const auto get_sort_key = [](const auto& region) {
        return std::pair(std::count(region.first.begin(), region.first.end(), '1'), region.second);
    };
    std::stable_sort(regions.begin(), regions.end(),
                     [&](const auto& a, const auto& b) { return get_sort_key(a) > get_sort_key(b); });
    regions.resize(std::min<size_t>(regions.size(), 20));
    const Axis x_axis{.low = -0.6, .high = regions.size() - 0.4, .hidden = true};
    Plot bars(x_axis, {.title = "In exactly these sets", .low = 0, .integer_ticks = true});
    Plot matrix(x_axis, {.categories = overlaps.labels});
    for (size_t r = 0; r < regions.size(); ++r) {
        const auto& [membership, count] = regions[r];
        const double x = r;
        bars.add_rectangle({x - 0.35, 0}, {x + 0.35, 1.0 * count}, colours::blue)
            .include_values({}, Vector{1.08 * count});
        bars.add_mark([x, height = count](Drawing& drawing, const PlotFrame& frame) {
            const Point top = frame.to_point(x, height);
            drawing.draw_text({top.x, top.y - 4}, format_display_number(height), {.align = Align::centre});
        });
        for (size_t s = 0; s < membership.size(); ++s)
            matrix.add_points(Vector{x}, Vector{1.0 * s}, membership[s] == '1' ? colours::black : colours::light_grey,
                              2.6);
        matrix.add_segment({x, 1.0 * membership.find('1')}, {x, 1.0 * membership.rfind('1')}, {colours::black, 1});
    }
    bars.height = 90;
    bars.min_width = regions.size() * 19.0;
    matrix.height = overlaps.labels.size() * 9.0;
    return arrange({bars, matrix}, {.column_count = 1, .row_gap = 0});
}
}  // namespace

Drawing draw_set_overlaps(const Table& table, ColumnSpec set, ColumnSpec member) {
    const SetOverlaps overlaps = count_set_overlaps(table, set, member);
    if (overlaps.labels.size() < 2) return {};
    return overlaps.labels.size() <= 3 ? draw_venn_diagram(overlaps) : draw_upset_plot(overlaps);
}
}  // namespace progsig
