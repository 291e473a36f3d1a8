#include "survival/competing_risks.hpp"

#include "support/data.hpp"
#include "support/tied_cohort.hpp"

namespace progsig {
namespace {
TEST(CompetingRisks, MatchesAnalyticCumulativeIncidence) {
    const auto steps = estimate_cumulative_incidence({{{1, 2, 3, 4}, {1, 1, 0, 1}}, {1, 0, 0, 0}});
    EXPECT_DOUBLE_EQ(steps[1].incidence, 0.25);
    EXPECT_DOUBLE_EQ(steps[3].incidence, 0.75);
}

// cmprsk 2.2-11: cuminc and timepoints.
TEST(CompetingRisks, AgreesWithCmprsk) {
    const testing::TiedCohort data;
    CompetingRisks outcome{data.survival, {}};
    for (size_t i = 0; i < 60; ++i) outcome.is_competing.push_back(data.survival.event[i] && i % 4 == 0);
    Vector actual;
    for (const auto& step : estimate_cumulative_incidence(outcome))
        if (step.time == 3 || step.time == 5) append(actual, Vector{step.incidence, step.variance});
    EXPECT_TRUE(testing::are_all_near(actual, {0.204362687568, 0.003109477001, 0.590980961460, 0.005587800368}, 1e-10));
    EXPECT_NEAR(
        compute_gray_statistic(outcome.select_rows(find_indices(60, [&](size_t i) { return data.score[i] > 2; })),
                               outcome.select_rows(find_indices(60, [&](size_t i) { return data.score[i] <= 2; }))),
        3.884921531, 1e-8);
}
}  // namespace
}  // namespace progsig
