#pragma once
#include "report/charts/charts.hpp"
#include "report/charts/heat_map.hpp"

// Charts of the describe stage's tables. `values` has the columns of schema::MeasureValues, and `tests` those of
// schema::MeasureTests.
namespace progsig {
/// The pooled rows of each method, or else those of its only cohort.
[[nodiscard]] Table select_overall_tests(const Table& tests);
/// Returns select_overall_tests() in ascending order of the correlation p-value.
[[nodiscard]] Table rank_overall_tests(const Table& tests);
/// The columns of `tests` that the page shows.
[[nodiscard]] std::vector<ColumnSpec> get_measure_test_columns();
/// Returns the rows of the first cohort, which is the training cohort if that has any rows.
[[nodiscard]] Table select_first_cohort(const Table& table);
[[nodiscard]] Names get_measure_names(const Table& values);
/// Returns the `max_count` measures with the smallest p-values, in their order in one cohort's `tests`.
[[nodiscard]] Names select_top_measures(const Table& tests, size_t max_count);
PROGSIG_COLUMNS(LongMeasures, (text, sample, group, measure), (number, value));
/// Returns the LongMeasures of the samples that have a risk group, without missing values.
[[nodiscard]] Table pivot_measures_to_long(const Table& values, const Names& measures);

/// One cohort's measures side by side on one axis, by risk group, each with its FDR.
[[nodiscard]] Plot make_group_violin_plot(const Table& values, const Table& tests, const Names& measures,
                                          const std::string& axis_title);
/// A panel with its own axis for each measure.
[[nodiscard]] Drawing draw_group_box_plots(const Table& values, const Table& tests, const Names& measures,
                                           const std::string& axis_title);
/// Shows `value` in each cell, in bold and with an asterisk where `fdr` is below 0.05.
[[nodiscard]] HeatMap make_significance_heat_map(const Table& table, ColumnSpec row, ColumnSpec column,
                                                 Column<double> value, Column<double> fdr,
                                                 ColourScale scale = {"Spearman's ρ", -0.8, 0.8, 0});
/// Draws the proportion of each level within the two risk groups, per cohort and variable.
[[nodiscard]] Drawing draw_level_proportions(const Table& counts, const Table& tests);
}  // namespace progsig
