#include "survival/concordance.hpp"

#include "core/errors.hpp"
#include "core/random.hpp"
#include "support/data.hpp"
#include "support/tied_cohort.hpp"

namespace progsig {
namespace {
TEST(Concordance, MatchesAnalyticPairCounts) {
    // Patient 1 has 3 concordant pairs and 1 tied; patient 2, whose event ties with a censoring, has 1 concordant of 3.
    const Survival survival{{1, 2, 2, 3, 4}, {1, 1, 0, 0, 1}};
    EXPECT_DOUBLE_EQ(compute_concordance(Vector{5, 2, 1, 5, 3}, survival).value, 4.5 / 7);
}

// R survival 3.5-3: concordance(y ~ score, reverse = TRUE), with strata(), timewt = "n/G2" and ymax.
TEST(Concordance, AgreesWithRSurvival) {
    const testing::TiedCohort data;
    const auto expect_concordance = [](const Accuracy& c, const Vector& expected) {
        EXPECT_TRUE(testing::are_all_near(Vector{c.value, c.standard_error}, expected, 1e-9));
    };
    expect_concordance(compute_concordance(data.score, data.survival), {0.54870689655, 0.04960522317});
    expect_concordance(compute_concordance(data.score, data.stratified), {0.56569343066, 0.05149182913});
    expect_concordance(compute_concordance(data.score, data.survival, {PairWeights::uno}),
                       {0.51739437810, 0.05013447695});
    expect_concordance(compute_concordance(data.score, data.survival, {PairWeights::uno, 4}),
                       {0.54533710455, 0.05627443316});
    const auto difference = compute_paired_difference(compute_concordance(data.score, data.survival),
                                                      compute_concordance(data.other_score, data.survival));
    EXPECT_NEAR(difference.value, -0.009482758621, 1e-9);
    EXPECT_NEAR(difference.standard_error, 0.041233229756, 1e-9);
}

TEST(Concordance, WeightsEqualRepeatedPatients) {
    const testing::TiedCohort data;
    const ConcordanceCounter counter(data.stratified);
    for (size_t draw = 0; draw < 20; ++draw) {
        const Indices sample_indices = Random(1, "draws", draw).draw_bootstrap_sample(data.score.size());
        Vector weights(data.score.size());
        for (const size_t patient : sample_indices) weights[patient] += 1;
        EXPECT_DOUBLE_EQ(counter.compute_c_index(data.score, weights),
                         compute_concordance(select_elements(data.score, sample_indices),
                                             data.stratified.select_rows(sample_indices))
                             .value);
    }
}

TEST(Concordance, ReportsUndefinedResult) {
    const Survival no_events{{1, 2}, {0, 0}};
    EXPECT_ERROR(compute_concordance(Vector{1, 2}, no_events), FitError, "no events");
    EXPECT_ERROR(compute_concordance(Vector{1, missing}, Survival{{1, 2}, {1, 1}}), FitError, "missing");
    EXPECT_TRUE(std::isnan(ConcordanceCounter(no_events).compute_c_index(Vector{1, 2})));
}
}  // namespace
}  // namespace progsig
