#pragma once
#include <functional>

#include "core/table.hpp"
#include "report/plot/axis.hpp"
#include "report/plot/legend.hpp"

namespace progsig {
/// Standard figure dimensions of journals.
inline constexpr double single_column_width = 89 * millimetre;
inline constexpr double wide_column_width = 120 * millimetre;
inline constexpr double double_column_width = 183 * millimetre;
inline constexpr double page_height = 247 * millimetre;

/// The dimensions from which a panel computes its margins.
struct PanelSpace {
    double width = 0;  // of the data area
    double height = 0;
    double label_width = 0;  // maximum width of the labels beside the data area
};

/// One chart of a figure. The layout aligns the data areas within each row and column.
struct Panel {
    std::string title;
    double height = 0;  // of the data area; if 0, `aspect` times its width
    double aspect = 0.75;
    double min_width = 100;  // of the data area, for choosing the figure's width and its number of columns
    double max_width = infinity;
    Legend legend;
    std::function<Margins(const PanelSpace&)> compute_margins = [](const PanelSpace&) { return Margins{}; };
    std::function<void(Drawing&, const Box& area, const PanelSpace&)> draw;
};

struct PageLayout {
    double width = 0;         // if 0, the narrowest of the journal widths that the panels fit
    size_t column_count = 0;  // if 0, as many as fit, up to four, balanced over the rows
    double row_gap = 10;
    bool panel_letters = false;  // a, b, c at the panels' top left
};

/// Lays out panels row by row above their shared legend. With no panels the drawing is empty, and the report omits it.
/// The aspect ratio of non-square panels is reduced if the figure would be taller than `page_height`.
[[nodiscard]] Drawing arrange(const std::vector<Panel>& panels, const PageLayout& layout = {});
[[nodiscard]] Drawing arrange(const Panel& panel, double width = 0);

/// Returns `figure` below a one-line `heading`; an empty figure stays empty.
[[nodiscard]] Drawing add_figure_heading(const Drawing& figure, std::string_view heading);

/// A panel for each value of `column`, made from its rows and titled with it.
[[nodiscard]] std::vector<Panel> make_facet_panels(const Table& table, ColumnSpec column,
                                                   const std::function<Panel(const Table& rows)>& make_panel);

/// The rows of a table grouped by the text of one column, in one pass.
struct RowGroups {
    /// Levels are ordered as in `first_levels`, then by first appearance, except that "low" precedes "high".
    /// An empty `column` gives one unnamed level.
    RowGroups(const Table& table, ColumnSpec column, const Names& first_levels = {});
    Names levels;
    std::vector<Indices> row_indices;  // per level
    Indices level_indices;             // per row
};
}  // namespace progsig
