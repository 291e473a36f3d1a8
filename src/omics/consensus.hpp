#pragma once
#include "omics/consensus/indices.hpp"
#include "stats/hierarchical.hpp"

namespace progsig {
class Options;

enum class ClusterAlgorithm { kmeans, hierarchical };
enum class ClusterRule { relative_pac, pac, vote };

struct ConsensusOptions {
    ClusterAlgorithm algorithm = ClusterAlgorithm::kmeans;
    Metric distance = Metric::euclidean;
    Linkage linkage = Linkage::average;  // of the hierarchical algorithm
    size_t max_k = 9;
    size_t resample_count = 1000;
    double sample_fraction = 0.8;  // of the samples in each resample
    size_t k = 0;                  // 0 selects k by `selection_rule`
    ClusterRule selection_rule = ClusterRule::relative_pac;
};
void declare_options(Options& options, ConsensusOptions& consensus);

/// The consensus at one number of clusters.
struct ConsensusLevel {
    size_t k = 0;
    Distances distances;  // 1 - the fraction of a pair's joint resamples in which it was clustered together
    Indices order;        // of the samples in the average-linkage tree of `distances`
    Indices clusters;     // that tree cut into k, numbered by ascending mean of the standardised features
    Vector cdf;           // the fraction of pairs with a consensus of at most 0, 0.01, ..., 1
    double area = 0;      // under `cdf`
    double pac = 0;       // the fraction of pairs with a consensus in (0.1, 0.9] (Senbabaoglu et al. 2014)
    /// `pac` divided by the fraction of pairs above 0.1. More clusters give more pairs a consensus near 0, so `pac`
    /// decreases with k even in unclustered data; this ratio does not.
    double relative_pac = 0;
    size_t vote_count = 0;  // validity indices that select this k
};

struct Consensus {
    std::vector<ConsensusLevel> levels;                  // k = 2, 3, ...
    std::vector<ClusterValidityIndex> validity_indices;  // of the levels' clusters
    size_t best_by_pac = 0;  // these three are indices into `levels`; ties select the smaller k
    size_t best_by_vote = 0;
    size_t selected_index = 0;
};

/// Consensus clustering (Monti et al. 2003) of the rows of x, which has no missing values. max_k is capped at half
/// the resample size. Throws InputError for fewer than 6 or more than 12,000 samples, or if all are identical.
[[nodiscard]] Consensus run_consensus_clustering(const Matrix& x, const ConsensusOptions& options, std::uint64_t seed);
}  // namespace progsig
