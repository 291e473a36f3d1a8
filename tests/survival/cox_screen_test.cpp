#include "survival/cox_screen.hpp"

#include "support/data.hpp"
#include "support/formula_data.hpp"
#include "support/simulated.hpp"
#include "survival/cox.hpp"

namespace progsig {
namespace {
// R survival 3.5-3: coxph(y ~ x[, j] + strata(s), eps = 1e-11): coefficient, se, Wald p, score statistic.
TEST(CoxScreen, AgreesWithR) {
    const TrainingSet data = testing::make_formula_data(80, 3, 3);
    const std::vector<Vector> expected{{0.584540518, 0.169687644, 0.0005714755678, 12.53428252},
                                       {-0.1271549331, 0.1670415966, 0.4465273584, 0.5807882132},
                                       {0.5701444193, 0.1777161908, 0.00133580768, 10.71390824}};
    const std::vector<UnivariateCox> fits = fit_univariate_cox(data.x, data.y);
    const CoxScores scores = cox_scores(data.x, data.y);
    for (size_t j = 0; j < 3; ++j) {
        const UnivariateCox& fit = fits[j];
        EXPECT_TRUE(testing::are_all_near(Vector{fit.coefficient, fit.standard_error, fit.p, fit.score_z * fit.score_z},
                                          expected[j], 1e-7));
        EXPECT_DOUBLE_EQ(scores.get_z_score(j), fit.score_z);
    }
}

TEST(CoxScreen, MatchesFullFitAtAnyScaleAndWithOutliers) {
    TrainingSet data = testing::simulate_training_set(120, 261, {3, -2, 1}, 4);
    for (size_t j = 3; j < 261; ++j)
        for (double& value : data.x.column(j)) value = j % 2 == 0 ? 1e4 * std::exp(2.5 * value) : 1e3 + value / 50;
    const std::vector<UnivariateCox> fits = fit_univariate_cox(data.x, data.y);
    for (size_t j = 0; j < 261; ++j)
        EXPECT_NEAR(fits[j].z, fit_cox(data.x.column(j), data.y).get_z_score(0), 1e-4) << j;
}

TEST(CoxScreen, RanksDivergingGeneButNotConstantGene) {
    TrainingSet data = testing::simulate_training_set(60, 1, {0.5}, 2);
    data.x.append_column(data.y.time);
    data.x.append_column(Vector(60, 0.3));
    const std::vector<UnivariateCox> fits = fit_univariate_cox(data.x, data.y);
    EXPECT_EQ(fits[1].status, UnivariateCox::Status::diverging);
    EXPECT_TRUE(std::isnan(fits[1].coefficient));
    EXPECT_LT(fits[1].get_ranking_z(), 0);
    EXPECT_LT(fits[1].get_ranking_p(), fits[0].get_ranking_p());
    EXPECT_EQ(fits[2].status, UnivariateCox::Status::constant);
    EXPECT_TRUE(std::isnan(fits[2].get_ranking_p()));
    EXPECT_EQ(cox_scores(data.x, data.y).information[2], 0);
}

TEST(CoxScreen, ScoresAddOverStrata) {
    const TrainingSet data = testing::make_formula_data(70, 5, 2);
    const auto compute_stratum_scores = [&](size_t s) {
        return cox_scores(data.x, RiskSets(data.y, find_indices(70, [&](size_t i) { return data.y.stratum[i] == s; })));
    };
    const CoxScores pooled = cox_scores(data.x, data.y);
    for (size_t j = 0; j < 5; ++j) {
        EXPECT_NEAR(pooled.score[j], compute_stratum_scores(0).score[j] + compute_stratum_scores(1).score[j], 1e-10);
        EXPECT_NEAR(pooled.information[j],
                    compute_stratum_scores(0).information[j] + compute_stratum_scores(1).information[j], 1e-10);
    }
}
}  // namespace
}  // namespace progsig
