#pragma once
#include "core/types.hpp"

namespace progsig {
/// Robust rank aggregation (Kolde et al. 2012). `normalised_ranks` holds an item's rank / list length in each of the n
/// lists that contain it. Returns n x the minimum over k of P(k-th smallest of n uniform values <= k-th smallest rank):
/// an upper bound on the p-value of ranking so high, capped at 1.
[[nodiscard]] double compute_rank_aggregation_p(Vector normalised_ranks);

/// One data set's signed measure of change, such as a log fold change, for each of its features.
struct ChangeList {
    Names features;
    Vector change;
};

struct AggregatedFeature {
    std::string name;
    size_t list_count = 0;  // lists that contain the feature
    double p_up = 1;        // for up-regulation
    double p_down = 1;      // for down-regulation
    double p = 1;           // two-sided
};

/// Returns the features of two or more lists, in order of first appearance. Lists without a feature are ignored for it.
[[nodiscard]] std::vector<AggregatedFeature> aggregate_ranks(const std::vector<ChangeList>& lists);
}  // namespace progsig
