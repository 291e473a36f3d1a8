#include "survival/cut_point.hpp"

#include "core/errors.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"
#include "support/tied_cohort.hpp"

namespace progsig {
namespace {
// maxstat 0.7-25: smethod = "LogRank", pmethod = "Lau92" and "Lau94".
TEST(CutPoint, AgreesWithMaxstat) {
    const testing::TiedCohort data;
    Vector strong_score = data.other_score;
    for (size_t i = 0; i < strong_score.size(); ++i) strong_score[i] -= data.survival.time[i] / 2;
    const CutPoint cut = find_optimal_cut_point(strong_score, data.survival);
    EXPECT_NEAR(cut.statistic, 3.17283793011, 1e-8);
    EXPECT_EQ(cut.low_count, 40);
    EXPECT_EQ(find_indices(strong_score.size(), [&](size_t i) { return strong_score[i] <= cut.cut_off; }).size(),
              cut.low_count);
    EXPECT_NEAR(cut.bridge_p, 0.03592303336, 1e-9);
    EXPECT_NEAR(cut.bonferroni_p, 0.02994194313, 1e-9);
    EXPECT_NEAR(find_optimal_cut_point(data.other_score, data.survival).p, 0.8098827762, 1e-9);
}

TEST(CutPoint, CorrectedPControlsTypeIErrorUnderNull) {
    size_t unadjusted_rejection_count = 0;
    size_t corrected_rejection_count = 0;
    for (size_t seed = 0; seed < 400; ++seed) {
        const auto null_data = testing::simulate_training_set(150, 1, {}, seed);
        const CutPoint cut = find_optimal_cut_point(null_data.x.column(0), null_data.y);
        unadjusted_rejection_count += cut.unadjusted_p < 0.05;
        corrected_rejection_count += cut.p < 0.05;
    }
    EXPECT_GT(unadjusted_rejection_count, 120);
    EXPECT_LE(corrected_rejection_count, 24);
}

TEST(CutPoint, RejectsConstantScore) {
    EXPECT_ERROR(find_optimal_cut_point(Vector{1, 1, 1}, Survival{{1, 2, 3}, {1, 1, 0}}), FitError, "constant");
}
}  // namespace
}  // namespace progsig
