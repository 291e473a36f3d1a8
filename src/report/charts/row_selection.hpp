#pragma once
#include <functional>
#include "results/schema.hpp"

namespace progsig {
/// The columns that figures append to a table with add_computed_column().
PROGSIG_COLUMNS(PlotColumns, (text, label, heading, name, term, horizon, ruler, sign, state, kept, effect),
                (text, sides, share, c_trait_text, c_both_text), (number, rank, percent, evidence, log_ratio, fitted));

// Selecting, sorting and relabelling the rows that a figure shows.

/// The first `max_count` rows in ascending order of `key`; missing keys last.
[[nodiscard]] Table sort_rows_ascending(const Table& table, Values key, size_t max_count = invalid_index);
/// The first `max_count` rows in descending order of `key`; missing keys last.
[[nodiscard]] Table sort_rows_descending(const Table& table, Values key, size_t max_count = invalid_index);
/// Returns a copy with `column` appended, whose cells are `make_cell(row_index)`.
[[nodiscard]] Table add_computed_column(const Table& table, ColumnSpec column,
                                        const std::function<Cell(size_t)>& make_cell);
/// Returns a copy with to_sentence_case() applied to `column`.
[[nodiscard]] Table apply_sentence_case(const Table& table, ColumnSpec column);
/// The `max_count` rows with the largest absolute `column`, from its highest value to its lowest.
[[nodiscard]] Table select_top_rows_by_magnitude(const Table& table, Column<double> column, size_t max_count);

/// The rows in which `column` is a number.
[[nodiscard]] Table filter_numeric_rows(const Table& table, Column<double> column);
/// The rows whose `column` is one of its first `max_count` distinct values.
[[nodiscard]] Table select_first_levels(const Table& table, ColumnSpec column, size_t max_count);
/// The rows of as many leading levels of `column` as fit in `max_rows`; at least one level.
[[nodiscard]] Table select_first_groups(const Table& table, ColumnSpec column, size_t max_rows);
/// The rows of `table` that match the first row of `reference` in all `columns`, of which there is at least one.
[[nodiscard]] Table filter_matching_rows(const Table& table, const Table& reference,
                                         std::initializer_list<ColumnSpec> columns);
}  // namespace progsig
