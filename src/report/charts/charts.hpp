#pragma once
#include "report/charts/row_selection.hpp"
#include "report/plot/label_formatting.hpp"
#include "report/plot/number_formatting.hpp"
#include "report/plot/plot.hpp"

// Charts of tidy tables. An empty column in an options struct disables that element.
// A chart is a Plot, so the caller can add marks before arrange():
//     arrange(make_bar_chart(table, {.category = column::cohort, .value = column::events}, {}).add_horizontal_line(9))
// Groups are assigned colours in order of appearance. Pass `levels` to keep them consistent across facets.
namespace progsig {
struct LineChart {
    Column<double> x;
    Column<double> y;
    ColumnSpec group;
    Column<double> lower;  // with `upper`, a band
    Column<double> upper;
    Names levels;
    bool steps = false;
    bool points = false;
};
[[nodiscard]] Plot make_line_chart(const Table& table, const LineChart& chart, Axis x, Axis y);

struct ScatterChart {
    Column<double> x;
    Column<double> y;
    ColumnSpec group;
    ColumnSpec label;  // the first `max_labels` rows with a text in this column are labelled, if the label fits
    Names levels;
    size_t max_labels = 15;
};
[[nodiscard]] Plot make_scatter_chart(const Table& table, const ScatterChart& chart, Axis x, Axis y);

struct BarChart {
    ColumnSpec category;
    Column<double> value;
    ColumnSpec group;

    Names levels;
    bool stacked = false;  // above 80 categories, such as samples, stacked bars are contiguous and unlabelled
    bool horizontal = false;
};
[[nodiscard]] Plot make_bar_chart(const Table& table, const BarChart& chart, Axis value_axis);

/// Categories on the y axis, one dot per row.
struct DotChart {
    ColumnSpec category;
    Column<double> value;
    ColumnSpec group;             // colour by level, or
    Column<double> colour_value;  // colour by number, on `colour_scale`
    Column<double> size;          // dot area by number
    Column<double> lower;         // with `upper`, intervals
    Column<double> upper;
    Names levels;
    ColourScale colour_scale;
    std::string size_title;
    double stem_origin = missing;  // a lollipop's stems start here
};
[[nodiscard]] Plot make_dot_chart(const Table& table, const DotChart& chart, Axis value_axis);

/// Boxes show the median and quartiles; whiskers extend to the last value within 1.5 interquartile ranges.
struct DistributionChart {
    ColumnSpec category;
    Column<double> value;
    ColumnSpec group;  // side by side within a category; without it, the categories are coloured if `coloured`
    Names levels;      // of the groups
    Names categories;  // their order
    bool violin = false;
    bool strip = false;  // every value as a dot
    bool horizontal = false;
    bool coloured = true;
};
[[nodiscard]] Plot make_distribution_chart(const Table& table, const DistributionChart& chart, Axis value_axis);

/// Adds each category's p-value from `tests` above or beside it, under `heading`.
void add_p_values(Plot& plot, const Table& tests, ColumnSpec category_column, Column<double> p_column,
                  std::string heading = "p");

/// Counts in bins of a round width.
[[nodiscard]] Plot histogram(Values values, Axis x, Colour colour = colours::grey);
}  // namespace progsig
