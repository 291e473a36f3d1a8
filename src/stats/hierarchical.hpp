#pragma once
#include "stats/distances.hpp"

namespace progsig {
enum class Linkage {
    average,
    complete,
    ward  // on Euclidean distances: R's ward.D2
};

/// Nodes 0 ... n - 1 are the items, and merge m creates node n + m.
struct Dendrogram {
    struct Merge {
        size_t left = 0;  // the lower-numbered node
        size_t right = 0;
        double height = 0;
    };
    std::vector<Merge> merges;  // by ascending height
    Indices order;              // the items from left to right, as R's hclust draws them

    /// Returns each item's cluster in a cut into `cluster_count` clusters: 0, 1, ... in order of first occurrence.
    [[nodiscard]] Indices cut_into_clusters(size_t cluster_count) const;
    /// Like cut_into_clusters, applying the merges up to `height`.
    [[nodiscard]] Indices cut_at_height(double height) const;
    /// For drawing: the height at which each leaf of `order` first shares a cluster with the next; the last is
    /// `missing`.
    [[nodiscard]] Vector compute_adjacent_merge_heights() const;
};

/// Agglomerative clustering by the nearest-neighbour chain (Murtagh 1983): O(n^2), reusing the memory of `distances`.
/// For a heat map: cluster_hierarchically(compute_column_distances(x, Metric::euclidean), Linkage::complete).order.
[[nodiscard]] Dendrogram cluster_hierarchically(Distances distances, Linkage linkage = Linkage::average);

/// Returns the items of each cluster, given each item's cluster. Items in cluster `invalid_index` are omitted.
[[nodiscard]] std::vector<Indices> group_by_cluster(const Indices& clusters);
}  // namespace progsig
