#include "cache/serialisation.hpp"

namespace progsig {
void save(OutputArchive& archive, const Matrix& matrix) {
    archive(matrix.row_count(), matrix.column_count(),
            cereal::binary_data(matrix.values().data(), matrix.values().size_bytes()));
}

void load(InputArchive& archive, Matrix& matrix) {
    size_t row_count = 0;
    size_t column_count = 0;
    archive(row_count, column_count);
    matrix = Matrix(row_count, column_count);
    archive(cereal::binary_data(matrix.values().data(), matrix.values().size_bytes()));
}

void save(OutputArchive& archive, const Table& table) {
    archive(table.column_names(), table.row_count());
    for (size_t row = 0; row < table.row_count(); ++row)
        for (size_t column = 0; column < table.column_names().size(); ++column) {
            const Cell& cell = table.get_cell(row, column);
            cell.is_text() ? archive(true, cell.to_string()) : archive(false, cell.number());
        }
}

void load(InputArchive& archive, Table& table) {
    Names columns;
    size_t row_count = 0;
    archive(columns, row_count);
    table = Table(columns);
    const auto read_value = [&]<class Value>(Value value) {
        archive(value);
        return value;
    };
    for (size_t row = 0; row < row_count; ++row) {
        std::vector<Cell> cells(columns.size());
        for (Cell& cell : cells) cell = read_value(false) ? Cell(read_value(std::string())) : Cell(read_value(0.0));
        table.add_row(std::move(cells));
    }
}

PROGSIG_CACHED_TYPE(bool)
PROGSIG_CACHED_TYPE(size_t)
PROGSIG_CACHED_TYPE(double)
PROGSIG_CACHED_TYPE(std::string)
PROGSIG_CACHED_TYPE(Vector)
PROGSIG_CACHED_TYPE(Names)
}  // namespace progsig
