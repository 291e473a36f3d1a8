#pragma once
#include "omics/regulators/gene_null.hpp"

namespace progsig {
/// An enrichment score against random gene sets of its size, of which only scores of its own sign count.
struct GeneTest {
    double score = 0;
    bool affects_call = false;  // `call` depends on this test
    double draw_count = 0;
    double same_sign_count = 0;
    double extreme_count = 0;
    double sum = 0;
    double sum_of_squares = 0;

    [[nodiscard]] double compute_p_value() const { return (1 + extreme_count) / (1 + same_sign_count); }
    [[nodiscard]] double compute_normalised_score() const { return sum > 0 ? score * same_sign_count / sum : missing; }
};

/// Tests every ranked list for every set. All pairs get `permutation_count` draws. A pair then gets up to ten times as
/// many while its p-value might lie on either side of a threshold between `min_p_threshold` and `max_p_threshold`;
/// one without `affects_call`, up to three times as many.
/// A list's results do not depend on the other lists.
class GeneTester {
public:
    struct Config {
        size_t permutation_count = 0;
        double min_p_threshold = 0;
        double max_p_threshold = 0;
        std::uint64_t seed = 1;
    };
    GeneTester(size_t gene_count, const Indices& set_sizes, const Config& config);

    [[nodiscard]] const RankBins& bins() const { return bins_; }
    /// `weights` is lists x bins, row-major, and holds the mean weights.
    /// `tests` is lists x sets, row-major; the caller sets `score` and `affects_call`.
    void run_tests(std::span<const float> weights, std::span<GeneTest> tests) const;

private:
    void add_draws(std::span<const float> weights, std::span<const size_t> lists, size_t set, size_t begin,
                   std::span<GeneTest> tests) const;
    [[nodiscard]] bool is_resolved(const GeneTest& test) const;

    Config config_;
    RankBins bins_;
    size_t max_draws_;
    std::vector<RandomSets> random_sets_;
};
}  // namespace progsig
