#include "survival/cox.hpp"

#include "core/errors.hpp"
#include "core/random.hpp"
#include "stats/linear_algebra.hpp"
#include "support/data.hpp"
#include "support/formula_data.hpp"
#include "survival/cox_likelihood.hpp"

namespace progsig {
namespace {
using testing::are_all_near;
using testing::make_formula_data;

// R survival 3.5-3: coxph(y ~ x + strata(s), ties = ..., eps = 1e-11) on formula_data(80, 3, 3).
TEST(Cox, AgreesWithRForEfronTiesAndStrata) {
    const TrainingSet data = make_formula_data(80, 3, 3);
    const CoxFit fit = fit_cox(data.x, data.y);
    EXPECT_TRUE(are_all_near(fit.coefficients, {0.7515695558, -0.6470508547, 0.5743120759}, 1e-8));
    EXPECT_TRUE(are_all_near(Vector{fit.get_standard_error(0), fit.get_standard_error(1), fit.get_standard_error(2)},
                             {0.2071261447, 0.209502763, 0.192600782}, 1e-6));
    EXPECT_NEAR(fit.null_log_likelihood, -142.5086518, 1e-6);
    EXPECT_NEAR(fit.log_likelihood, -128.8855902, 1e-6);
    const Vector residuals = compute_martingale_residuals(data.y, multiply_matrix(data.x, fit.coefficients));
    EXPECT_TRUE(
        are_all_near(Values(residuals).first(4), {-0.8645772273, -0.4617290563, -0.1575316146, -1.0038545}, 1e-7));
}

TEST(Cox, AgreesWithRForBreslowTies) {
    const TrainingSet data = make_formula_data(80, 3, 3);
    const CoxFit fit = fit_cox(data.x, data.y, {Ties::breslow});
    EXPECT_TRUE(are_all_near(fit.coefficients, {0.7227676607, -0.6211623001, 0.5565532533}, 1e-8));
    EXPECT_TRUE(are_all_near(Vector{fit.get_standard_error(0), fit.get_standard_error(1), fit.get_standard_error(2)},
                             {0.2055726906, 0.2081051613, 0.1929576729}, 1e-6));
    EXPECT_NEAR(compute_cox_log_likelihood(data.y, multiply_matrix(data.x, fit.coefficients), Ties::breslow),
                -130.5289883, 1e-6);
}

// Deaths in the order x = 1, 0, 1: L = r / (2r + 1) * 1 / (r + 1), which is largest at r = 1 / sqrt(2).
TEST(Cox, MatchesAnalyticSolution) {
    const CoxFit fit = fit_cox(Vector{0, 1, 1, 7}, {{2, 3, 1, 0.5}, {1, 1, 1, 0}});
    EXPECT_NEAR(fit.coefficients[0], -std::log(2) / 2, 1e-9);
    EXPECT_NEAR(fit.null_log_likelihood, -std::log(6), 1e-12);
}

TEST(Cox, ExcludesAliasedColumns) {
    TrainingSet data = make_formula_data(80, 3, 3);
    const CoxFit full_rank_fit = fit_cox(data.x, data.y);
    data.x.append_column(multiply_matrix(data.x, Vector{1, -2, 0}));
    data.x.append_column(Vector(80, 0.1));
    data.x.append_column(Vector(data.y.stratum.begin(), data.y.stratum.end()));
    const CoxFit fit = fit_cox(data.x, data.y);
    EXPECT_EQ(fit.aliased_indices, (Indices{3, 4, 5}));
    const Vector& b = full_rank_fit.coefficients;
    EXPECT_TRUE(are_all_near(fit.coefficients, {b[0], b[1], b[2], missing, missing, missing}, 1e-10));
    EXPECT_NEAR(fit.compute_likelihood_ratio_p(), full_rank_fit.compute_likelihood_ratio_p(), 1e-12);
}

TEST(Cox, LevelWithoutEventsDivergesAndOtherCoefficientsConverge) {
    TrainingSet data = make_formula_data(80, 3);
    const Indices other_indices = find_indices(80, [](size_t i) { return i % 8 != 3; });
    const Vector limit = fit_cox(data.x.select_rows(other_indices), data.y.select_rows(other_indices)).coefficients;
    Vector level(80, 1);
    for (const size_t i : other_indices) level[i] = 0;
    data.x.append_column(level);
    const CoxFit fit = fit_cox(data.x, data.y);
    EXPECT_EQ(fit.diverging_indices, Indices{3});
    EXPECT_TRUE(are_all_near(fit.coefficients, {limit[0], limit[1], limit[2], missing}, 1e-7));
}

TEST(Cox, DivergesUnderPerfectSeparation) {
    Survival y;
    for (int i = 1; i <= 200; ++i) y.time.push_back(i);
    y.event.assign(200, 1);
    EXPECT_FALSE(fit_cox(y.time, y).has_converged());
    const TrainingSet wide = make_formula_data(20, 30);
    EXPECT_FALSE(fit_cox(wide.x, wide.y).has_converged());
}

TEST(Cox, ReportsFitFailureReason) {
    EXPECT_ERROR(fit_cox(Vector{1, 2}, {{1, 2}, {0, 0}}), FitError, "no events");
    EXPECT_ERROR(fit_cox(Vector{1, missing}, {{1, 2}, {1, 0}}), FitError, "missing");
}

TEST(CoxLikelihood, EachLaneMatchesSingleModelOnItsSubset) {
    const TrainingSet data = make_formula_data(90, 3, 2);
    for (const Ties ties : {Ties::efron, Ties::breslow}) {
        const RiskSets sets(data.y, ties);
        const Matrix x = sets.reorder_and_centre(data.x);
        constexpr size_t lane_count = 7;
        Random random(1, "lanes");
        Matrix included(lane_count, sets.row_count());
        Matrix coefficients(lane_count, 3);
        for (double& is_included : included.values()) is_included = random.draw_uniform() < 0.7 ? 1 : 0;
        for (double& coefficient : coefficients.values()) coefficient = random.draw_normal();
        CoxLikelihood multi_lane(sets, included);
        multi_lane.evaluate(multiply_matrix(coefficients, x, Transpose::no, Transpose::yes).values());
        const Matrix diagonals = multi_lane.compute_information_diagonals(x);

        for (size_t lane = 0; lane < lane_count; ++lane) {
            const Indices row_indices = find_indices(sets.row_count(), [&](size_t i) { return included(lane, i) > 0; });
            const RiskSets lane_sets(data.y, select_elements(sets.patients(), row_indices), ties);
            const Matrix lane_x = lane_sets.reorder_and_centre(data.x);
            CoxLikelihood single_lane(lane_sets);
            single_lane.evaluate(multiply_matrix(lane_x, coefficients.copy_row(lane)));
            EXPECT_NEAR(multi_lane.log_likelihood(lane), single_lane.log_likelihood(), 1e-9);
            const Matrix expected = single_lane.compute_information(lane_x, 0);
            EXPECT_TRUE(are_all_near(multi_lane.compute_information(x, lane).column(1), expected.copy_row(1), 1e-9));
            EXPECT_TRUE(are_all_near(diagonals.copy_row(lane), {expected(0, 0), expected(1, 1), expected(2, 2)}, 1e-9));
            const double full_log_likelihood =
                compute_cox_log_likelihood(data.y, multiply_matrix(data.x, coefficients.copy_row(lane)), ties);
            const double saturation =
                CoxLikelihood(sets).get_saturated_log_likelihood(0) - single_lane.get_saturated_log_likelihood(0);
            EXPECT_NEAR(multi_lane.compute_held_out_deviances()[lane],
                        2 * (saturation - full_log_likelihood + single_lane.log_likelihood()), 1e-8);
        }
    }
}
}  // namespace
}  // namespace progsig
