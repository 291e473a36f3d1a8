#include "survival/concordance_difference.hpp"

#include "survival/rank_sums.hpp"
#include "survival/timeline.hpp"

namespace progsig {
namespace {
/// The correction visits every pair and decreases as 1 / events, so it is skipped above this pair count.
constexpr double max_corrected_pair_count = 2e7;

/// The sum over comparable pairs of (w1 - w2)^2, where w is 1, 1/2 or 0 for a concordant, tied or discordant pair.
double compute_squared_disagreement(Values first, Values second, const Timeline& timeline) {
    const ScoreRanks first_ranks = select_elements(compute_score_ranks(first), timeline.patients);
    const ScoreRanks second_ranks = select_elements(compute_score_ranks(second), timeline.patients);
    const auto compare_ranks = [](std::uint32_t a, std::uint32_t b) {
        return static_cast<int>(a > b) - static_cast<int>(a < b);
    };
    int total = 0;
    for (const auto& time_point : timeline.time_points)
        for (size_t i = time_point.begin; i < time_point.censored_begin; ++i)
            for (size_t j = time_point.censored_begin; j < time_point.stratum_end; ++j) {
                const int difference =
                    compare_ranks(first_ranks[i], first_ranks[j]) - compare_ranks(second_ranks[i], second_ranks[j]);
                total += difference * difference;
            }
    return total / 4.0;
}
}  // namespace

// The jackknife variance V counts each pair's own variance twice. With P pairs and the difference d, the unbiased
// variance is
//     (V - (sum of (w1 - w2)^2 - P d^2) / P^2) n (n - 1) / ((n - 2) (n - 3)).
NormalEstimate compute_concordance_difference(Values first, const Accuracy& first_c, Values second,
                                              const Accuracy& second_c, const Survival& survival) {
    const NormalEstimate jackknife = compute_paired_difference(first_c, second_c);
    const Timeline timeline = make_timeline(survival);
    double pair_count = 0;
    for (const auto& time_point : timeline.time_points)
        pair_count += time_point.event_count() * (time_point.stratum_end - time_point.censored_begin);
    const double n = survival.size();
    if (n < 4 || pair_count > max_corrected_pair_count) return jackknife;
    const double pair_sum_of_squares =
        compute_squared_disagreement(first, second, timeline) - pair_count * std::pow(jackknife.value, 2);
    const double variance = (std::pow(jackknife.standard_error, 2) - pair_sum_of_squares / (pair_count * pair_count)) *
                            n * (n - 1) / ((n - 2) * (n - 3));
    return variance > 0 ? NormalEstimate{jackknife.value, std::sqrt(variance)} : jackknife;
}
}  // namespace progsig
