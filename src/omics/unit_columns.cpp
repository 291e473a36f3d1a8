#include "omics/unit_columns.hpp"

#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
bool to_unit_residual(std::span<double> x, Values direction) {
    if (is_constant(x)) return false;
    const double centre = compute_mean(x);
    for (double& value : x) value -= centre;
    const double initial_squared_norm = compute_dot_product(x, x);
    if (!direction.empty()) {
        const double projection = compute_dot_product(x, direction);
        for (size_t i = 0; i < x.size(); ++i) x[i] -= projection * direction[i];
    }
    const double residual_squared_norm = compute_dot_product(x, x);
    if (!(residual_squared_norm > 1e-16 * initial_squared_norm)) return false;
    const double scale = 1 / std::sqrt(residual_squared_norm);
    for (double& value : x) value *= scale;
    return true;
}

UnitColumns::UnitColumns(const Matrix& x, Values direction) : row_count_(x.row_count()) {
    values_.reserve(x.values().size());
    Vector residual;
    for (size_t j = 0; j < x.column_count(); ++j) {
        residual.assign(x.column(j).begin(), x.column(j).end());
        if (!to_unit_residual(residual, direction)) continue;
        source_indices_.push_back(j);
        append(values_, residual);
    }
}

void UnitColumns::correlate(size_t count, const UnitColumns& other, size_t begin, size_t end, float* out,
                            size_t stride) const {
    gemm(Transpose::yes, Transpose::no, count, end - begin, row_count_, 1.0F, values_.data(), row_count_,
         other.column(begin).data(), row_count_, 0.0F, out, stride);
}
}  // namespace progsig
