#pragma once
#include "core/matrix.hpp"

namespace progsig {
/// Removes from x, in place, its mean and its projection on `direction` (centred and of unit norm, or empty), then
/// scales it to unit norm. Returns false if the residual is numerically zero.
bool to_unit_residual(std::span<double> x, Values direction = {});

/// Columns as unit residuals in single precision, so that inner products are (partial) correlations, accurate to 1e-6.
class UnitColumns {
public:
    /// Columns with a zero residual, such as constant ones, are dropped.
    explicit UnitColumns(const Matrix& x, Values direction = {});
    [[nodiscard]] size_t size() const { return source_indices_.size(); }
    /// The index in x of each retained column.
    [[nodiscard]] const Indices& source_indices() const { return source_indices_; }
    [[nodiscard]] std::span<const float> column(size_t j) const {
        return {values_.data() + j * row_count_, row_count_};
    }

    /// Writes the correlations of this matrix's first `count` columns with columns [begin, end) of `other`:
    /// `count` consecutive values for each of the latter, `stride` apart.
    void correlate(size_t count, const UnitColumns& other, size_t begin, size_t end, float* out, size_t stride) const;

private:
    size_t row_count_;
    Indices source_indices_;
    std::vector<float> values_;
};
}  // namespace progsig
