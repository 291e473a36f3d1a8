#include "survival/rank_sums.hpp"

#include "core/errors.hpp"
#include "stats/summary.hpp"

namespace progsig {
ScoreRanks compute_score_ranks(Values score) {
    if (std::any_of(score.begin(), score.end(), [](double value) { return std::isnan(value); }))
        throw FitError("a score is missing");
    const Indices order = argsort_ascending(score);
    ScoreRanks ranks(score.size());
    std::uint32_t rank = 0;
    for (size_t k = 1; k < order.size(); ++k) {
        rank += score[order[k]] != score[order[k - 1]];
        ranks[order[k]] = rank;
    }
    return ranks;
}
}  // namespace progsig
