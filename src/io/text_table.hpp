#pragma once
#include "io/cell_parsing.hpp"

namespace progsig {
/// A column of text with the source location of each cell, for error messages.
struct TextColumn {
    std::string name;
    std::string source;
    Names cells;
    Indices line_numbers;  // each cell's row in the file
    Decimal decimal = Decimal::detect;

    [[nodiscard]] bool is_missing(size_t row) const { return is_missing_text(cells[row]); }
    /// True if every cell is a number or missing, and at least one is a number.
    [[nodiscard]] bool is_numeric() const;
    /// Returns the distinct non-missing values, in order of first appearance.
    [[nodiscard]] Names get_distinct_values() const;
    /// Missing-value markers become `missing`. For other non-numeric text, throws an InputError that names the cell.
    [[nodiscard]] Vector parse_numbers() const;
    /// An `invalid_index` row gives an empty cell.
    [[nodiscard]] TextColumn select_rows(const Indices& row_indices) const;
    /// Throws an InputError that starts with the file, row and column.
    [[noreturn]] void throw_cell_error(size_t row, std::string_view message) const;
};

struct TextTable {
    std::string source;
    std::vector<TextColumn> columns;
    bool in_sample_order = false;  // rows are unnamed and follow the matrix's sample order

    [[nodiscard]] size_t row_count() const { return columns.empty() ? 0 : columns.front().cells.size(); }
    /// Finds a column by exact name, or else ignoring case and punctuation. Returns null if there is none. Throws
    /// InputError if two columns with different contents match `name`.
    [[nodiscard]] const TextColumn* find_column(std::string_view name) const;
    /// Returns the column of the first of `names` that is present, or null.
    [[nodiscard]] const TextColumn* find_any_column(const Names& names) const;
    /// Like find_any_column, but defaults to the first column.
    [[nodiscard]] const TextColumn& find_id_column_or_first(const Names& names) const;
    /// Returns the only column other than `ids`, or else the only other numeric column, or null.
    [[nodiscard]] const TextColumn* find_value_column(const TextColumn& ids) const;
    /// These throw an InputError that suggests the nearest name.
    [[nodiscard]] const TextColumn& get_column(std::string_view name) const;
    [[nodiscard]] const Names& get_cells(std::string_view name) const { return get_column(name).cells; }
    [[nodiscard]] Vector parse_numbers(std::string_view name) const { return get_column(name).parse_numbers(); }

    [[nodiscard]] TextTable select_rows(const Indices& row_indices) const;
    /// Appends a derived column, which reuses the first column's line numbers.
    void add_column(std::string name, Names cells);
    /// Like add_column, but inserts it as the first column.
    void add_id_column(std::string name, Names cells);
};

struct TableOptions {
    std::string sheet;  // workbook sheet or object in an R file; empty selects the first
    Decimal decimal = Decimal::detect;
    Names selected_columns;  // columns to read, if present; empty selects all
};

/// A table with a header, from delimited text (see find_table), a workbook, an R file or a GEO platform file.
[[nodiscard]] TextTable read_text_table(const InputSource& input, const TableOptions& options = {});
[[nodiscard]] TextTable parse_text_table(std::string_view text, const std::string& source,
                                         const TableOptions& options = {});
struct TableLayout;
[[nodiscard]] TextTable to_text_table(const TableLayout& layout, const TableOptions& options = {});
}  // namespace progsig
