#include "stats/group_tests.hpp"

#include "stats/correlation_tests.hpp"
#include "stats/count_tests.hpp"
#include "support/data.hpp"
#include "support/tied_cohort.hpp"

// Expected values are from R 4.2 with its defaults.
namespace progsig {
namespace {
/// `expected` is a prefix of: statistic, p, effect, lower, upper.
void expect_test_result(const TestResult& result, const Vector& expected) {
    const Vector actual{result.statistic, result.p, result.effect, result.lower, result.upper};
    EXPECT_TRUE(testing::are_all_near(Values(actual).first(expected.size()), expected, 1e-8)) << result.test;
}

Vector make_shifted_slice(const Vector& values, size_t begin, size_t end, double shift = 0) {
    Vector slice;
    for (size_t i = begin; i < end; ++i) slice.push_back(values[i] + shift);
    return slice;
}

TEST(GroupTests, MeanTestsMatchR) {
    const testing::TiedCohort data;
    expect_test_result(
        run_welch_t_test(make_shifted_slice(data.score, 0, 25), make_shifted_slice(data.other_score, 25, 60)),
        {-0.23677514994, 0.81403042972, -0.06914285714, -0.65919478299, 0.52090906871});
    expect_test_result(run_paired_t_test(data.score, data.other_score),
                       {-1.1186161100, 0.2678377737, -0.13, -0.3625457293, 0.1025457293});
    expect_test_result(run_anova(split_by_level(data.score, Vector(data.group.begin(), data.group.end()), 4)),
                       {0.1958178608, 0.8227127119});
}

TEST(GroupTests, RankTestsMatchR) {
    const testing::TiedCohort data;
    expect_test_result(
        run_rank_sum_test(make_shifted_slice(data.score, 0, 25), make_shifted_slice(data.other_score, 25, 60)),
        {435, 0.9760694131});
    expect_test_result(
        run_rank_sum_test(make_shifted_slice(data.score, 0, 18, 0.55), make_shifted_slice(data.score, 18, 40)),
        {249, 0.1716654203, 2.0 * 249 / (18 * 22) - 1});
    expect_test_result(run_signed_rank_test(data.score, data.survival.time), {283, 5.621691948e-06});
    expect_test_result(run_signed_rank_test(make_shifted_slice(data.score, 0, 12, -1.22), Vector(12)),
                       {59, 0.1293945313});
    expect_test_result(
        run_kruskal_wallis_test(split_by_level(data.score, Vector(data.group.begin(), data.group.end()), 3)),
        {0.3957007033, 0.8204926293});
}

TEST(GroupTests, RankSumPValueIsExactForSeparatedGroupsOfThree) {
    expect_test_result(run_rank_sum_test(Vector{4, 5, 6}, Vector{1, 2, 3}), {9, 0.1, 1});
}

TEST(GroupTests, PValueIsMissingForConstantOrEmptyGroups) {
    const Vector constant{0.1, 0.1, 0.1};
    const Vector increasing{1, 2, 3};
    for (const TestResult& result : {run_welch_t_test(constant, constant), run_welch_t_test(increasing, {}),
                                     run_paired_t_test(increasing, increasing), run_rank_sum_test(constant, constant),
                                     run_rank_sum_test({}, increasing), run_signed_rank_test(constant, constant),
                                     run_kruskal_wallis_test({increasing, {}}), run_kruskal_wallis_test({}),
                                     run_anova({constant, constant}), run_pearson_test(constant, increasing),
                                     run_contingency_test(Matrix(2, 2, {3, 4, 0, 0})), run_fisher_test(Matrix(2, 2))})
        EXPECT_TRUE(std::isnan(result.p)) << result.test;
}

TEST(CorrelationTests, MatchR) {
    const testing::TiedCohort data;
    expect_test_result(run_pearson_test(data.score, data.survival.time),
                       {-2.9480808252, 0.0046013318, -0.3609983222, -0.5632884088, -0.1178791787});
    EXPECT_NEAR(run_spearman_test(data.score, data.survival.time).p, 7.436905952e-03, 1e-11);
    EXPECT_EQ(run_spearman_test(data.score, data.score).p, 0);
}

TEST(CountTests, MatchR) {
    const Matrix square(2, 2, {12, 5, 7, 16});
    const Matrix wide(3, 4, {3, 1, 4, 1, 5, 9, 2, 6, 0, 3, 5, 8});
    expect_test_result(run_chi_squared_test(square), {4.81228647065, 0.02825752853});
    expect_test_result(run_chi_squared_test(wide), {12.00050575786, 0.06195752253});
    expect_test_result(run_fisher_test(square), {missing, 0.02383689585});
    expect_test_result(run_fisher_test(wide), {missing, 0.03558290663});
    EXPECT_EQ(run_contingency_test(square).test, "chi-square");
    EXPECT_EQ(run_contingency_test(wide).test, "Fisher");
    EXPECT_NEAR(compute_hypergeometric_upper_p(40, 200, 20000, 300) / 1.988240828e-33, 1, 1e-8);
}

TEST(CountTests, OddsRatioMatchesAnalyticSolution) {
    // With margins of 2, the counts 0, 1, 2 have probabilities proportional to 1, 4w, w^2. Their mean is 1 at w = 1,
    // and a count of 0 has probability 0.025 where 1 + 4w + w^2 = 40.
    const double upper = std::sqrt(43.0) - 2;
    const TestResult result = run_fisher_test(Matrix(2, 2, {0, 2, 2, 0}));
    expect_test_result(result, {missing, 1.0 / 3, 0, 0, upper});
    EXPECT_NEAR(run_fisher_test(Matrix(2, 2, {2, 0, 0, 2})).lower, 1 / upper, 1e-9);
    EXPECT_NEAR(run_fisher_test(Matrix(2, 2, 1.0)).effect, 1, 1e-9);
}

TEST(CountTests, FallsBackToChiSquareWhenEnumerationIsTooLarge) {
    Matrix counts(5, 6, 30.0);
    for (size_t j = 0; j < 6; ++j) counts(0, j) = 1;
    EXPECT_EQ(run_contingency_test(counts).test, "chi-square");
}
}  // namespace
}  // namespace progsig
