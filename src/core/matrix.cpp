#include "core/matrix.hpp"

#include <algorithm>
#include <stdexcept>

namespace progsig {
Matrix::Matrix(size_t row_count, size_t column_count, double fill_value)
    : row_count_(row_count), column_count_(column_count), values_(row_count * column_count, fill_value) {}

Matrix::Matrix(size_t row_count, size_t column_count, Vector values)
    : row_count_(row_count), column_count_(column_count), values_(std::move(values)) {
    if (values_.size() != row_count * column_count)
        throw std::logic_error("Matrix: values.size() differs from row_count * column_count");
}

Matrix Matrix::from_columns(const std::vector<Vector>& columns) {
    Matrix matrix;
    for (const Vector& column : columns) matrix.append_column(column);
    return matrix;
}

Vector Matrix::copy_row(size_t i) const {
    Vector result(column_count_);
    for (size_t j = 0; j < column_count_; ++j) result[j] = (*this)(i, j);
    return result;
}

Matrix Matrix::select_rows(const Indices& row_indices) const {
    Matrix result(row_indices.size(), column_count_);
    for (size_t j = 0; j < column_count_; ++j)
        for (size_t i = 0; i < row_indices.size(); ++i) result(i, j) = (*this)(row_indices[i], j);
    return result;
}

Matrix Matrix::select_columns(const Indices& column_indices) const {
    Vector selected;
    selected.reserve(row_count_ * column_indices.size());
    for (const size_t j : column_indices) append(selected, column(j));
    return {row_count_, column_indices.size(), std::move(selected)};
}

Matrix Matrix::transpose() const {
    constexpr size_t tile_size = 32;  // columns whose current cache lines stay in L1
    Matrix result(column_count_, row_count_);
    for (size_t first = 0; first < column_count_; first += tile_size)
        for (size_t i = 0; i < row_count_; ++i)
            for (size_t j = first; j < std::min(first + tile_size, column_count_); ++j) result(j, i) = (*this)(i, j);
    return result;
}

void Matrix::append_column(Values column) {
    if (column_count_ == 0) row_count_ = column.size();
    if (column.size() != row_count_)
        throw std::logic_error("Matrix::append_column: the column length differs from row_count()");
    append(values_, column);
    ++column_count_;
}

void Matrix::append_rows(const Matrix& other) {
    if (row_count_ == 0) column_count_ = other.column_count_;
    if (other.column_count_ != column_count_) throw std::logic_error("Matrix::append_rows: the column counts differ");
    Vector stacked;
    stacked.reserve(values_.size() + other.values_.size());
    for (size_t j = 0; j < column_count_; ++j) {
        append(stacked, column(j));
        append(stacked, other.column(j));
    }
    values_ = std::move(stacked);
    row_count_ += other.row_count_;
}
}  // namespace progsig
