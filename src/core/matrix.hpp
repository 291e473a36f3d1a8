#pragma once
#include "core/types.hpp"

namespace progsig {
/// Dense and column-major. Data are samples x features throughout, so that one gene's values are contiguous.
/// Indices are 0-based and are not checked.
class Matrix {
public:
    Matrix() = default;
    Matrix(size_t row_count, size_t column_count, double fill_value = 0);
    /// Takes ownership of row_count * column_count values in column-major order.
    Matrix(size_t row_count, size_t column_count, Vector values);
    /// All columns must have the same length.
    [[nodiscard]] static Matrix from_columns(const std::vector<Vector>& columns);

    [[nodiscard]] size_t row_count() const { return row_count_; }
    [[nodiscard]] size_t column_count() const { return column_count_; }
    double& operator()(size_t row, size_t column) { return values_[column * row_count_ + row]; }
    double operator()(size_t row, size_t column) const { return values_[column * row_count_ + row]; }
    [[nodiscard]] std::span<double> column(size_t j) { return {values_.data() + j * row_count_, row_count_}; }
    [[nodiscard]] Values column(size_t j) const { return {values_.data() + j * row_count_, row_count_}; }
    [[nodiscard]] std::span<double> values() { return values_; }
    [[nodiscard]] Values values() const { return values_; }

    [[nodiscard]] Vector copy_row(size_t i) const;
    [[nodiscard]] Matrix select_rows(const Indices& row_indices) const;
    [[nodiscard]] Matrix select_columns(const Indices& column_indices) const;
    [[nodiscard]] Matrix transpose() const;
    /// The first column appended to an empty matrix sets its row count.
    void append_column(Values column);
    /// Appends the rows of `other`, which must have the same column count.
    void append_rows(const Matrix& other);

    bool operator==(const Matrix&) const = default;

private:
    size_t row_count_ = 0;
    size_t column_count_ = 0;
    Vector values_;
};
}  // namespace progsig
