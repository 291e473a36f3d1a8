#include "report/charts/forest.hpp"

#include <algorithm>
#include <memory>

#include "report/plot/number_formatting.hpp"

namespace progsig {
namespace {
constexpr double forest_row_height = 9.5;
constexpr double forest_gap = 7;
constexpr double forest_indent = 5;

/// A log axis is limited to [1/50, 50], so that one extreme ratio does not compress the others.
AxisScale make_forest_scale(const ForestPlot& forest) {
    Vector values{forest.reference};
    for (const ForestRow& row : forest.rows)
        for (const double value : {row.estimate, row.lower, row.upper})
            values.push_back(forest.axis.log ? std::clamp(value, 0.02, 50.0) : value);
    return {forest.axis, values};
}

void draw_interval(Drawing& drawing, const ForestRow& row, const AxisScale& scale, const Box& area, double y) {
    const auto compute_x = [&](double value) {
        return area.left + std::clamp(scale.to_fraction(value), 0.0, 1.0) * area.width();
    };
    if (std::isnan(row.estimate)) return;
    if (row.kind == ForestRow::Kind::summary && !std::isnan(row.lower + row.upper))
        return drawing.draw_polygon({{compute_x(row.lower), y},
                                     {compute_x(row.estimate), y - 3},
                                     {compute_x(row.upper), y},
                                     {compute_x(row.estimate), y + 3}},
                                    colours::red);
    drawing.draw_line({compute_x(row.lower), y}, {compute_x(row.upper), y}, {row.colour, 0.8});
    const auto draw_arrow = [&](double tip, double base) {
        drawing.draw_polygon({{tip, y}, {base, y - 1.7}, {base, y + 1.7}}, row.colour);
    };
    if (std::fmin(scale.to_fraction(row.lower), scale.to_fraction(row.estimate)) < 0)
        draw_arrow(area.left - 1, area.left + 3);
    if (std::fmax(scale.to_fraction(row.upper), scale.to_fraction(row.estimate)) > 1)
        draw_arrow(area.right + 1, area.right - 3);
    if (const double fraction = scale.to_fraction(row.estimate); fraction >= 0 && fraction <= 1)
        drawing.draw_rectangle({compute_x(row.estimate) - 1.7, y - 1.7, compute_x(row.estimate) + 1.7, y + 1.7},
                               row.colour);
}

struct ForestPainter {
    explicit ForestPainter(const ForestPlot& plot) : forest(plot), scale(make_forest_scale(plot)) {
        for (const std::string& heading : forest.headings)
            column_widths.push_back(measure_text_width(heading, small_font_size, true));
        for (const ForestRow& row : forest.rows)
            if (row.kind == ForestRow::Kind::heading) indent = forest_indent;
        for (const ForestRow& row : forest.rows) {
            const bool bold = row.kind != ForestRow::Kind::estimate;
            max_label_width = std::max(max_label_width, indent + measure_text_width(row.label, small_font_size, bold));
            for (size_t j = 0; j < row.cells.size(); ++j)
                column_widths.at(j) =
                    std::clamp(measure_text_width(row.cells[j], small_font_size, bold), column_widths.at(j), 120.0);
        }
    }

    [[nodiscard]] Margins compute_margins(const PanelSpace& space) const {
        Margins margins{std::min(max_label_width, space.label_width) + forest_gap,
                        column_widths.empty() ? 2 : forest_row_height + 1};
        for (const double width : column_widths) margins.right += width + forest_gap;
        margins.expand_to(scale.compute_bottom_margins(space.width));
        return margins;
    }

    void draw_cells(Drawing& drawing, const Names& cells, Point start, bool bold) const {
        for (size_t j = 0; j < cells.size(); ++j) {
            start.x += forest_gap + column_widths[j];
            drawing.draw_text(start, truncate_to_width(cells[j], column_widths[j], small_font_size, bold),
                              {small_font_size, Align::right, bold});
        }
    }

    void draw(Drawing& drawing, const Box& area, const PanelSpace& space) const {
        const Margins margins = compute_margins(space);
        const double left = area.left - margins.left;
        const auto compute_row_centre = [&](double row) { return area.top + (row + 0.5) * forest_row_height; };
        for (size_t i = 0; i < forest.rows.size(); ++i)
            if (indent > 0 ? forest.rows[i].kind == ForestRow::Kind::heading : i % 2 == 0)
                drawing.draw_rectangle({left - 1, compute_row_centre(i - 0.5), area.right + margins.right + 1,
                                        compute_row_centre(i + 0.5)},
                                       {0xf2f2f2});
        const double reference_x = area.left + scale.to_fraction(forest.reference) * area.width();
        drawing.draw_line({reference_x, area.top}, {reference_x, area.bottom}, {colours::dark_grey, 0.5, true});
        draw_cells(drawing, forest.headings, {area.right, compute_row_centre(-1)}, true);
        for (size_t i = 0; i < forest.rows.size(); ++i) {
            const ForestRow& row = forest.rows[i];
            const bool bold = row.kind != ForestRow::Kind::estimate;
            const double label_indent = row.kind == ForestRow::Kind::heading ? 0 : indent;
            drawing.draw_text(
                {left + label_indent, compute_row_centre(i)},
                truncate_to_width(row.label, margins.left - forest_gap - label_indent, small_font_size, bold),
                {.bold = bold});
            draw_interval(drawing, row, scale, area, compute_row_centre(i));
            draw_cells(drawing, row.cells, {area.right, compute_row_centre(i)}, bold);
        }
        scale.draw_bottom_axis(drawing, area);
    }

    ForestPlot forest;
    AxisScale scale;
    Vector column_widths;
    double max_label_width = 0;
    double indent = 0;
};
}  // namespace

ForestPlot::operator Panel() const {
    const auto painter = std::make_shared<const ForestPainter>(*this);
    Panel panel{.title = title, .height = rows.size() * forest_row_height + 2, .min_width = 105, .legend = legend};
    panel.compute_margins = [painter](const PanelSpace& space) { return painter->compute_margins(space); };
    panel.draw = [painter](Drawing& drawing, const Box& area, const PanelSpace& space) {
        painter->draw(drawing, area, space);
    };
    return panel;
}

ForestPlot make_forest_plot(const Table& table, const ForestColumns& columns) {
    ForestPlot forest{.axis = {.title = columns.axis_title, .log = columns.log}, .reference = columns.reference};
    for (const auto& [column, heading] : columns.extra_columns) forest.headings.push_back(heading);
    forest.headings.push_back(columns.heading);
    if (!columns.p.empty()) forest.headings.emplace_back("p");
    const RowGroups groups(table, columns.group);
    for (size_t g = 0; g < groups.levels.size(); ++g) {
        if (!columns.group.empty())
            forest.rows.push_back({.label = groups.levels[g],
                                   .kind = ForestRow::Kind::heading,
                                   .table_row = groups.row_indices[g].front()});
        for (const size_t i : groups.row_indices[g]) {
            ForestRow row{table.get_string(i, columns.label), table.get_number(i, columns.estimate),
                          table.get_number(i, columns.lower), table.get_number(i, columns.upper)};
            row.table_row = i;
            for (const auto& [column, heading] : columns.extra_columns) {
                const double number = table.get_number(i, column.name);  // NaN for text
                row.cells.push_back(std::isnan(number) ? table.get_string(i, column) : format_display_number(number));
                if (row.cells.back() == "NA") row.cells.back().clear();
            }
            row.cells.push_back(format_estimate_with_interval(row.estimate, row.lower, row.upper, columns.decimals));
            if (!columns.p.empty() && !std::isnan(table.get_number(i, columns.p)))
                row.cells.push_back(format_p_value(table.get_number(i, columns.p)));
            forest.rows.push_back(std::move(row));
        }
    }
    return forest;
}
}  // namespace progsig
