#pragma once
#include <array>

#include "core/types.hpp"

// The gene-permutation null of many ranked lists at once. A random set is a sample of list positions, so all lists
// share the same samples, sorted once, and each list occupies one SIMD lane.
namespace progsig {
inline constexpr size_t null_lanes = 16;
using NullLanes = std::array<float, null_lanes>;

/// Bins of consecutive list positions. A sorted list's weights change slowly except at its ends, so a random member
/// uses its bin's mean weight with its exact position. That changes a typical null score by about 0.1%, and lets 16
/// lists fit in the L1 cache. A bin has width 1 at the ends, and at most 1/16 of the distance to the nearer end and
/// 1/256 of the list.
class RankBins {
public:
    explicit RankBins(size_t gene_count);
    [[nodiscard]] size_t bin_count() const { return starts_.size() - 1; }
    [[nodiscard]] size_t position_count() const { return bin_by_position_.size(); }
    [[nodiscard]] std::uint16_t get_bin(size_t position) const { return bin_by_position_[position]; }
    /// Writes each bin's mean of `weights`, which are in list order, to `means`.
    void compute_bin_means(Values weights, std::span<float> means) const;

private:
    Indices starts_;
    std::vector<std::uint16_t> bin_by_position_;
};

/// The weights of `null_lanes` lists in one bin: one cache line.
struct alignas(64) BinWeights {
    NullLanes lanes{};
};

/// Random sets of one size, stored consecutively, each with its members in list order.
struct RandomSets {
    size_t size = 0;
    size_t non_member_count = 0;  // the genes outside a set
    std::vector<std::uint16_t> bins;
    std::vector<float> misses;  // the number of non-members before the member
};
/// The sets of one draw are nested, so that one sort suffices for all sizes.
[[nodiscard]] std::vector<RandomSets> draw_random_sets(const RankBins& bins, const Indices& sizes, size_t draw_count,
                                                       std::uint64_t seed);

/// One set against its null in each lane. Only null scores of the observed score's sign count.
struct NullScoreSummary {
    NullLanes same_sign_count{};
    NullLanes extreme_count{};
    NullLanes sum{};  // of their absolute values
    NullLanes sum_of_squares{};
};

/// Summarises the draws [begin, end). The score is that of find_enrichment_peak.
[[nodiscard]] NullScoreSummary summarise_random_sets(std::span<const BinWeights> weights, const NullLanes& observed,
                                                     const RandomSets& sets, size_t begin, size_t end);
}  // namespace progsig
