#include "omics/regulators/gene_test.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"

namespace progsig {
namespace {
/// Returns 10 x `permutation_count`, or as many draws as fit in 256 MB when there are very many sets.
size_t compute_max_gene_draws(const Indices& set_sizes, size_t permutation_count) {
    const size_t bytes_per_draw =
        (sizeof(float) + sizeof(std::uint16_t)) * std::reduce(set_sizes.begin(), set_sizes.end());
    return std::clamp((size_t{256} << 20U) / bytes_per_draw, permutation_count, 10 * permutation_count);
}
}  // namespace

GeneTester::GeneTester(size_t gene_count, const Indices& set_sizes, const Config& config)
    : config_(config),
      bins_(gene_count),
      max_draws_(compute_max_gene_draws(set_sizes, config.permutation_count)),
      random_sets_(draw_random_sets(bins_, set_sizes, max_draws_, config.seed)) {}

// One set and one round of draws at a time: the draws stay in the CPU cache, and pending pairs always fill the lanes.
void GeneTester::run_tests(std::span<const float> weights, std::span<GeneTest> tests) const {
    const size_t set_count = random_sets_.size();
    parallel_for(set_count, [&](size_t set) {
        Indices pending_lists = make_index_range(tests.size() / set_count);
        for (size_t begin = 0; begin < max_draws_ && !pending_lists.empty(); begin += config_.permutation_count) {
            parallel_for_blocks(pending_lists.size(), null_lanes, [&](size_t first, size_t end) {
                add_draws(weights, std::span(pending_lists).subspan(first, end - first), set, begin, tests);
            });
            std::erase_if(pending_lists, [&](size_t list) { return is_resolved(tests[list * set_count + set]); });
        }
    });
}

void GeneTester::add_draws(std::span<const float> weights, std::span<const size_t> lists, size_t set, size_t begin,
                           std::span<GeneTest> tests) const {
    const auto get_test = [&](size_t lane) -> GeneTest& { return tests[lists[lane] * random_sets_.size() + set]; };
    std::vector<BinWeights> interleaved_weights(bins_.bin_count());
    NullLanes observed{};
    for (size_t lane = 0; lane < lists.size(); ++lane) {
        observed[lane] = get_test(lane).score;
        for (size_t bin = 0; bin < interleaved_weights.size(); ++bin)
            interleaved_weights[bin].lanes[lane] = weights[lists[lane] * interleaved_weights.size() + bin];
    }
    const size_t end = std::min(begin + config_.permutation_count, max_draws_);
    const NullScoreSummary summary =
        summarise_random_sets(interleaved_weights, observed, random_sets_[set], begin, end);
    for (size_t lane = 0; lane < lists.size(); ++lane) {
        GeneTest& test = get_test(lane);
        test.draw_count = end;
        test.same_sign_count += summary.same_sign_count[lane];
        test.extreme_count += summary.extreme_count[lane];
        test.sum += summary.sum[lane];
        test.sum_of_squares += summary.sum_of_squares[lane];
    }
}

// At a threshold, the count of extreme draws would be Poisson. A pair is resolved once its count is 2.3 standard
// deviations (1% one-sided) beyond that, or once its p-value is below the thresholds and its score is 5 standard
// deviations above the null mean, where no further extreme draw is expected.
bool GeneTester::is_resolved(const GeneTest& test) const {
    if (!test.affects_call && test.draw_count >= 3.0 * config_.permutation_count) return true;
    const double expected_at_max_p = config_.max_p_threshold * test.same_sign_count;
    if (test.extreme_count > expected_at_max_p + 2.3 * std::sqrt(expected_at_max_p) + 1) return true;
    if (test.compute_p_value() >= config_.min_p_threshold) return false;
    const double expected_at_min_p = config_.min_p_threshold * test.same_sign_count;
    const double null_mean = test.sum / test.same_sign_count;
    const double null_sd = std::sqrt(test.sum_of_squares / test.same_sign_count - null_mean * null_mean);
    return test.extreme_count < expected_at_min_p - 2.3 * std::sqrt(expected_at_min_p) ||
           std::abs(test.score) > null_mean + 5 * null_sd;
}
}  // namespace progsig
