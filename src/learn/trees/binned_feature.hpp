#pragma once
#include <array>

#include "core/types.hpp"

namespace progsig {
/// A feature prepared for histogram split search. Its cuts are partitioned into interleaved grids; a tree searches one
/// grid, so that each tree is cheap while the ensemble uses every cut.
struct BinnedFeature {
    static constexpr size_t grid_count = 8;
    static constexpr size_t cuts_per_grid = 31;
    static constexpr unsigned run_bits = 10;  // a run has fewer than 2^run_bits rows
    static constexpr int no_cut = -1;

    /// The rows order[previous end ... end). It ends at a cut, or at `no_cut` where it would have grown too long.
    struct Run {
        std::uint32_t end = 0;
        std::int32_t cut = no_cut;
    };

    std::vector<float> thresholds;     // one per cut, ascending; none for a constant
    std::vector<std::uint8_t> bins;    // one per row: the number of thresholds below its value
    std::vector<std::uint32_t> order;  // rows by ascending value
    std::array<std::vector<Run>, grid_count> grids;
};

/// Cuts lie between all distinct values, or between evenly spaced ones if the grids cannot hold them all.
[[nodiscard]] BinnedFeature bin_feature(Values x);
}  // namespace progsig
