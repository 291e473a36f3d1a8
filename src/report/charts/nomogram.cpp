#include "report/charts/nomogram.hpp"

#include <algorithm>
#include <array>

#include "report/charts/charts.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
constexpr double ruler_pitch = 26;
constexpr double ruler_label_width = 60;

/// Labels are drawn above the line, or below it if they would overlap; a label that fits neither side is omitted.
void draw_ruler(Drawing& drawing, const Table& unsorted, const Box& area, double y) {
    const Table ticks = sort_rows_ascending(unsorted, unsorted.numbers(schema::nomogram.position));
    const std::string kind = ticks.get_string(0, schema::nomogram.kind);
    const Stroke stroke{kind == "predictor" ? colours::blue : kind == "survival" ? colours::red : colours::black, 0.7};
    const auto compute_x = [&](size_t i) {
        return area.left + ticks.get_number(i, schema::nomogram.position) * area.width();
    };
    drawing.draw_line({compute_x(0), y}, {compute_x(ticks.row_count() - 1), y}, stroke);
    std::array<double, 2> label_ends{-infinity, -infinity};
    for (size_t i = 0; i < ticks.row_count(); ++i) {
        std::string label =
            truncate_to_width(ticks.get_string(i, schema::nomogram.label), ruler_label_width, small_font_size);
        if (label.size() > 1 && label[0] == '-') label.replace(0, 1, "−");
        const double half_width = measure_text_width(label, small_font_size) / 2 + 1.5;
        const size_t side = compute_x(i) - half_width >= label_ends[0] ? 0 : 1;
        if (compute_x(i) - half_width < label_ends[side]) continue;
        label_ends[side] = compute_x(i) + half_width;
        const double direction = side == 0 ? -1 : 1;
        drawing.draw_line({compute_x(i), y}, {compute_x(i), y + 3 * direction}, stroke);
        drawing.draw_text({compute_x(i), y + 7 * direction}, label, {.align = Align::centre});
    }
}
}  // namespace

Panel make_nomogram_chart(const Table& ticks) {
    const RowGroups rulers(ticks, PlotColumns::ruler);
    const double overhang = std::min(measure_max_text_width(ticks.get_strings(schema::nomogram.label), small_font_size),
                                     ruler_label_width) /
                            2;
    const double name_width = std::min(measure_max_text_width(rulers.levels, body_font_size, true), 120.0);
    Panel panel{.height = rulers.levels.size() * ruler_pitch, .min_width = 330};
    panel.compute_margins = [=](const PanelSpace&) {
        return Margins{.left = name_width + overhang + 8, .right = overhang};
    };
    panel.draw = [=](Drawing& drawing, const Box& area, const PanelSpace&) {
        for (size_t r = 0; r < rulers.levels.size(); ++r) {
            const double y = area.top + (r + 0.5) * ruler_pitch;
            drawing.draw_text({area.left - name_width - overhang - 8, y},
                              truncate_to_width(rulers.levels[r], name_width, body_font_size, true),
                              {.size = body_font_size, .bold = true});
            draw_ruler(drawing, ticks.select_rows(rulers.row_indices[r]), area, y);
        }
    };
    return panel;
}
}  // namespace progsig
