#pragma once
#include "core/matrix.hpp"
#include "core/random.hpp"

namespace progsig {
/// k-means by Hartigan's (1975) method: an item changes cluster whenever that lowers the sum of squares, allowing for
/// the shift of both centres. It uses only the items' inner products, so the cost of a fit is independent of the
/// feature count, and fits on subsets share one Gram matrix.
class KMeans {
public:
    /// Items are the rows of x.
    explicit KMeans(Matrix x);
    /// Returns the cluster (0 ... k - 1) of each of `items`, starting from k random items as centres. None is empty.
    [[nodiscard]] Indices fit_clusters(const Indices& items, size_t k, Random& random) const;

private:
    size_t stride_;                // the item count, padded to whole SIMD vectors
    std::vector<float> products_;  // of the centred items; `stride_` values per item
    std::vector<float> squared_norms_;
};
}  // namespace progsig
