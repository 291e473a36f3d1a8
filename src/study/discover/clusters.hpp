#pragma once
#include "omics/consensus.hpp"
#include "study/discover/step_result.hpp"

namespace progsig {
struct ClusterConfig {
    ConsensusOptions consensus;
    bool standardise = false;

    void declare_options(Options& options);
};

/// The cluster of each sample as an ordinal variable from "cold" to "hot", and the tables `clusters`, `cluster_*` and
/// `consensus_matrix`.
struct SampleClusters {
    ClinicalVariable variable;
    Results results;
};
[[nodiscard]] SampleClusters cluster_samples(const Assay& scores, const ClusterConfig& config, std::uint64_t seed);
/// Runs cluster_samples() on `table`, which has samples in rows.
[[nodiscard]] Results run_clusters(const InputSource& table, const ClusterConfig& config, std::uint64_t seed);
}  // namespace progsig
