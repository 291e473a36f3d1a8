#pragma once
#include "core/matrix.hpp"
#include "report/plot/layout.hpp"

namespace progsig {
/// A coloured strip above a heat map, with a level or a number for each column.
struct HeatTrack {
    std::string name;
    Names levels;
    Vector numbers;
    std::vector<Colour> colours;  // if given, one for each column, and the track has no legend
};

struct HeatCellText {
    std::string text;
    bool bold = false;
};

/// Rows and columns are drawn in the given order, and labelled only if all labels fit.
/// Above 3,000 cells the map is rasterised, and cells below print resolution are averaged.
struct HeatMap {
    Matrix values;
    Names row_names;
    Names column_names;
    ColourScale scale;
    std::vector<HeatTrack> tracks;
    /// Written in the cells if they are large enough.
    std::function<HeatCellText(size_t row, size_t column)> format_cell;
    std::string title;
    std::string row_title;
    std::string column_title;
    Indices bold_row_indices;
    double height = 0;  // if 0, from the number of rows
    /// Dendrograms above and on the right: the merge height of each adjacent pair (dendrogram.hpp).
    Vector column_merge_heights;
    Vector row_merge_heights;

    /// Sets `format_cell` to print the values.
    HeatMap& show_values(int decimals = 2);
    /// Sets `format_cell` to print `format_value` of each value, in bold and followed by `marker` where the same cell
    /// of `fdr` is below 0.05.
    HeatMap& show_significance(Matrix fdr, std::string marker, std::function<std::string(double)> format_value);
    operator Panel() const;
};

/// Fills `box` with `strip_colours` from left to right, resampled to `pixel_count` pixels.
void draw_colour_strip(Drawing& drawing, const Box& box, std::span<const Colour> strip_colours, size_t pixel_count);

/// `table` has one row per cell. The order is `first_rows` or `first_columns`, then order of appearance.
[[nodiscard]] HeatMap make_heat_map(const Table& table, ColumnSpec row, ColumnSpec column, Column<double> value,
                                    ColourScale scale, const Names& first_rows = {}, const Names& first_columns = {});
}  // namespace progsig
