#pragma once
#include <functional>

#include "core/results.hpp"
#include "report/plot/drawing.hpp"
#include "results/schema.hpp"

namespace progsig {
/// Drawn if all of its tables have rows. An empty drawing is omitted; an exception is shown as a warning instead.
struct Figure {
    /// figures/NAME.svg and .pdf. May contain a cohort name: the file name is sanitised and made unique.
    std::string name;
    std::string caption;
    Names tables;
    std::function<Drawing(const Results&)> draw;
    bool collapsed = false;  // in one <details> element with the section's other collapsed figures
};

/// The first rows of a table, shown if it has any, with a link to the full table.
struct TableExcerpt {
    std::string name;
    std::string caption;
    std::vector<ColumnSpec> columns;  // if empty, all; columns missing from the table are skipped
    size_t max_rows = 15;
    bool collapsed = false;  // in a <details> element
    /// Filters and sorts the rows to show.
    std::function<Table(const Table&)> select_rows;
};

/// A part of the report. It appears if it has a figure, a table or a note of the results with its id.
/// All texts are plain: they are escaped for the page.
struct Section {
    std::string id;
    std::string title;
    std::string description;
    std::vector<Figure> figures;
    std::vector<TableExcerpt> tables;
    std::string help;  // interpretation guidance, in a <details> element
};

/// A figure for each value of `column` in the first of `tables`, drawn from that value's rows; "pooled" first.
struct FigureSeries {
    std::string name;
    std::string caption;  // follows the value and a colon
    Names tables;
    std::function<Drawing(const Results&, const Table& rows)> draw;
    ColumnSpec column = column::cohort;
    size_t expanded_count = 2;  // later figures are collapsed
    bool has_heading = true;    // draws the value above the figure, so that the figure file is self-contained
};
void add_figure_series(Section& section, const Results& results, const FigureSeries& series);

/// Every section in the report's order (sections.cpp).
[[nodiscard]] std::vector<Section> make_report_sections(const Results& results);
}  // namespace progsig
