#include "core/table.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/assay.hpp"
#include "core/format.hpp"
#include "core/names.hpp"

namespace progsig {
std::string Cell::to_string() const {
    if (is_text_) return text_;
    if (std::isnan(number_)) return "NA";
    if (std::isinf(number_)) return number_ > 0 ? "Inf" : "-Inf";
    return format_text("{:.10g}", number_ + 0.0);  // adding zero turns -0 into 0
}

Names get_column_names(std::span<const ColumnSpec> columns) {
    Names names;
    for (const ColumnSpec& column : columns) names.emplace_back(column.name);
    return names;
}

ColumnSpec TableSchema::get_column_spec(std::string_view name) const {
    const auto match = std::ranges::find(columns_, name, &ColumnSpec::name);
    return match == columns_.end() ? ColumnSpec(name) : *match;
}

Table::Table(const TableSchema& schema, const Names& data_columns)
    : column_names_(get_column_names(schema.get_columns())) {
    progsig::append(column_names_, data_columns);
}

Table Table::from_assay(const Assay& assay) {
    Table table(Names{"sample"});
    progsig::append(table.column_names_, assay.features);
    for (size_t i = 0; i < assay.samples.size(); ++i) {
        table.cells_.emplace_back(assay.samples[i]);
        progsig::append(table.cells_, assay.values.copy_row(i));
    }
    return table;
}

void Table::add_row(std::vector<Cell> cells) {
    move_row(cells);
}

void Table::move_row(std::span<Cell> cells) {
    if (cells.size() != column_names_.size())
        throw std::logic_error("Table::add_row: the cell count differs from the column count");
    std::move(cells.begin(), cells.end(), std::back_inserter(cells_));
}

void Table::append(const Table& other) {
    if (other.column_names_.empty()) return;
    if (column_names_.empty()) column_names_ = other.column_names_;
    if (column_names_ != other.column_names_) throw std::logic_error("Table::append: the column names differ");
    progsig::append(cells_, other.cells_);
}

Table Table::prepend_column(ColumnSpec column, const Cell& value) const {
    Table result(Names{std::string(column.name)});
    progsig::append(result.column_names_, column_names_);
    for (size_t i = 0; i < row_count(); ++i) {
        result.cells_.push_back(value);
        progsig::append(result.cells_, std::span(&get_cell(i, 0), column_names_.size()));
    }
    return result;
}

bool Table::has_column(std::string_view column) const {
    return std::find(column_names_.begin(), column_names_.end(), column) != column_names_.end();
}

size_t Table::get_column_index(std::string_view column) const {
    const auto match = std::find(column_names_.begin(), column_names_.end(), column);
    if (match == column_names_.end()) throw std::logic_error(format_text("a table has no column '{}'", column));
    return match - column_names_.begin();
}

double Table::get_number(size_t row, std::string_view column) const {
    return get_cell(row, get_column_index(column)).number();
}

std::string Table::get_string(size_t row, std::string_view column) const {
    return get_cell(row, get_column_index(column)).to_string();
}

Vector Table::numbers(std::string_view column) const {
    const size_t j = get_column_index(column);
    Vector result(row_count());
    for (size_t i = 0; i < result.size(); ++i) result[i] = get_cell(i, j).number();
    return result;
}

Names Table::get_strings(std::string_view column) const {
    const size_t j = get_column_index(column);
    Names result(row_count());
    for (size_t i = 0; i < result.size(); ++i) result[i] = get_cell(i, j).to_string();
    return result;
}

Names Table::get_unique_strings(std::string_view column) const {
    return compute_name_union(get_strings(column), {});
}

Table Table::select_rows(const Indices& row_indices) const {
    Table result(column_names_);
    result.cells_.reserve(row_indices.size() * column_names_.size());
    for (const size_t i : row_indices) progsig::append(result.cells_, std::span(&get_cell(i, 0), column_names_.size()));
    return result;
}

Table Table::select_columns(const Names& column_names) const {
    Indices column_indices;
    for (const std::string& column : column_names) column_indices.push_back(get_column_index(column));
    Table result(column_names);
    for (size_t i = 0; i < row_count(); ++i)
        for (const size_t j : column_indices) result.cells_.push_back(get_cell(i, j));
    return result;
}

Table Table::filter_rows(std::string_view column, std::string_view value) const {
    const size_t j = get_column_index(column);
    return select_rows(find_indices(row_count(), [&](size_t i) { return get_cell(i, j).to_string() == value; }));
}
}  // namespace progsig
