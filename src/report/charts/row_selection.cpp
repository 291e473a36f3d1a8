#include "report/charts/row_selection.hpp"

#include "report/plot/label_formatting.hpp"
#include "report/plot/layout.hpp"
#include "stats/summary.hpp"

namespace progsig {
Table sort_rows_ascending(const Table& table, Values key, size_t max_count) {
    Vector sort_keys(key.begin(), key.end());
    for (double& value : sort_keys)
        if (std::isnan(value)) value = infinity;
    Indices order = argsort_ascending(sort_keys);
    order.resize(std::min(max_count, order.size()));
    return table.select_rows(order);
}

Table sort_rows_descending(const Table& table, Values key, size_t max_count) {
    Vector negated(key.begin(), key.end());
    for (double& value : negated) value = -value;
    return sort_rows_ascending(table, negated, max_count);
}

Table add_computed_column(const Table& table, ColumnSpec column, const std::function<Cell(size_t)>& make_cell) {
    Names columns = table.column_names();
    columns.emplace_back(column.name);
    Table extended(columns);
    for (size_t row = 0; row < table.row_count(); ++row) {
        std::vector<Cell> cells;
        append(cells, std::span(&table.get_cell(row, 0), table.column_names().size()));
        cells.push_back(make_cell(row));
        extended.add_row(std::move(cells));
    }
    return extended;
}

Table apply_sentence_case(const Table& table, ColumnSpec column) {
    Table copy(table.column_names());
    for (size_t row = 0; row < table.row_count(); ++row) {
        std::vector<Cell> cells;
        cells.reserve(table.column_names().size());
        for (size_t j = 0; j < table.column_names().size(); ++j)
            cells.push_back(table.column_names()[j] == column.name
                                ? to_sentence_case(table.get_cell(row, j).to_string())
                                : table.get_cell(row, j));
        copy.add_row(std::move(cells));
    }
    return copy;
}

Table select_top_rows_by_magnitude(const Table& table, Column<double> column, size_t max_count) {
    Vector magnitudes = table.numbers(column);
    for (double& magnitude : magnitudes) magnitude = std::abs(magnitude);
    const Table top_rows = sort_rows_descending(table, magnitudes, max_count);
    return sort_rows_descending(top_rows, top_rows.numbers(column));
}

Table filter_numeric_rows(const Table& table, Column<double> column) {
    const Vector values = table.numbers(column);
    return table.select_rows(find_indices(values.size(), [&](size_t i) { return !std::isnan(values[i]); }));
}

Table select_first_levels(const Table& table, ColumnSpec column, size_t max_count) {
    const RowGroups groups(table, column);
    return table.select_rows(
        find_indices(table.row_count(), [&](size_t i) { return groups.level_indices[i] < max_count; }));
}

Table select_first_groups(const Table& table, ColumnSpec column, size_t max_rows) {
    size_t level_count = 0;
    size_t row_count = 0;
    for (const Indices& group : RowGroups(table, column).row_indices) {
        row_count += group.size();
        if (row_count <= max_rows) ++level_count;
    }
    return select_first_levels(table, column, std::max<size_t>(level_count, 1));
}

Table filter_matching_rows(const Table& table, const Table& reference, std::initializer_list<ColumnSpec> columns) {
    const auto filter_by = [&](const Table& source, ColumnSpec column) {
        return source.filter_rows(column, reference.get_string(0, column));
    };
    Table rows = filter_by(table, *columns.begin());
    for (const ColumnSpec& column : std::span(columns).subspan(1)) rows = filter_by(rows, column);
    return rows;
}
}  // namespace progsig
