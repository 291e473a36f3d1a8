#include "omics/regulators/gene_null.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "stats/summary.hpp"

namespace progsig {
RankBins::RankBins(size_t gene_count) : starts_{0} {
    while (starts_.back() < gene_count) {
        const size_t start = starts_.back();
        const size_t width = std::max<size_t>(1, std::min({start / 16, (gene_count - start) / 17, gene_count / 256}));
        bin_by_position_.resize(start + width, bin_count());
        starts_.push_back(start + width);
    }
}

void RankBins::compute_bin_means(Values weights, std::span<float> means) const {
    for (size_t bin = 0; bin < bin_count(); ++bin)
        means[bin] = compute_mean(weights.subspan(starts_[bin], starts_[bin + 1] - starts_[bin]));
}

std::vector<RandomSets> draw_random_sets(const RankBins& bins, const Indices& sizes, size_t draw_count,
                                         std::uint64_t seed) {
    const size_t gene_count = bins.position_count();
    const size_t max_set_size = std::ranges::max(sizes);
    std::vector<RandomSets> sets_by_size;
    sets_by_size.reserve(sizes.size());
    for (const size_t size : sizes)
        sets_by_size.push_back({size, gene_count - size, std::vector<std::uint16_t>(draw_count * size),
                                std::vector<float>(draw_count * size)});
    parallel_for_blocks(draw_count, 250, [&](size_t begin, size_t end) {
        Random random(seed, "random gene sets", begin);
        const hwy::Sorter sorter;
        Indices shuffled_positions = make_index_range(gene_count);
        std::vector<std::uint64_t> sort_keys(max_set_size);
        std::vector<std::uint32_t> positions(max_set_size);
        for (size_t draw = begin; draw < end; ++draw) {
            for (size_t selection_index = 0; selection_index < max_set_size; ++selection_index) {
                std::swap(shuffled_positions[selection_index],
                          shuffled_positions[selection_index + random.draw_index(gene_count - selection_index)]);
                sort_keys[selection_index] = (shuffled_positions[selection_index] << 32U) | selection_index;
            }
            sorter(sort_keys.data(), max_set_size, hwy::SortAscending());
            for (RandomSets& sets : sets_by_size) {
                // Branchless filter: every position is written, and the output index advances only for a member.
                for (size_t i = 0, member = 0; member < sets.size; ++i) {
                    positions[member] = sort_keys[i] >> 32U;
                    member += static_cast<std::uint32_t>(sort_keys[i]) < sets.size ? 1 : 0;
                }
                for (std::uint32_t member = 0; member < sets.size; ++member) {
                    sets.bins[draw * sets.size + member] = bins.get_bin(positions[member]);
                    sets.misses[draw * sets.size + member] = positions[member] - member;
                }
            }
        }
    });
    return sets_by_size;
}
}  // namespace progsig
