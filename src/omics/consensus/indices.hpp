#pragma once
#include "stats/distances.hpp"

namespace progsig {
/// One cluster validity index, evaluated on several partitions.
struct ClusterValidityIndex {
    std::string name;
    Vector values;                          // one per partition; `missing` where undefined
    size_t best_partition = invalid_index;  // the partition with the best value
};

/// Eight Euclidean indices of Charrad et al. (2014): Calinski-Harabasz, silhouette, Davies-Bouldin, Dunn, C-index,
/// Krzanowski-Lai, point-biserial and Ratkowsky-Lance. Items are the rows of x. The partitions are into 2, 3, ...
/// clusters, and each gives every item's cluster (0, 1, ...; none empty).
[[nodiscard]] std::vector<ClusterValidityIndex> compute_cluster_validity(const Matrix& x,
                                                                         const std::vector<Indices>& partitions);
}  // namespace progsig
