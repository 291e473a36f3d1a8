#include "omics/enrichment.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "core/names.hpp"

namespace progsig {
namespace {
/// Calls visit(member, sum before it, sum after it).
template <class Visit>
void visit_running_sum(std::span<const std::uint32_t> hits, Values weights, Visit visit) {
    double total = 0;
    for (const std::uint32_t hit : hits) total += weights[hit];
    const double weight_scale = total > 0 ? 1 / total : 0;
    const double uniform_increment = total > 0 ? 0 : 1.0 / hits.size();
    const double miss_decrement = 1.0 / (weights.size() - hits.size());
    double hit_sum = 0;
    for (std::uint32_t k = 0; k < hits.size(); ++k) {
        const double miss_sum = (hits[k] - k) * miss_decrement;
        const double before = hit_sum - miss_sum;
        hit_sum += weights[hits[k]] * weight_scale + uniform_increment;
        visit(k, before, hit_sum - miss_sum);
    }
}
}  // namespace

std::vector<MatchedSet> match_sets(const GeneSets& sets, const Names& features) {
    const NameIndex index(features);
    std::vector<MatchedSet> matched;
    for (const GeneSet& set : sets) {
        const Names genes = compute_name_union(set.genes, {});
        Indices members = index.find_present(genes);
        std::ranges::sort(members);
        matched.push_back({set.name, std::move(members), genes.size()});
    }
    return matched;
}

EnrichmentPeak find_enrichment_peak(std::span<const std::uint32_t> hits, Values weights) {
    EnrichmentPeak highest;
    EnrichmentPeak lowest;
    visit_running_sum(hits, weights, [&](size_t k, double before, double after) {
        if (after > highest.score) highest = {after, k};
        if (before < lowest.score) lowest = {before, k};
    });
    if (highest.score == -lowest.score) return {};
    return highest.score > -lowest.score ? highest : lowest;
}

RunningSum compute_running_sum(std::span<const std::uint32_t> hits, Values weights) {
    RunningSum sums;
    visit_running_sum(hits, weights, [&](size_t, double before, double after) {
        sums.before.push_back(before);
        sums.after.push_back(after);
    });
    return sums;
}

// A step at position i contributes to the running sum at the remaining n - i positions.
double compute_enrichment_area(const Indices& members, std::span<const std::uint32_t> positions, Values weights) {
    const double n = positions.size();
    double total = 0;
    double weighted_rank_sum = 0;
    double rank_sum = 0;
    for (const size_t gene : members) {
        total += weights[gene];
        weighted_rank_sum += weights[gene] * (n - positions[gene]);
        rank_sum += n - positions[gene];
    }
    return weighted_rank_sum / total - (n * (n + 1) / 2 - rank_sum) / (n - members.size());
}

std::vector<std::uint32_t> compute_list_positions(const Indices& order) {
    std::vector<std::uint32_t> positions(order.size());
    for (size_t position = 0; position < order.size(); ++position) positions[order[position]] = position;
    return positions;
}

std::vector<std::uint32_t> get_hit_positions(const Indices& members, std::span<const std::uint32_t> positions) {
    std::vector<std::uint32_t> hits = select_elements(positions, members);
    thread_local const hwy::Sorter sorter;
    sorter(hits.data(), hits.size(), hwy::SortAscending());
    return hits;
}
}  // namespace progsig
