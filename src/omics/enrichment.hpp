#pragma once
#include "core/assay.hpp"

// The running sum of all enrichment methods (Subramanian et al. 2005). Along a ranked list, it increases at each set
// member by that gene's fraction of the members' total weight, and decreases at each non-member by 1 / non-members.
namespace progsig {
/// A gene set matched against a list of features.
struct MatchedSet {
    std::string name;
    Indices members;          // feature indices, ascending and unique
    size_t listed_count = 0;  // distinct genes in the set's definition
};
/// Returns one entry per set, in order, however few of its genes match.
[[nodiscard]] std::vector<MatchedSet> match_sets(const GeneSets& sets, const Names& features);

/// The maximum deviation of the running sum from zero.
struct EnrichmentPeak {
    double score = 0;      // in [-1, 1]; 0 if the maximum and minimum have equal magnitude
    size_t hit_index = 0;  // the leading edge is members 0..hit_index if score > 0, else hit_index..last
};
/// `hits` are the members' 0-based list positions, ascending; `weights` are non-negative, one per position. If all
/// members have zero weight they are weighted equally. Requires at least one member and one non-member.
[[nodiscard]] EnrichmentPeak find_enrichment_peak(std::span<const std::uint32_t> hits, Values weights);

/// The running sum just before and just after each member; it is linear between members.
struct RunningSum {
    Vector before;
    Vector after;
};
[[nodiscard]] RunningSum compute_running_sum(std::span<const std::uint32_t> hits, Values weights);

/// Returns the running sum integrated over the whole list (Barbie et al. 2009), in O(set size).
/// `positions` and `weights` are indexed by gene.
[[nodiscard]] double compute_enrichment_area(const Indices& members, std::span<const std::uint32_t> positions,
                                             Values weights);

/// Returns the inverse permutation of `order`: each gene's position in the list.
[[nodiscard]] std::vector<std::uint32_t> compute_list_positions(const Indices& order);
/// Returns the list positions of `members`, ascending.
[[nodiscard]] std::vector<std::uint32_t> get_hit_positions(const Indices& members,
                                                           std::span<const std::uint32_t> positions);
}  // namespace progsig
