#include "omics/rank_aggregation.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace progsig {
double compute_rank_aggregation_p(Vector normalised_ranks) {
    std::ranges::sort(normalised_ranks);
    const double list_count = normalised_ranks.size();
    double min_p = 1;
    for (size_t k = 0; k < normalised_ranks.size(); ++k)
        min_p = std::min(min_p, compute_beta_cdf(normalised_ranks[k], k + 1, list_count - k));
    return std::min(1.0, min_p * list_count);
}

std::vector<AggregatedFeature> aggregate_ranks(const std::vector<ChangeList>& lists) {
    Names features;
    for (const ChangeList& list : lists) features = compute_name_union(features, list.features);
    const NameIndex index(features);
    std::vector<Vector> from_top(features.size());
    std::vector<Vector> from_bottom(features.size());
    for (const ChangeList& list : lists) {
        const Vector rank = compute_ranks(list.change);
        const double length = rank.size();
        for (size_t i = 0; i < rank.size(); ++i) {
            const size_t feature = index.find(list.features[i]);
            from_top[feature].push_back((length + 1 - rank[i]) / length);
            from_bottom[feature].push_back(rank[i] / length);
        }
    }
    std::vector<AggregatedFeature> aggregated;
    for (size_t j = 0; j < features.size(); ++j) {
        if (from_top[j].size() < 2) continue;
        const double up = compute_rank_aggregation_p(from_top[j]);
        const double down = compute_rank_aggregation_p(from_bottom[j]);
        aggregated.push_back({features[j], from_top[j].size(), up, down, std::min(1.0, 2 * std::min(up, down))});
    }
    return aggregated;
}
}  // namespace progsig
