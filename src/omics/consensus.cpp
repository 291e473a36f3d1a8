#include "omics/consensus.hpp"

#include <optional>

#include "core/errors.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "omics/consensus/kmeans.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Each sample's cluster in every resample, plus one; zero where it was not sampled.
class ResampledLabels {
public:
    ResampledLabels(size_t sample_count, size_t resample_count)
        : sample_count_(sample_count), stride_((resample_count + 15) / 16 * 16), labels_(sample_count * stride_) {}
    void set_labels(size_t resample, const Indices& sample_indices, const Indices& clusters) {
        for (size_t i = 0; i < sample_indices.size(); ++i)
            labels_[sample_indices[i] * stride_ + resample] = clusters[i] + 1;
    }
    /// Returns, for each pair of samples, the number of resamples in which both have the same label.
    [[nodiscard]] Distances count_agreements() const {
        Distances counts(sample_count_);
        std::vector<std::uint8_t> row_labels(stride_);
        for (size_t i = 1; i < sample_count_; ++i) {
            throw_if_cancelled();
            for (size_t r = 0; r < stride_; ++r)
                row_labels[r] = labels_[i * stride_ + r] == 0 ? 255 : labels_[i * stride_ + r];
            for (size_t j = 0; j < i; ++j)
                counts.row(i)[j] = count_equal_bytes(row_labels.data(), &labels_[j * stride_]);
        }
        return counts;
    }

private:
    /// An 8-bit counter per block lets the compiler vectorise the label comparisons.
    [[nodiscard]] size_t count_equal_bytes(const std::uint8_t* a, const std::uint8_t* b) const {
        constexpr size_t block_size = 240;
        size_t total = 0;
        for (size_t first = 0; first < stride_; first += block_size) {
            std::uint8_t count = 0;
            const size_t end = std::min(stride_, first + block_size);
            for (size_t r = first; r < end; ++r) count += a[r] == b[r] ? 1 : 0;
            total += count;
        }
        return total;
    }

    size_t sample_count_;
    size_t stride_;
    std::vector<std::uint8_t> labels_;
};

/// The Euclidean distance between standardised rows is monotonic in 1 - r, so k-means supports both metrics.
Matrix to_cluster_space(const Matrix& x, Metric metric) {
    if (metric == Metric::euclidean) return x;
    Matrix by_sample = x.transpose();
    for (size_t i = 0; i < by_sample.column_count(); ++i) standardise_values(by_sample.column(i));
    return by_sample.transpose();
}

/// Returns the labels for k = 1 ... max_k. Those for k = 1 mark the samples of each resample.
std::vector<ResampledLabels> cluster_resamples(const Matrix& x, size_t resample_size, size_t max_k,
                                               const ConsensusOptions& options, std::uint64_t seed) {
    std::optional<KMeans> kmeans;
    Distances distances;
    if (options.algorithm == ClusterAlgorithm::kmeans)
        kmeans.emplace(x);
    else
        distances = compute_column_distances(x.transpose(), options.distance);
    std::vector<ResampledLabels> labels(max_k, {x.row_count(), options.resample_count});
    Progress progress("Resamples", options.resample_count);
    parallel_for_blocks(options.resample_count, 64, [&](size_t begin, size_t end) {
        for (size_t resample = begin; resample < end; ++resample) {
            throw_if_cancelled();
            Random random(seed, "consensus", resample);
            Indices sample_indices = random.draw_sample(x.row_count(), resample_size);
            std::ranges::sort(sample_indices);
            labels[0].set_labels(resample, sample_indices, Indices(resample_size));
            const Dendrogram tree =
                kmeans ? Dendrogram() : cluster_hierarchically(distances.select_items(sample_indices), options.linkage);
            for (size_t k = 2; k <= max_k; ++k)
                labels[k - 1].set_labels(
                    resample, sample_indices,
                    kmeans ? kmeans->fit_clusters(sample_indices, k, random) : tree.cut_into_clusters(k));
        }
        progress.advance(end - begin);
    });
    return labels;
}

Vector compute_mean_z_scores(Matrix x) {
    Vector mean_z_scores(x.row_count());
    for (size_t j = 0; j < x.column_count(); ++j) {
        standardise_values(x.column(j));
        for (size_t i = 0; i < x.row_count(); ++i) mean_z_scores[i] += x(i, j) / x.column_count();
    }
    return mean_z_scores;
}

Indices relabel_by_ascending_mean(const Indices& clusters, Values mean_z_scores) {
    Vector means;
    for (const Indices& members : group_by_cluster(clusters))
        means.push_back(compute_mean(select_elements(mean_z_scores, members)));
    const Indices order = argsort_ascending(means);
    Indices new_labels(means.size());
    for (size_t rank = 0; rank < order.size(); ++rank) new_labels[order[rank]] = rank;
    return select_elements(new_labels, clusters);
}

ConsensusLevel compute_consensus_level(size_t k, Distances co_cluster_counts, const Distances& co_sample_counts,
                                       Values mean_z_scores) {
    ConsensusLevel result{.k = k, .distances = std::move(co_cluster_counts), .cdf = Vector(101)};
    for (size_t i = 1; i < co_sample_counts.item_count(); ++i)
        for (size_t j = 0; j < i; ++j) {
            const double consensus = result.distances.row(i)[j] / std::max(1.0, double{co_sample_counts.row(i)[j]});
            result.distances.row(i)[j] = 1 - consensus;
            ++result.cdf[static_cast<size_t>(100 * consensus + (1 - 1e-9))];
            result.area += 1 - consensus;
        }
    const double pair_count = co_sample_counts.values().size();
    for (size_t step = 1; step < result.cdf.size(); ++step) result.cdf[step] += result.cdf[step - 1];
    for (double& fraction : result.cdf) fraction /= pair_count;
    result.area /= pair_count;
    result.pac = result.cdf[90] - result.cdf[10];
    result.relative_pac = result.pac / (1 - result.cdf[10]);
    const Dendrogram tree = cluster_hierarchically(result.distances);
    result.order = tree.order;
    result.clusters = relabel_by_ascending_mean(tree.cut_into_clusters(k), mean_z_scores);
    return result;
}
}  // namespace

void declare_options(Options& options, ConsensusOptions& consensus) {
    options.add_choice("algorithm", consensus.algorithm, {"kmeans", "hierarchical"}, "How each resample is clustered");
    options.add_choice("distance", consensus.distance, {"euclidean", "pearson"}, "Between samples");
    options.add_choice("linkage", consensus.linkage, {"average", "complete", "ward"}, "Of the hierarchical algorithm");
    options.add_count("max_k", consensus.max_k, "Try 2 to this many clusters", {2, 20});
    options.add_count("resamples", consensus.resample_count, "Subsets of the samples that are clustered", {10, 10000});
    options.add_number("share", consensus.sample_fraction, "Of the samples in each subset", {0.5, 1});
    options.add_count("k", consensus.k, "The number of clusters; 0 leaves it to `choose`", {0, 20});
    options.add_choice(
        "choose", consensus.selection_rule, {"relative-pac", "pac", "vote"},
        "Take the k with the lowest share of ambiguous pairs, among those that are ever together or among all; "
        "or with the most votes of eight indices");
}

Consensus run_consensus_clustering(const Matrix& x, const ConsensusOptions& options, std::uint64_t seed) {
    if (x.row_count() < 6 || x.row_count() > 12000)
        throw InputError("consensus clustering requires 6 to 12,000 samples; got {}", x.row_count());
    if (options.distance == Metric::pearson && x.column_count() < 3)
        throw InputError("the pearson distance requires at least 3 features, got {}: use euclidean", x.column_count());
    if (find_indices(x.column_count(), [&](size_t j) { return !is_constant(x.column(j)); }).empty())
        throw InputError("every sample has the same values, so there is nothing to cluster");
    const size_t resample_size = std::max<size_t>(4, options.sample_fraction * x.row_count());
    const size_t max_k = std::min(std::max(options.max_k, options.k), resample_size / 2);
    if (options.k == 1 || options.k > max_k)
        throw InputError("k must be from 2 to {} for {} samples, and is {}", resample_size / 2, x.row_count(),
                         options.k);

    const Matrix space = to_cluster_space(x, options.distance);
    const std::vector<ResampledLabels> labels = cluster_resamples(space, resample_size, max_k, options, seed);
    const Distances co_sample_counts = labels[0].count_agreements();
    const Vector mean_z_scores = compute_mean_z_scores(x);
    Consensus result{.levels = parallel_map(max_k - 1, [&](size_t i) {
                         return compute_consensus_level(i + 2, labels[i + 1].count_agreements(), co_sample_counts,
                                                        mean_z_scores);
                     })};
    std::vector<Indices> partitions(result.levels.size());
    std::ranges::transform(result.levels, partitions.begin(), &ConsensusLevel::clusters);
    result.validity_indices = compute_cluster_validity(space, partitions);
    for (const ClusterValidityIndex& index : result.validity_indices)
        if (index.best_partition != invalid_index) ++result.levels[index.best_partition].vote_count;
    result.best_by_pac = std::ranges::min_element(result.levels, {}, &ConsensusLevel::pac) - result.levels.begin();
    result.best_by_vote =
        std::ranges::max_element(result.levels, {}, &ConsensusLevel::vote_count) - result.levels.begin();
    const auto get_sort_key = [](const ConsensusLevel& level) {
        return std::pair(level.relative_pac, -1.0 * level.vote_count);
    };
    const size_t best_by_relative_pac =
        std::ranges::min_element(result.levels, {}, get_sort_key) - result.levels.begin();
    const size_t best_by_rule = Indices{best_by_relative_pac, result.best_by_pac,
                                        result.best_by_vote}[static_cast<size_t>(options.selection_rule)];
    result.selected_index = options.k > 0 ? options.k - 2 : best_by_rule;
    return result;
}
}  // namespace progsig
