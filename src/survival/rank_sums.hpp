#pragma once
#include <algorithm>

#include "core/types.hpp"

namespace progsig {
/// Dense ranks of a score: 0 for the lowest value, 1 for the next; equal values have equal ranks.
using ScoreRanks = std::vector<std::uint32_t>;
/// Throws FitError if a score is missing.
[[nodiscard]] ScoreRanks compute_score_ranks(Values score);

/// Weights indexed by rank, with the total below any rank in O(log n) (Fenwick 1994).
class RankSums {
public:
    explicit RankSums(size_t rank_count) : tree_(rank_count + 1), weights_(rank_count) {}

    void add_weight(size_t rank, double weight) {
        weights_[rank] += weight;
        total_ += weight;
        for (size_t node = rank + 1; node < tree_.size(); node += node & -node) tree_[node] += weight;
    }
    [[nodiscard]] double sum_below(size_t rank) const {
        double weight = 0;
        for (size_t node = rank; node > 0; node &= node - 1) weight += tree_[node];
        return weight;
    }
    [[nodiscard]] double get_weight(size_t rank) const { return weights_[rank]; }
    /// The total weight below `rank` plus half the weight at `rank`.
    [[nodiscard]] double sum_below_with_ties(size_t rank) const { return sum_below(rank) + 0.5 * weights_[rank]; }
    [[nodiscard]] double total() const { return total_; }
    void clear() {
        std::fill(tree_.begin(), tree_.end(), 0.0);
        std::fill(weights_.begin(), weights_.end(), 0.0);
        total_ = 0;
    }

private:
    Vector tree_;
    Vector weights_;
    double total_ = 0;
};
}  // namespace progsig
