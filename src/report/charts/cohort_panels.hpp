#pragma once
#include "report/charts/charts.hpp"
#include "report/charts/forest.hpp"

// Helpers for figures of tables with the columns `cohort` and `basis`.
namespace progsig {
/// Minimum number of cases (event by the horizon) or controls (followed beyond it) for a reliable curve.
inline constexpr double min_cases_or_controls = 5;

/// Returns a label such as "TCGA (training)": the cohort name and the basis of its estimates.
[[nodiscard]] std::string format_cohort_label(const Table& table, size_t row = 0);
/// Returns one caption sentence, with a leading space, defining each basis in `table`. Empty if `table` is null.
[[nodiscard]] std::string format_basis_caption(const Table* table);
/// Returns a copy with the column `label`, from format_cohort_label().
[[nodiscard]] Table add_cohort_labels(const Table& table);
/// A panel for each cohort, titled with its label.
[[nodiscard]] std::vector<Panel> make_cohort_panels(const Table& table,
                                                    const std::function<Panel(const Table& rows)>& make_panel);

/// A row for each cohort, with its patients and events, and a diamond for each row of the cohort "pooled".
[[nodiscard]] ForestPlot make_cohort_forest(const Table& table, ForestColumns columns);
PROGSIG_COLUMNS(ComparedEstimates, (text, name, side), (number, value, lower, upper));
/// Plots ComparedEstimates by name, coloured by side in the order of `sides`.
[[nodiscard]] Plot make_compared_estimates_chart(const Table& estimates, const std::string& measure,
                                                 const Names& sides = {});
/// Plots the score beside each comparator, from a table with the paired columns of schema::score_against.
[[nodiscard]] Plot make_paired_dot_chart(const Table& rows, ColumnSpec comparator_column, const std::string& measure,
                                         const std::string& comparator_kind);
}  // namespace progsig
