#include "stats/logistic.hpp"

#include "core/errors.hpp"
#include "stats/stepwise.hpp"
#include "support/data.hpp"
#include "support/formula_data.hpp"

namespace progsig {
namespace {
using testing::are_all_near;

Vector dichotomise_time_at_ten(const TrainingSet& data) {
    Vector outcome = data.y.time;
    for (double& value : outcome) value = value <= 10 ? 1 : 0;
    return outcome;
}

TEST(Logistic, MatchesOddsRatioOfTwoByTwoTable) {
    // 1 case of 3 with x = 0, 3 of 4 with x = 1.
    const Regression fit = fit_logistic(Matrix(7, 1, {0, 0, 0, 1, 1, 1, 1}), Vector{1, 0, 0, 1, 1, 1, 0});
    EXPECT_TRUE(are_all_near(fit.coefficients, {std::log(0.5), std::log(6.0)}, 1e-9));
    EXPECT_NEAR(fit.get_standard_error(1), std::sqrt(1 + 1 / 2.0 + 1 / 3.0 + 1), 1e-5);
}

TEST(Logistic, AgreesWithGlm) {  // R 4.2
    const TrainingSet data = testing::make_formula_data(150, 3);
    const Regression fit = fit_logistic(data.x, dichotomise_time_at_ten(data));
    EXPECT_TRUE(are_all_near(fit.coefficients, {-0.31238638, 1.6908482, -1.5832097, 0.86319286}, 1e-6));
    EXPECT_NEAR(fit.get_standard_error(2), 0.35402818, 1e-6);
    EXPECT_NEAR(fit.log_likelihood, -74.304297, 1e-6);
}

TEST(Logistic, ReportsInestimableColumnsAndInvalidInput) {
    EXPECT_THAT(fit_logistic(Matrix(4, 1, {-2, -1, 1, 2}), Vector{0, 0, 1, 1}).diverging_indices,
                ::testing::Contains(1));
    EXPECT_EQ(fit_logistic(Matrix(4, 1, 3.0), Vector{0, 0, 1, 1}).aliased_indices, Indices{1});
    EXPECT_ERROR(fit_logistic(Matrix(2, 1, {1, 2}), Vector{1, 1}), FitError, "same outcome");
    EXPECT_ERROR(fit_logistic(Matrix(2, 1, {1, 2}), Vector{1, 2}), FitError, "neither 0 nor 1");
    EXPECT_ERROR(fit_logistic(Matrix(2, 1, {1, missing}), Vector{1, 0}), FitError, "missing");
}

TEST(Logistic, StepwiseWithGroupedTermsMatchesR) {  // R 4.2: step(glm(...), direction = "both") on matrix terms
    const TrainingSet data = testing::make_formula_data(120, 14);
    const StepwiseFit result =
        fit_stepwise_logistic(data.x, dichotomise_time_at_ten(data),
                              {.terms = {{0}, {1, 2}, {3, 4, 5}, {6}, {7}, {8, 9}, {10}, {11}, {12}, {13}}});
    EXPECT_EQ(result.column_indices, (Indices{0, 1, 2, 3, 8}));
    EXPECT_TRUE(
        are_all_near(result.fit.coefficients, {-0.16772733, 1.5538705, -1.83424579, 1.11659986, 0.51231175}, 1e-6));
    EXPECT_TRUE(are_all_near(
        result.aic, {137.97147, 134.45139, 132.86882, 131.38696, 130.05839, 129.29967, 127.4571, 126.20345}, 1e-5));
}
}  // namespace
}  // namespace progsig
