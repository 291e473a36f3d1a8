#include "report/plot/layout.hpp"

#include <algorithm>

#include "core/names.hpp"

namespace progsig {
namespace {
constexpr double page_margin = 3;
constexpr double column_gap = 10;
constexpr double panel_title_line_height = title_font_size * line_height;
constexpr double figure_heading_height = panel_title_line_height + page_margin;

PanelSpace compute_panel_space(const Panel& panel, double data_width, double cell_width) {
    const double width = std::clamp(data_width, 20.0, std::max(20.0, panel.max_width));
    return {width, panel.height > 0 ? panel.height : panel.aspect * width, 0.42 * cell_width};
}

double compute_cell_width(double page_width, size_t column_count) {
    return (page_width - 2 * page_margin - (column_count - 1) * column_gap) / column_count;
}

/// Returns the cell width at which every panel has its `min_width` and untruncated labels.
double compute_min_cell_width(const std::vector<Panel>& panels) {
    double width = 0;
    for (const Panel& panel : panels) {
        const Margins margins = panel.compute_margins(compute_panel_space(panel, panel.min_width, double_column_width));
        width = std::max({width, panel.min_width + margins.left + margins.right,
                          panel.compute_margins(compute_panel_space(panel, panel.min_width, 0)).left < margins.left - 20
                              ? margins.left / 0.44
                              : 0});
    }
    return width;
}

PageLayout resolve_page_layout(PageLayout layout, const std::vector<Panel>& panels) {
    const double min_cell_width = compute_min_cell_width(panels);
    if (layout.column_count == 0) {
        size_t max_columns = std::min(panels.size(), size_t{4});
        while (max_columns > 1 &&
               compute_cell_width(layout.width > 0 ? layout.width : double_column_width, max_columns) < min_cell_width)
            --max_columns;
        const size_t row_count = (panels.size() + max_columns - 1) / max_columns;
        layout.column_count = (panels.size() + row_count - 1) / row_count;
    }
    for (const double width : {single_column_width, wide_column_width})
        if (layout.width == 0 && compute_cell_width(width, layout.column_count) >= std::max(min_cell_width, 150.0))
            layout.width = width;
    if (layout.width == 0) layout.width = double_column_width;
    return layout;
}

/// Computes each column's side margins by fixed-point iteration, since they depend on the remaining width.
std::vector<Margins> compute_column_margins(const std::vector<Panel>& panels, size_t column_count, double cell_width) {
    std::vector<Margins> side_margins(column_count);
    for (int iteration = 0; iteration < 3; ++iteration)
        for (size_t i = 0; i < panels.size(); ++i) {
            Margins& side = side_margins[i % column_count];
            side.expand_to(panels[i].compute_margins(
                compute_panel_space(panels[i], cell_width - side.left - side.right, cell_width)));
        }
    // Columns with similar margins get equal data areas.
    Margins common;
    for (const Margins& side : side_margins) common.expand_to(side);
    for (Margins& side : side_margins)
        if (common.left + common.right - side.left - side.right < 25) side = common;
    return side_margins;
}

Drawing draw_panels(const std::vector<Panel>& panels, const PageLayout& page) {
    const double cell_width = compute_cell_width(page.width, page.column_count);
    const std::vector<Margins> side_margins = compute_column_margins(panels, page.column_count, cell_width);
    Drawing drawing{.width = page.width};
    Legend legend;
    double y = page_margin;
    for (size_t first = 0; first < panels.size(); first += page.column_count) {
        const size_t panel_count = std::min(page.column_count, panels.size() - first);
        std::vector<PanelSpace> spaces;
        std::vector<Names> titles;
        double title_height = page.panel_letters ? panel_title_line_height + 2 : 0;
        double top = 0;
        for (size_t j = 0; j < panel_count; ++j) {
            const Panel& panel = panels[first + j];
            spaces.push_back(
                compute_panel_space(panel, cell_width - side_margins[j].left - side_margins[j].right, cell_width));
            titles.push_back(
                wrap_to_width(panel.title, std::max(spaces[j].width, cell_width / 2), title_font_size, 2, true));
            if (!titles[j].empty())
                title_height = std::max(title_height, titles[j].size() * panel_title_line_height + 2);
            top = std::max(top, panel.compute_margins(spaces[j]).top);
        }
        double bottom = y;
        for (size_t j = 0; j < panel_count; ++j) {
            const Panel& panel = panels[first + j];
            const double cell_left = page_margin + j * (cell_width + column_gap);
            const double unused_width = cell_width - side_margins[j].left - side_margins[j].right - spaces[j].width;
            const double left = cell_left + side_margins[j].left + std::max(0.0, unused_width / 2);
            const Box area{left, y + title_height + top, left + spaces[j].width,
                           y + title_height + top + spaces[j].height};
            if (page.panel_letters)
                drawing.draw_text({cell_left, y + panel_title_line_height / 2},
                                  std::string(1, static_cast<char>('a' + (first + j) % 26)),
                                  {title_font_size, Align::left, true});
            const double title_half_width = measure_max_text_width(titles[j], title_font_size, true) / 2;
            drawing.draw_text_lines({std::min(area.centre().x, cell_left + cell_width - title_half_width),
                                     y + title_height - 2 - titles[j].size() * panel_title_line_height / 2},
                                    titles[j], {title_font_size, Align::centre, true});
            panel.draw(drawing, area, spaces[j]);
            legend.merge(panel.legend);
            bottom = std::max(bottom, area.bottom + panel.compute_margins(spaces[j]).bottom);
        }
        y = bottom + page.row_gap;
    }
    y -= page.row_gap;
    const double legend_height = legend.draw(drawing, y + 5);
    drawing.height = y + (legend_height > 0 ? legend_height + 5 : 0) + page_margin;
    return drawing;
}
}  // namespace

Drawing arrange(const std::vector<Panel>& panels, const PageLayout& layout) {
    if (panels.empty()) return {};
    const PageLayout page = resolve_page_layout(layout, panels);
    Drawing drawing = draw_panels(panels, page);
    std::vector<Panel> flattened = panels;
    for (int iteration = 0; iteration < 3 && drawing.height + figure_heading_height > page_height; ++iteration) {
        for (Panel& panel : flattened)
            if (panel.aspect != 1) panel.aspect *= 0.87;
        drawing = draw_panels(flattened, page);
    }
    return drawing;
}

Drawing add_figure_heading(const Drawing& figure, std::string_view heading) {
    if (figure.shapes.empty()) return {};
    Drawing drawing{figure.width, figure.height + figure_heading_height};
    drawing.draw_text({page_margin, page_margin + panel_title_line_height / 2},
                      truncate_to_width(heading, figure.width - 2 * page_margin, title_font_size, true),
                      {title_font_size, Align::left, true});
    drawing.embed_drawing(figure, {0, figure_heading_height});
    return drawing;
}

Drawing arrange(const Panel& panel, double width) {
    return arrange(std::vector<Panel>{panel}, {.width = width});
}

std::vector<Panel> make_facet_panels(const Table& table, ColumnSpec column,
                                     const std::function<Panel(const Table& rows)>& make_panel) {
    const RowGroups groups(table, column);
    std::vector<Panel> panels;
    for (size_t i = 0; i < groups.levels.size(); ++i) {
        panels.push_back(make_panel(table.select_rows(groups.row_indices[i])));
        if (panels.back().title.empty()) panels.back().title = groups.levels[i];
    }
    return panels;
}

RowGroups::RowGroups(const Table& table, ColumnSpec column, const Names& first_levels) {
    const Names texts = column.empty() ? Names(table.row_count()) : table.get_strings(column);
    levels = compute_name_union(first_levels, texts);
    const auto high = std::find(levels.begin(), levels.end(), "high");
    const auto low = std::find(high, levels.end(), "low");
    if (first_levels.empty() && low != levels.end()) std::iter_swap(high, low);
    level_indices = NameIndex(levels).find_each(texts);
    row_indices.resize(levels.size());
    for (size_t row = 0; row < level_indices.size(); ++row) row_indices[level_indices[row]].push_back(row);
}
}  // namespace progsig
