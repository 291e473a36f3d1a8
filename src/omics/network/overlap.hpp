#pragma once
#include "omics/unit_columns.hpp"
#include "stats/distances.hpp"

namespace progsig {
/// The similarity that is derived from a correlation r and then raised to the power.
enum class NetworkKind {
    absolute,  // |r|: WGCNA's "unsigned"
    shifted    // (1 + r) / 2: its "signed"
};

/// How closely the genes' connectivities k at one power follow a power law.
struct ScaleFreeFit {
    size_t power = 0;
    double r_squared = 0;  // of log frequency on log k over ten equal bins, negated if the slope is positive
    double slope = 0;
    double mean_connectivity = 0;
};

/// The weighted network of Zhang and Horvath (2005), in single precision: 4 bytes per ordered pair of genes.
class Network {
public:
    Network(const UnitColumns& genes, NetworkKind kind);
    /// Returns the fits at the powers 1 ... max_power.
    [[nodiscard]] std::vector<ScaleFreeFit> compute_scale_free_fits(size_t max_power) const;
    /// Minus the topological overlap (sum over u of a_iu a_uj + a_ij) / (min(k_i, k_j) + 1 - a_ij). The usual
    /// dissimilarity is this plus one, which in single precision would round the small overlaps away.
    [[nodiscard]] Distances compute_negated_overlap(size_t power) &&;

private:
    size_t gene_count_;
    std::vector<float> similarities_;  // symmetric, with a zero diagonal
};
}  // namespace progsig
