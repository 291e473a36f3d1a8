#include "core/errors.hpp"
#include "io/text_table.hpp"
#include "support/data.hpp"
#include "support/tied_cohort.hpp"
#include "survival/concordance.hpp"
#include "survival/concordance_difference.hpp"
#include "survival/cox.hpp"
#include "survival/integrated_auc.hpp"
#include "survival/prediction_error.hpp"
#include "survival/proportional_hazards.hpp"
#include "survival/time_roc.hpp"

namespace progsig {
namespace {
/// exp(-0.1 t exp(0.3 (score - 2))) for each patient.
Vector compute_exponential_survival(Values score, double years) {
    Vector probabilities(score.size());
    for (size_t i = 0; i < score.size(); ++i)
        probabilities[i] = std::exp(-0.1 * years * std::exp(0.3 * (score[i] - 2)));
    return probabilities;
}

// The cases at 1 and 3 have weights 1 and 4/3, as 1 of 4 is censored at 2; the second outranks 1 control of 2.
TEST(TimeAuc, MatchesAnalyticCensoringWeights) {
    const Survival survival{{1, 2, 3, 4, 5}, {1, 0, 1, 1, 0}};
    EXPECT_DOUBLE_EQ(compute_time_dependent_auc(Vector{5, 9, 2, 3, 1}, Horizon(survival, 3.5)).value,
                     (1 + 4.0 / 3 / 2) / (1 + 4.0 / 3));
    EXPECT_ERROR(Horizon(survival, 5), FitError, "nobody is followed beyond year 5");
    EXPECT_ERROR(compute_time_dependent_auc(Vector{5, 9, 2, 3, 1}, Horizon(survival, 0.5)), FitError,
                 "no events by year 0.5");
}

TEST(TimeAuc, EqualsAreaUnderCurveAndComplementsForNegatedScore) {
    const testing::TiedCohort data;
    Vector negated = data.score;
    for (double& value : negated) value = -value;
    for (const double years : {2.0, 3.0, 4.5}) {
        const Horizon horizon(data.survival, years);
        const double auc = compute_time_dependent_auc(data.score, horizon).value;
        EXPECT_NEAR(integrate_roc_curve(compute_time_dependent_roc(data.score, horizon)), auc, 1e-12);
        EXPECT_NEAR(compute_time_dependent_auc(negated, horizon).value, 1 - auc, 1e-12);
    }
}

// survivalROC 1.0.3.1 at 3, with span = 0.25 * 60^-0.2, for the scores in tenths and for sin(i^2) + score.
TEST(TimeAuc, AgreesWithSurvivalRoc) {
    const testing::TiedCohort data;
    const Horizon horizon(data.survival, 3);
    Vector tied(60);
    Vector untied(60);
    for (size_t i = 0; i < 60; ++i) {
        tied[i] = std::round(10 * data.score[i]);
        untied[i] = std::sin(i * i) + data.score[i];
    }
    const double span = 0.25 * std::pow(60, -0.2);
    EXPECT_NEAR(integrate_roc_curve(compute_kaplan_meier_roc(tied, horizon)), 0.64461990007, 1e-9);
    EXPECT_NEAR(integrate_roc_curve(compute_nearest_neighbour_roc(tied, horizon, span)), 0.642533715209, 1e-9);
    EXPECT_NEAR(integrate_roc_curve(compute_kaplan_meier_roc(untied, horizon)), 0.588144305119, 1e-9);
    EXPECT_NEAR(integrate_roc_curve(compute_nearest_neighbour_roc(untied, horizon, span)), 0.563788401953, 1e-9);
}

TEST(TimeAuc, AgreesWithTimeRocCompareCAndRisksetRocOnRealPatients) {
    NEEDS_REAL_DATA();
    const auto read_reference_table = [](const char* path) { return read_text_table(testing::get_data_path(path)); };
    const TextTable clinical = read_reference_table("cohorts/irls-example/Testing_Dataset1.clin.tsv");
    Survival survival{clinical.parse_numbers("os_years")};
    append(survival.event, clinical.parse_numbers("os_event"));
    const Vector first_score = read_reference_table("expected/learners/scores.tsv").parse_numbers("coxboost_100");
    const Vector second_score = read_reference_table("expected/learners/scores.tsv").parse_numbers("plsrcox_nt3");

    const TextTable reference = read_reference_table("expected/learners/timeroc.tsv");
    for (size_t row = 0; row < reference.row_count(); ++row) {
        const Horizon horizon(survival, reference.parse_numbers("years")[row]);
        const Accuracy first = compute_time_dependent_auc(first_score, horizon);
        const Accuracy second = compute_time_dependent_auc(second_score, horizon);
        EXPECT_NEAR(first.value, reference.parse_numbers("auc_coxboost_100")[row], 1e-6);
        EXPECT_NEAR(first.standard_error, reference.parse_numbers("se_coxboost_100")[row], 1e-6);
        EXPECT_NEAR(second.value, reference.parse_numbers("auc_plsrcox_nt3")[row], 1e-6);
        EXPECT_NEAR(second.standard_error, reference.parse_numbers("se_plsrcox_nt3")[row], 1e-6);
        EXPECT_NEAR(compute_paired_difference(first, second).get_p_value(), reference.parse_numbers("p_compare")[row],
                    1e-6);
    }

    const Vector expected = read_reference_table("expected/learners/concordance.tsv").parse_numbers("value");
    EXPECT_NEAR(compute_concordance(first_score, survival).value, expected[0], 1e-6);
    EXPECT_NEAR(compute_concordance(second_score, survival).value, expected[1], 1e-6);
    const NormalEstimate difference =
        compute_concordance_difference(first_score, compute_concordance(first_score, survival), second_score,
                                       compute_concordance(second_score, survival), survival);
    EXPECT_NEAR(std::pow(difference.standard_error, 2), expected[2], 1e-9);
    EXPECT_NEAR(compute_integrated_auc(first_score, fit_cox(first_score, survival).coefficients[0], survival, 5),
                expected[5], 1e-6);
}

// pec 2022.05.04 with marginal weights at times 3 * (0:50) / 50, and its crps.
TEST(PredictionError, AgreesWithPec) {
    const testing::TiedCohort data;
    const Horizon horizon(data.survival, 3);
    EXPECT_NEAR(compute_brier_score(compute_exponential_survival(data.score, 3), horizon).value, 0.203131558904, 1e-10);
    EXPECT_NEAR(compute_brier_score(Vector(60, horizon.estimate_survival().value), horizon).value, 0.210704150717,
                1e-10);
    const auto predict = [&](double years) { return compute_exponential_survival(data.score, years); };
    EXPECT_NEAR(compute_integrated_brier_score(predict, data.survival, 3).value, 0.0501567631652, 1e-10);
}

// rms 6.5-0: groupkm(g = 3, u = 3); the interval is that of survival 3.5-3.
TEST(PredictionError, CalibrationBinsAgreeWithRms) {
    const testing::TiedCohort data;
    Vector actual;
    const auto bins = compute_calibration_bins(compute_exponential_survival(data.score, 3), data.survival, 3, 3);
    for (const CalibrationBin& bin : bins) append(actual, Vector{bin.predicted, bin.observed, bin.lower});
    EXPECT_TRUE(testing::are_all_near(actual,
                                      {0.636724915418, 0.411764705882, 0.233291071867, 0.738779316574, 0.8,
                                       0.621155507533, 0.817832426749, 0.844444444444, 0.697067635051},
                                      1e-9));
}

// survival 3.5-3: the 32 patients whose risk is above 0.25 have survival 0.6206896551724 (se 0.0901022421426) at 3.
TEST(PredictionError, NetBenefitMatchesSurvivalOfTreatedPatients) {
    const testing::TiedCohort data;
    const NormalEstimate benefit =
        compute_net_benefit(compute_exponential_survival(data.score, 3), Horizon(data.survival, 3), 0.25);
    const double treated_fraction = 32.0 / 60;
    const double benefit_per_treated = 1 - 0.6206896551724 - 0.6206896551724 / 3;
    EXPECT_NEAR(benefit.value, treated_fraction * benefit_per_treated, 1e-10);
    EXPECT_NEAR(benefit.standard_error,
                std::hypot(benefit_per_treated * std::sqrt(treated_fraction * (1 - treated_fraction) / 60),
                           treated_fraction * 0.0901022421426 * 4 / 3),
                1e-10);
}

// survival 3.5-3: cox.zph of ~ other + factor(group) + score, and of ~ other + score + strata.
TEST(ProportionalHazards, AgreesWithCoxZph) {
    const testing::TiedCohort data;
    Matrix x = Matrix::from_columns({data.other_score, data.score, Vector(60), Vector(60)});
    for (size_t i = 0; i < 60; ++i)
        if (data.group[i] > 0) x(i, 1 + data.group[i]) = 1;
    const ProportionalHazardsTest unstratified(x, fit_cox(x, data.survival).coefficients, data.survival);
    EXPECT_NEAR(unstratified.compute_statistic({0}), 1.268749702780, 1e-6);
    EXPECT_NEAR(unstratified.compute_statistic({2, 3}), 0.063619205141, 1e-6);
    EXPECT_NEAR(unstratified.compute_statistic({0, 1, 2, 3}), 2.413047079729, 1e-6);
    x = x.select_columns({0, 1});
    const ProportionalHazardsTest stratified(x, fit_cox(x, data.stratified).coefficients, data.stratified);
    EXPECT_NEAR(stratified.compute_statistic({1}), 1.92167222696, 1e-6);
    EXPECT_NEAR(stratified.compute_statistic({0, 1}), 2.07883747032, 1e-6);
}
}  // namespace
}  // namespace progsig
