#pragma once
#include <concepts>

#include "core/types.hpp"

namespace progsig {
struct Assay;

/// A number or a string. The default is a missing number, which is written as NA.
class Cell {
public:
    Cell() = default;
    Cell(double number) : number_(number) {}
    template <std::integral Integer>
    Cell(Integer count) : number_(static_cast<double>(count)) {}
    Cell(std::string text) : text_(std::move(text)), is_text_(true) {}
    Cell(std::string_view text) : Cell(std::string(text)) {}
    Cell(const char* text) : Cell(std::string(text)) {}

    [[nodiscard]] bool is_text() const { return is_text_; }
    /// `missing` for a string cell.
    [[nodiscard]] double number() const { return number_; }
    /// Returns the string, the number to 10 significant digits, or "NA".
    [[nodiscard]] std::string to_string() const;

private:
    double number_ = missing;
    std::string text_;
    bool is_text_ = false;
};

/// How the report prints a column's cells.
enum class ColumnFormat { plain, p_value, gene_set };

/// A column of any type. Its strings are not owned. The default has an empty name, which denotes no column.
struct ColumnSpec {
    constexpr ColumnSpec() = default;
    constexpr explicit ColumnSpec(std::string_view column_name, ColumnFormat cell_format = ColumnFormat::plain,
                                  std::string_view heading = {})
        : name(column_name), label(heading), format(cell_format) {}
    [[nodiscard]] constexpr bool empty() const { return name.empty(); }

    std::string_view name;
    std::string_view label;  // the report's heading; if empty, `name` in sentence case
    ColumnFormat format = ColumnFormat::plain;
};

/// A column whose cells are NA or a `Value`: double, std::string, or bool (stored as 0 or 1).
template <class Value>
struct Column : ColumnSpec {
    using ColumnSpec::ColumnSpec;
};

[[nodiscard]] Names get_column_names(std::span<const ColumnSpec> columns);

/// A table's name and its fixed columns, in order. The table may have further columns that depend on the data.
class TableSchema {
public:
    constexpr TableSchema(std::string_view name, std::span<const ColumnSpec> columns)
        : name_(name), columns_(columns) {}

    [[nodiscard]] constexpr std::string_view get_name() const { return name_; }
    [[nodiscard]] constexpr std::span<const ColumnSpec> get_columns() const { return columns_; }
    /// Returns the fixed column of that name, or else one with the default label and format that refers to `name`.
    [[nodiscard]] ColumnSpec get_column_spec(std::string_view name) const;
    /// The name, for lists of tables.
    operator std::string() const { return std::string(name_); }

private:
    std::string_view name_;
    std::span<const ColumnSpec> columns_;
};

/// A result of row_count() x column_names().size() cells: printed by commands, plotted in figures and returned to R.
/// A column is given by its name or by its schema's constant; an unknown one throws std::logic_error.
/// Row and column indices start at 0 and are not checked.
class Table {
public:
    Table() = default;
    explicit Table(Names column_names) : column_names_(std::move(column_names)) {}
    /// No rows, and the schema's fixed columns followed by `data_columns`.
    explicit Table(const TableSchema& schema, const Names& data_columns = {});
    /// Samples x features, after a first column named `sample`.
    [[nodiscard]] static Table from_assay(const Assay& assay);

    /// Throws std::logic_error unless there is one cell per column.
    void add_row(std::vector<Cell> cells);
    /// Appends the rows of a table with the same columns. A table without columns adopts those of `other`.
    /// Throws std::logic_error if the column names differ.
    void append(const Table& other);
    /// Returns a copy with a new first column that holds `value` in every row, such as the cohort's name.
    [[nodiscard]] Table prepend_column(ColumnSpec column, const Cell& value) const;
    void set_cell(size_t row, size_t column, Cell value) {
        cells_[row * column_names_.size() + column] = std::move(value);
    }

    [[nodiscard]] size_t row_count() const { return column_names_.empty() ? 0 : cells_.size() / column_names_.size(); }
    [[nodiscard]] const Names& column_names() const { return column_names_; }
    [[nodiscard]] bool has_column(std::string_view column) const;
    [[nodiscard]] size_t get_column_index(std::string_view column) const;
    [[nodiscard]] const Cell& get_cell(size_t row, size_t column) const {
        return cells_[row * column_names_.size() + column];
    }
    /// NaN for a string or NA.
    [[nodiscard]] double get_number(size_t row, std::string_view column) const;
    /// Cell::to_string(), so a number is formatted.
    [[nodiscard]] std::string get_string(size_t row, std::string_view column) const;
    /// One element per row, as get_number() and get_string() return it.
    [[nodiscard]] Vector numbers(std::string_view column) const;
    [[nodiscard]] Names get_strings(std::string_view column) const;
    /// Returns the column's unique strings in order of first occurrence.
    [[nodiscard]] Names get_unique_strings(std::string_view column) const;

    /// Return copies, with the rows or columns in the given order.
    [[nodiscard]] Table select_rows(const Indices& row_indices) const;
    [[nodiscard]] Table select_columns(const Names& column_names) const;
    /// Returns the rows whose `column` equals `value`.
    [[nodiscard]] Table filter_rows(std::string_view column, std::string_view value) const;

    // The same by typed column. Any column can be read as text, but only a Column<double> as numbers.
    [[nodiscard]] bool has_column(ColumnSpec column) const { return has_column(column.name); }
    [[nodiscard]] double get_number(size_t row, Column<double> column) const { return get_number(row, column.name); }
    /// False for NA.
    [[nodiscard]] bool get_flag(size_t row, Column<bool> column) const { return get_number(row, column.name) == 1; }
    [[nodiscard]] std::string get_string(size_t row, ColumnSpec column) const { return get_string(row, column.name); }
    [[nodiscard]] Vector numbers(Column<double> column) const { return numbers(column.name); }
    [[nodiscard]] Names get_strings(ColumnSpec column) const { return get_strings(column.name); }
    [[nodiscard]] Names get_unique_strings(ColumnSpec column) const { return get_unique_strings(column.name); }
    [[nodiscard]] Table filter_rows(ColumnSpec column, std::string_view value) const {
        return filter_rows(column.name, value);
    }
    /// Returns the rows in which `column` is true.
    [[nodiscard]] Table filter_rows(Column<bool> column) const { return filter_rows(column.name, "1"); }

protected:
    /// add_row() without an allocation; moves from `cells`.
    void move_row(std::span<Cell> cells);

private:
    Names column_names_;
    std::vector<Cell> cells_;  // row-major
};
}  // namespace progsig
