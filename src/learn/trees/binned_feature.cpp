#include "learn/trees/binned_feature.hpp"

#include <algorithm>

#include "learn/trees/threshold.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// The runs that end at cuts first, first + stride, ...; `rows_below` has one entry per cut.
std::vector<BinnedFeature::Run> make_grid_runs(const Indices& rows_below, size_t first, size_t stride) {
    constexpr std::uint32_t max_run_length = (1U << BinnedFeature::run_bits) - 1;
    std::vector<BinnedFeature::Run> runs;
    std::uint32_t end = 0;
    for (size_t cut = first; cut < rows_below.size(); cut += stride) {
        while (rows_below[cut] - end > max_run_length) runs.push_back({end += max_run_length, BinnedFeature::no_cut});
        end = static_cast<std::uint32_t>(rows_below[cut]);
        runs.push_back({end, static_cast<std::int32_t>(cut)});
    }
    return runs;
}
}  // namespace

BinnedFeature bin_feature(Values x) {
    const Indices order = argsort_ascending(x);
    const auto get_sorted_value = [&](size_t rank) { return static_cast<float>(x[order[rank]]); };
    const Indices boundaries = find_indices(
        x.size(), [&](size_t rank) { return rank > 0 && get_sorted_value(rank - 1) < get_sorted_value(rank); });
    const size_t cut_count = std::min(boundaries.size(), BinnedFeature::grid_count * BinnedFeature::cuts_per_grid);

    BinnedFeature feature{.bins = std::vector<std::uint8_t>(x.size()), .order = {order.begin(), order.end()}};
    Indices rows_below;
    for (size_t cut = 0; cut < cut_count; ++cut) {
        const size_t boundary = boundaries[(2 * cut + 1) * boundaries.size() / (2 * cut_count)];
        rows_below.push_back(boundary);
        feature.thresholds.push_back(
            compute_split_threshold(get_sorted_value(boundary - 1), get_sorted_value(boundary)));
    }
    for (size_t rank = 0, bin = 0; rank < x.size(); ++rank) {
        if (bin < cut_count && rank == rows_below[bin]) ++bin;
        feature.bins[order[rank]] = static_cast<std::uint8_t>(bin);
    }
    const size_t stride = (cut_count + BinnedFeature::cuts_per_grid - 1) / BinnedFeature::cuts_per_grid;
    if (cut_count > 0)
        for (size_t grid = 0; grid < BinnedFeature::grid_count; ++grid)
            feature.grids[grid] = make_grid_runs(rows_below, grid % stride, stride);
    return feature;
}
}  // namespace progsig
