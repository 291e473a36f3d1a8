#pragma once
#include "report/plot/layout.hpp"
#include "results/schema.hpp"

namespace progsig {
struct ForestRow {
    enum class Kind { estimate, heading, summary };  // a summary is drawn as a diamond
    std::string label;
    double estimate = missing;
    double lower = missing;
    double upper = missing;
    Names cells;  // the text columns on the right
    Kind kind = Kind::estimate;
    Colour colour = colours::blue;
    size_t table_row = 0;  // the row that make_forest_plot() read; for a heading, the first row of its group
};

/// Estimates with intervals, between their labels and text columns. An interval that exceeds the axis limits ends in
/// an arrow.
struct ForestPlot {
    std::vector<ForestRow> rows;
    Names headings;  // of the text columns
    Axis axis;
    double reference = missing;
    std::string title;
    Legend legend;

    operator Panel() const;
};

/// The table columns to draw; an empty one disables that element. The defaults are for hazard ratios.
struct ForestColumns {
    ColumnSpec label;
    Column<double> estimate = column::hazard_ratio;
    Column<double> lower = column::lower;
    Column<double> upper = column::upper;
    Column<double> p = column::p;
    ColumnSpec group;                                               // its levels become headings
    std::vector<std::pair<ColumnSpec, std::string>> extra_columns;  // with their headings
    std::string heading = "HR (95% CI)";
    std::string axis_title = "Hazard ratio";
    bool log = true;
    double reference = 1;
    int decimals = 2;
};
[[nodiscard]] ForestPlot make_forest_plot(const Table& table, const ForestColumns& columns);
}  // namespace progsig
