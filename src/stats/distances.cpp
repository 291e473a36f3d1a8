#include "stats/distances.hpp"

#include "core/parallel.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

namespace progsig {
Distances Distances::select_items(const Indices& item_indices) const {
    Distances selected(item_indices.size());
    for (size_t i = 1; i < item_indices.size(); ++i)
        for (size_t j = 0; j < i; ++j) selected.row(i)[j] = (*this)(item_indices[i], item_indices[j]);
    return selected;
}

// Both metrics follow from inner products. Moving the origin to the centroid keeps |a|^2 + |b|^2 - 2 a'b accurate.
Distances compute_column_distances(Matrix x, Metric metric) {
    const size_t length = x.row_count();
    const size_t item_count = x.column_count();
    if (metric == Metric::pearson) {
        for (size_t j = 0; j < item_count; ++j) standardise_values(x.column(j));
    } else {
        const Vector centroid = multiply_matrix(x, Vector(item_count, 1.0 / item_count));
        for (size_t j = 0; j < item_count; ++j)
            for (size_t i = 0; i < length; ++i) x(i, j) -= centroid[i];
    }
    Vector squared_norms(item_count);
    for (size_t j = 0; j < item_count; ++j) squared_norms[j] = compute_dot_product(x.column(j), x.column(j));

    Distances distances(item_count);
    parallel_for_blocks(item_count, 128, [&](size_t begin, size_t end) {
        Matrix products(end, end - begin);
        gemm(Transpose::yes, Transpose::no, end, end - begin, length, 1.0, x.values().data(), length,
             x.column(begin).data(), length, 0.0, products.values().data(), end);
        for (size_t i = begin; i < end; ++i)
            for (size_t j = 0; j < i; ++j) {
                const double product = products(j, i - begin);
                distances.row(i)[j] = metric == Metric::pearson
                                          ? std::max(0.0, 1 - product / std::max(1.0, length - 1.0))
                                          : std::sqrt(std::max(0.0, squared_norms[i] + squared_norms[j] - 2 * product));
            }
    });
    return distances;
}
}  // namespace progsig
