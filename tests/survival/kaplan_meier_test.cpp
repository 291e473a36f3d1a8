#include "survival/kaplan_meier.hpp"

#include "core/errors.hpp"
#include "support/data.hpp"
#include "support/tied_cohort.hpp"
#include "survival/baseline_hazard.hpp"

namespace progsig {
namespace {
TEST(KaplanMeier, MatchesAnalyticProductLimit) {
    const Survival survival{{3, 1, 2, 2, 4}, {0, 1, 1, 0, 1}};
    const KaplanMeier curve = fit_kaplan_meier(survival);
    EXPECT_DOUBLE_EQ(curve.find_step(0.5).survival, 1);
    EXPECT_DOUBLE_EQ(curve.find_step(2).survival, 4.0 / 5 * 3 / 4);
    EXPECT_DOUBLE_EQ(curve.find_step(4).survival, 0);
    EXPECT_TRUE(std::isnan(curve.find_step(4).upper));
    EXPECT_DOUBLE_EQ(fit_kaplan_meier({{1, 2, 3, 4}, {1, 1, 1, 1}}).compute_median_time(), 2.5);
}

// R survival 3.5-3: survfit, survdiff, and basehaz of a Breslow fit with the coefficient fixed at 0.5.
TEST(KaplanMeier, AgreesWithRSurvival) {
    const testing::TiedCohort data;
    const KaplanMeier curve = fit_kaplan_meier(data.survival);
    EXPECT_TRUE(testing::are_all_near(
        Vector{curve.find_step(2).survival, curve.find_step(4).survival, curve.find_step(2).lower,
               curve.find_step(4).lower, curve.find_step(2).upper, curve.find_step(4).upper,
               curve.compute_median_time()},
        {0.9294935452, 0.4267514680, 0.8651996278, 0.3081806930, 0.9985652129, 0.5909416768, 3.75}, 1e-9));
    EXPECT_NEAR(run_log_rank_test(data.group, data.survival).statistic, 0.4501895323, 1e-9);
    EXPECT_NEAR(run_log_rank_test(data.group, data.stratified).statistic, 0.5322588289, 1e-9);

    Vector predictor = data.score;
    for (double& value : predictor) value /= 2;
    const StepFunction hazard = estimate_baseline_hazard(predictor, data.survival);
    EXPECT_NEAR(hazard.evaluate_at(2), 0.02303145121, 1e-9);
    EXPECT_NEAR(hazard.evaluate_at(4), 0.28544878310, 1e-9);
}

TEST(LogRank, IgnoresEmptyGroups) {
    const Survival survival{{1, 2, 3, 4}, {1, 1, 1, 0}};
    EXPECT_EQ(run_log_rank_test({0, 2, 0, 2}, survival).degrees_of_freedom, 1);
    EXPECT_ERROR(run_log_rank_test({1, 1, 1, 1}, survival), FitError, "only one group");
}
}  // namespace
}  // namespace progsig
