#include "stats/meta_analysis.hpp"

#include "support/data.hpp"

namespace progsig {
namespace {
// metafor 3.8-1: rma(method = "REML", control = list(threshold = 1e-12)).
TEST(MetaAnalysis, AgreesWithMetafor) {
    const std::vector<NormalEstimate> studies{{0.5, 0.2}, {0.1, 0.15}, {0.9, 0.3}, {-0.2, 0.25}, {0.4, 0.1}};
    const MetaAnalysis meta = fit_random_effects(studies);
    EXPECT_TRUE(testing::are_all_near(
        Vector{meta.pooled.value, meta.pooled.standard_error, meta.tau_squared, meta.i_squared, meta.heterogeneity_p},
        {0.31977645083, 0.15173238822, 0.07652590487, 0.7140430231873, 0.02005300888}, 1e-9));
}

TEST(MetaAnalysis, MatchesAnalyticResultForTwoEquallyPreciseStudies) {
    // tau^2 is the variance of the estimates minus their sampling variance: 2 - 1.
    const MetaAnalysis meta = fit_random_effects(std::vector<NormalEstimate>{{0, 1}, {2, 1}});
    EXPECT_NEAR(meta.tau_squared, 1, 1e-12);
    EXPECT_NEAR(meta.pooled.standard_error, 1, 1e-12);
    EXPECT_TRUE(std::isnan(meta.prediction_lower));
}
}  // namespace
}  // namespace progsig
