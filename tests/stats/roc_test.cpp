#include "stats/roc.hpp"

#include "core/errors.hpp"
#include "support/data.hpp"
#include "support/tied_cohort.hpp"

namespace progsig {
namespace {
// pROC 1.18.0: roc(direction = "<"), var, roc.test, coords("best").
TEST(Roc, AgreesWithPRoc) {
    const testing::TiedCohort data;
    Vector is_case;
    for (const double time : data.survival.time) is_case.push_back(time < 3);
    const Accuracy auc = compute_auc(data.score, is_case);
    const RocPoint best = find_youden_point(compute_roc_curve(data.score, is_case));
    EXPECT_TRUE(testing::are_all_near(
        Vector{auc.value, auc.standard_error,
               compute_paired_difference(auc, compute_auc(data.other_score, is_case)).get_p_value(), best.cut_off,
               best.specificity, best.sensitivity},
        {0.63308913309, 0.07764516091, 0.63361181138, 2.75, 0.82051282051, 0.57142857143}, 1e-9));
}

TEST(Roc, PreservesScoreDirectionAndRejectsDegenerateInput) {
    EXPECT_DOUBLE_EQ(compute_auc(Vector{1, 2, 2, 3}, Vector{1, 1, 0, 0}).value, 0.125);
    EXPECT_ERROR(compute_auc(Vector{1, 2}, Vector{1, 1}), FitError, "same outcome");
    EXPECT_ERROR(find_youden_point(compute_roc_curve(Vector{1, 1}, Vector{1, 0})), FitError, "constant");
}

TEST(Roc, ClassificationMetricsMatchAnalyticValues) {
    const ClassificationMetrics metrics =
        compute_classification_metrics(Vector{1, 1, 1, 0, 0, 0}, Vector{1, 0, 0, 0, 0, 0});
    EXPECT_TRUE(testing::are_all_near(
        Vector{metrics.sensitivity.value, metrics.specificity.value, metrics.positive_predictive_value.value,
               metrics.negative_predictive_value.value, metrics.accuracy.value},
        {1, 0.6, 1.0 / 3, 1, 4.0 / 6}, 1e-12));
    EXPECT_NEAR(estimate_proportion(7, 20).lower, 0.1539092048, 1e-9);  // R's binom.test
    EXPECT_NEAR(estimate_proportion(7, 20).upper, 0.5921885345, 1e-9);
}
}  // namespace
}  // namespace progsig
