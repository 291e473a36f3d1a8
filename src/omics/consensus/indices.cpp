#include "omics/consensus/indices.hpp"

#include <array>
#include <numeric>

#include "core/parallel.hpp"
#include "stats/hierarchical.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
struct CentroidValidityIndices {
    double calinski_harabasz = 0;
    double davies_bouldin = 0;
    double ratkowsky_lance = 0;
    double within_sum_of_squares = 0;
    double total_sum_of_squares = 0;
};

CentroidValidityIndices compute_centroid_validity(const Matrix& x, const std::vector<Indices>& members) {
    const size_t k = members.size();
    Matrix centres(x.column_count(), k);
    Vector within(k);
    double between = 0;
    Vector explained;
    for (size_t j = 0; j < x.column_count(); ++j) {
        const double centre = compute_mean(x.column(j));
        double feature_between = 0;
        for (size_t c = 0; c < k; ++c) {
            const Vector values = select_elements(x.column(j), members[c]);
            centres(j, c) = compute_mean(values);
            feature_between += values.size() * std::pow(centres(j, c) - centre, 2);
            if (values.size() > 1) within[c] += compute_variance(values) * (values.size() - 1);
        }
        between += feature_between;
        if (!is_constant(x.column(j)))
            explained.push_back(std::sqrt(feature_between / (compute_variance(x.column(j)) * (x.row_count() - 1))));
    }
    const Distances centre_distances = compute_column_distances(centres, Metric::euclidean);
    const auto compute_radius = [&](size_t c) { return std::sqrt(within[c] / members[c].size()); };
    Vector overlap(k);
    for (size_t a = 0; a < k; ++a)
        for (size_t b = 0; b < k; ++b)
            if (a != b)
                overlap[a] = std::max(overlap[a], (compute_radius(a) + compute_radius(b)) / centre_distances(a, b));
    return {between / (k - 1) / (compute_sum(within) / (x.row_count() - k)), compute_mean(overlap),
            compute_mean(explained) / std::sqrt(k), compute_sum(within), compute_sum(within) + between};
}

struct PairwiseValidityIndices {
    double silhouette = 0;
    double dunn = 0;
    double c_index = 0;

    double point_biserial = 0;
};

/// `sorted` holds all distances in ascending order, and `distance_sd` is their standard deviation.
PairwiseValidityIndices compute_pairwise_validity(const Distances& distances, std::span<const float> sorted,
                                                  double distance_sd, const Indices& labels,
                                                  const std::vector<Indices>& members) {
    Matrix distance_sums(members.size(), labels.size());
    double max_diameter = 0;
    double min_separation = infinity;
    for (size_t i = 1; i < labels.size(); ++i)
        for (size_t j = 0; j < i; ++j) {
            const double distance = distances.row(i)[j];
            distance_sums(labels[j], i) += distance;
            distance_sums(labels[i], j) += distance;
            max_diameter = std::max(max_diameter, labels[i] == labels[j] ? distance : 0);
            min_separation = std::min(min_separation, labels[i] == labels[j] ? infinity : distance);
        }
    double silhouette = 0;
    double within = 0;
    for (size_t i = 0; i < labels.size(); ++i) {
        if (members[labels[i]].size() == 1) continue;
        within += distance_sums(labels[i], i) / 2;
        const double own_cluster_distance = distance_sums(labels[i], i) / (members[labels[i]].size() - 1);
        double nearest_cluster_distance = infinity;
        for (size_t c = 0; c < members.size(); ++c)
            if (c != labels[i])
                nearest_cluster_distance = std::min(nearest_cluster_distance, distance_sums(c, i) / members[c].size());
        if (own_cluster_distance != nearest_cluster_distance)
            silhouette += (nearest_cluster_distance - own_cluster_distance) /
                          std::max(own_cluster_distance, nearest_cluster_distance);
    }
    size_t within_pair_count = 0;
    for (const Indices& cluster : members) within_pair_count += cluster.size() * (cluster.size() - 1) / 2;
    const double between_pair_count = sorted.size() - within_pair_count;
    const double mean_within = within / within_pair_count;
    const double mean_between = (compute_sum(distance_sums.values()) / 2 - within) / between_pair_count;
    const double min_within = std::accumulate(sorted.begin(), sorted.begin() + within_pair_count, 0.0);
    const double max_within = std::accumulate(sorted.end() - within_pair_count, sorted.end(), 0.0);
    return {
        silhouette / labels.size(), min_separation / max_diameter, (within - min_within) / (max_within - min_within),
        (mean_between - mean_within) * std::sqrt(within_pair_count * between_pair_count) / sorted.size() / distance_sd};
}
}  // namespace

std::vector<ClusterValidityIndex> compute_cluster_validity(const Matrix& x, const std::vector<Indices>& partitions) {
    const Distances distances = compute_column_distances(x.transpose(), Metric::euclidean);
    std::vector<float> sorted(distances.values().begin(), distances.values().end());
    std::ranges::sort(sorted);
    const double distance_sd = compute_standard_deviation(Vector(sorted.begin(), sorted.end()));
    const auto centres = parallel_map(
        partitions.size(), [&](size_t p) { return compute_centroid_validity(x, group_by_cluster(partitions[p])); });
    const auto scale_sum_of_squares = [&](size_t k) {
        if (k > centres.size() + 1) return missing;
        return std::pow(k, 2.0 / x.column_count()) *
               (k == 1 ? centres[0].total_sum_of_squares : centres[k - 2].within_sum_of_squares);
    };
    const auto index_values = parallel_map(partitions.size(), [&](size_t p) {
        const size_t k = p + 2;
        const double krzanowski_lai = std::abs((scale_sum_of_squares(k - 1) - scale_sum_of_squares(k)) /
                                               (scale_sum_of_squares(k) - scale_sum_of_squares(k + 1)));
        const std::vector<Indices> members = group_by_cluster(partitions[p]);
        const CentroidValidityIndices& centre = centres[p];
        const PairwiseValidityIndices pair =
            compute_pairwise_validity(distances, sorted, distance_sd, partitions[p], members);
        return std::array{centre.calinski_harabasz, pair.silhouette,     centre.davies_bouldin, pair.dunn, pair.c_index,
                          krzanowski_lai,           pair.point_biserial, centre.ratkowsky_lance};
    });
    // The sign is 1 if higher values are better, -1 if lower values are.
    constexpr std::array<std::pair<const char*, double>, 8> definitions{{{"Calinski-Harabasz", 1},
                                                                         {"Silhouette", 1},
                                                                         {"Davies-Bouldin", -1},
                                                                         {"Dunn", 1},
                                                                         {"C-index", -1},
                                                                         {"Krzanowski-Lai", 1},
                                                                         {"Point-biserial", 1},
                                                                         {"Ratkowsky-Lance", 1}}};
    std::vector<ClusterValidityIndex> indices(definitions.size());
    for (size_t i = 0; i < definitions.size(); ++i) {
        const auto [name, sign] = definitions[i];
        ClusterValidityIndex& index = indices[i];
        index.name = name;
        for (size_t p = 0; p < partitions.size(); ++p) {
            const double value = index_values[p][i];
            index.values.push_back(std::isfinite(value) ? value : missing);
            if (std::isfinite(value) &&
                (index.best_partition == invalid_index || sign * value > sign * index.values[index.best_partition]))
                index.best_partition = p;
        }
    }
    return indices;
}
}  // namespace progsig
