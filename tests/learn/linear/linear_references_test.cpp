// The linear learners against their reference tools, and against their own conditions of optimality.
#include "core/errors.hpp"
#include "io/assay_reader.hpp"
#include "io/text_table.hpp"
#include "learn/linear/coxboost.hpp"
#include "learn/linear/design.hpp"
#include "learn/linear/elastic_net.hpp"
#include "learn/linear/pls_cox.hpp"
#include "learn/linear/stepwise_cox.hpp"
#include "learn/linear/superpc.hpp"
#include "learn/linear/survival_svm.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/formula_data.hpp"
#include "support/simulated.hpp"
#include "survival/cox.hpp"
#include "survival/cox_likelihood.hpp"

namespace progsig {
namespace {
using testing::are_all_near;
using testing::make_formula_data;
using testing::simulate_training_set;

Folds make_round_robin_folds(size_t patient_count, size_t fold_count) {
    Folds folds{fold_count, make_index_range(patient_count)};
    for (size_t& fold : folds.fold_indices) fold %= fold_count;
    return folds;
}

Vector get_linear_coefficients(const Fit& fit) {
    return std::get<LinearScorer>(fit.scorer).coefficients;
}

// glmnet 4.1-6: cv.glmnet(x, y, family, alpha, foldid = (i - 1) %% 5 + 1, thresh = 1e-14). For Cox, x was
// standardised once beforehand, as here, and not again in each fold.
TEST(ElasticNet, AgreesWithGlmnetOnCox) {
    struct Case {
        double alpha, lambda_min, lambda_1se, deviance;
        Vector coefficients;
    };
    const TrainingSet data = make_formula_data(150, 8);
    for (const Case& expected : std::vector<Case>{
             {1, 0.0381684, 0.12792531, 671.40386, {0.61865908, -0.56885113, 0.41853644, 0.074137646, 0, 0, 0, 0}},
             {0.5,
              0.069555248,
              0.23312155,
              672.1364,
              {0.569409, -0.52055031, 0.39224953, 0.081341337, 0.0045151117, 0, 0, 0}},
             {0,
              0.11930357,
              1.4708302,
              676.98594,
              {0.54412533, -0.52231463, 0.38856857, 0.11331227, 0.046531859, -0.0053560466, 0.012812265,
               0.00549467}}}) {
        const ElasticNetFit fit =
            fit_cox_elastic_net(data, make_round_robin_folds(150, 5), {expected.alpha, LambdaRule::min, true});
        EXPECT_NEAR(150 * std::ranges::min(fit.tuning.errors), expected.deviance, 0.1);
        EXPECT_NEAR(fit.lambda / expected.lambda_min, 1, 1e-6) << expected.alpha;
        EXPECT_TRUE(are_all_near(fit.coefficients, expected.coefficients, 1e-5));
        EXPECT_NEAR(
            fit_cox_elastic_net(data, make_round_robin_folds(150, 5), {expected.alpha, LambdaRule::one_se}).lambda,
            expected.lambda_1se, 1e-6);
    }
}

TEST(ElasticNet, AgreesWithGlmnetOnLogistic) {
    const TrainingSet data = make_formula_data(150, 8);
    Vector outcome = data.y.time;
    for (double& value : outcome) value = value <= 10 ? 1 : 0;
    const ElasticNetFit fit =
        fit_logistic_elastic_net(data.x, outcome, make_round_robin_folds(150, 5), {.keep_path = true});
    EXPECT_NEAR(fit.lambda, 0.0015178275, 1e-9);
    EXPECT_NEAR(fit.intercept, -0.36571594, 1e-5);
    EXPECT_TRUE(are_all_near(
        fit.coefficients,
        {1.8116389, -1.9614809, 1.2702938, -0.67063111, 0.5223009, -0.27070568, 0.62746702, 0.0972214}, 1e-5));
    EXPECT_NEAR(fit.tuning.errors.at(fit.tuning.selected_index), 1.0604856, 1e-3);
    EXPECT_NEAR(fit.tuning.standard_errors.at(fit.tuning.selected_index), 0.069698916, 1e-3);
    EXPECT_NEAR(
        fit_logistic_elastic_net(data.x, outcome, make_round_robin_folds(150, 5), {1, LambdaRule::one_se}).lambda,
        0.052068607, 1e-8);
}

TEST(ElasticNet, HandlesPerfectlySeparatedClasses) {
    const Matrix x = testing::simulate_normal_matrix(80, 200, 1);
    Vector y(80);
    for (size_t i = 0; i < 80; ++i) y[i] = x(i, 150) > 0.3 ? 1 : 0;
    const ElasticNetFit fit = fit_logistic_elastic_net(x, y, make_round_robin_folds(80, 10));
    EXPECT_EQ(argsort_descending(fit.coefficients).front(), 150);
    EXPECT_NEAR(-fit.intercept / fit.coefficients[150], 0.3, 0.15);
}

TEST(ElasticNet, SatisfiesKktConditionsWithStrataCovariatesAndManyGenes) {
    TrainingSet data = make_formula_data(90, 200, 2);
    data.covariate_count = 1;
    for (const double alpha : {0.0, 0.3, 1.0})
        for (const LambdaRule rule : {LambdaRule::min, LambdaRule::aic}) {
            const ElasticNetFit fit = fit_cox_elastic_net(data, make_round_robin_folds(90, 10), {alpha, rule});
            const Vector residuals =
                compute_martingale_residuals(data.y, multiply_matrix(data.x, fit.coefficients), Ties::breslow);
            EXPECT_NEAR(compute_dot_product(data.x.column(0), residuals), 0, 1e-4);
            for (size_t j = 1; j < 200; ++j) {
                const double sd = compute_standard_deviation(data.x.column(j)) * std::sqrt(89.0 / 90);
                const double b = fit.coefficients[j] * sd;
                const double gradient =
                    compute_dot_product(data.x.column(j), residuals) / sd / 90 / fit.lambda - (1 - alpha) * b;
                if (b == 0)
                    EXPECT_LE(std::abs(gradient), alpha + 1e-5);
                else
                    EXPECT_NEAR(gradient, std::copysign(alpha, b), 1e-5);
            }
        }
}

TEST(ElasticNet, InformationCriteriaEqualDeviancePlusPenaltyPerGene) {
    const TrainingSet data = simulate_training_set(200, 30, {0.8, -0.4, 0.2, 0.2}, 1);  // no ties: the deviance is -2 l
    size_t previous_gene_count = invalid_index;
    for (const auto& [rule, penalty] :
         {std::pair(LambdaRule::aic, 2.0), {LambdaRule::bic, std::log(data.y.event_count())}}) {
        const ElasticNetFit fit = fit_cox_elastic_net(data, {}, {1, rule, true});
        const size_t gene_count = count_selected_genes(fit.coefficients, 0);
        EXPECT_NEAR(
            std::ranges::min(fit.tuning.errors),
            penalty * gene_count - 2 * compute_cox_log_likelihood(data.y, multiply_matrix(data.x, fit.coefficients)),
            0.1);
        EXPECT_LE(gene_count, previous_gene_count);
        previous_gene_count = gene_count;
    }
}

TEST(ElasticNet, EmptyModelThrowsWithoutFallbackRule) {
    EXPECT_ERROR(fit_elastic_net(simulate_training_set(100, 10, {}, 1), 1, {.lambda = LambdaRule::one_se}), FitError,
                 "selects no gene");
}

// R 4.2 and survival 3.5-3: step(coxph(...), scope, direction), without and with strata(i %% 3).
TEST(StepwiseCox, MatchesRStepSelection) {
    for (const StepDirection direction : {StepDirection::both, StepDirection::backward, StepDirection::forward}) {
        Vector unstratified{0.57806888, -0.59341003, 0.47185533, 0.22433144};
        Vector stratified{0.56536653, -0.54471206, 0.45656847, 0.23136273};
        unstratified.resize(14);
        stratified.resize(14);
        EXPECT_TRUE(are_all_near(get_linear_coefficients(fit_stepwise_cox(make_formula_data(120, 14), direction, {})),
                                 unstratified, 1e-6));
        EXPECT_TRUE(are_all_near(
            get_linear_coefficients(fit_stepwise_cox(make_formula_data(120, 14, 3), direction, {})), stratified, 1e-6));
    }
}

/// The search with every candidate refitted.
Indices run_exhaustive_stepwise(const TrainingSet& data, StepDirection direction) {
    const auto compute_aic = [&](const Indices& genes) {
        return 2.0 * genes.size() - 2 * fit_cox(data.x.select_columns(genes), data.y).log_likelihood;
    };
    Indices model = make_index_range(direction == StepDirection::forward ? 0 : data.x.column_count());
    for (Indices previous{invalid_index}; previous != model;) {
        previous = model;
        double minimum = compute_aic(previous);
        for (size_t j = 0; j < data.x.column_count(); ++j) {
            Indices candidate = previous;
            const bool dropped = std::erase(candidate, j) > 0;
            if (direction == (dropped ? StepDirection::forward : StepDirection::backward)) continue;
            if (!dropped) candidate.insert(std::ranges::upper_bound(candidate, j), j);
            if (const double value = compute_aic(candidate); value < minimum) {
                minimum = value;
                model = candidate;
            }
        }
    }
    return model;
}

TEST(StepwiseCox, MatchesExhaustiveRefitSearch) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        TrainingSet data = simulate_training_set(80, 12, {0.9, -0.5, 0.3}, seed);
        for (size_t j = 1; j < 12; ++j)
            for (size_t i = 0; i < 80; ++i) data.x(i, j) += 0.8 * data.x(i, j - 1);
        if (seed % 2 == 1)
            for (double& value : data.x.values()) value = value > 0.6 ? 1 : 0;
        for (const StepDirection direction : {StepDirection::both, StepDirection::backward, StepDirection::forward})
            EXPECT_EQ(fit_stepwise_cox(data, direction, {}).selected_indices, run_exhaustive_stepwise(data, direction))
                << seed;
    }
}

TEST(StepwiseCox, ReportsDivergence) {
    TrainingSet data = simulate_training_set(60, 2, {1}, 1);
    for (size_t i = 0; i < 60; ++i) data.x(i, 1) = data.y.event[i];
    EXPECT_ERROR(fit_stepwise_cox(data, StepDirection::both, {}), FitError, "diverges");
    EXPECT_ERROR(fit_stepwise_cox(data, StepDirection::forward, {}), FitError, "diverges");
}

/// A convex objective increases in every direction from its minimum.
void expect_minimum_at(const Vector& actual, const std::function<double(const Vector&)>& objective) {
    const double minimum = objective(actual);
    Random random(1, "directions");
    for (size_t trial = 0; trial < 60; ++trial) {
        Vector perturbed = actual;
        for (double& weight : perturbed) weight += 1e-4 * random.draw_normal();
        EXPECT_GT(objective(perturbed), minimum - 1e-7);
    }
}

TEST(SurvivalSvm, RegressionMatchesAnalyticSolution) {
    // With x = -1, 0, 1 and times 3, 2, 1 the objective is w^2 / 2 + 2 cost |1 - w|, minimal at w = min(2 cost, 1).
    const TrainingSet data{Matrix(3, 1, {-1, 0, 1}), {{3, 2, 1}, {1, 1, 1}}};
    EXPECT_NEAR(get_linear_coefficients(fit_regression_svm(data, {.svm_cost = 0.2}))[0], 0.4, 1e-7);
    EXPECT_NEAR(get_linear_coefficients(fit_regression_svm(data, {}))[0], 1, 1e-7);
}

TEST(SurvivalSvm, RegressionMinimisesItsObjective) {
    for (const TrainingSet& data : {make_formula_data(50, 4), make_formula_data(20, 30)})
        expect_minimum_at(get_linear_coefficients(fit_regression_svm(data, {})), [&](const Vector& w) {
            Vector offsets = multiply_matrix(data.x, w);
            for (size_t i = 0; i < offsets.size(); ++i) offsets[i] += data.y.time[i];
            double minimum = infinity;
            for (const double intercept : offsets) {
                double loss = 0;
                for (size_t i = 0; i < offsets.size(); ++i)
                    loss += std::max(offsets[i] - intercept, data.y.event[i] != 0 ? intercept - offsets[i] : 0);
                minimum = std::min(minimum, loss);
            }
            return minimum + compute_dot_product(w, w) / 2;
        });
}

TEST(SurvivalSvm, RankingMinimisesItsObjective) {
    for (const TrainingSet& data : {make_formula_data(70, 4, 2), make_formula_data(20, 30)})
        expect_minimum_at(get_linear_coefficients(fit_ranking_svm(data, {.svm_cost = 0.5})), [&](const Vector& w) {
            const Vector s = multiply_matrix(data.x, w);
            const Survival& y = data.y;
            double loss = 0;
            for (size_t i = 0; i < s.size(); ++i)
                for (size_t j = 0; j < s.size(); ++j)
                    if (y.event[i] != 0 && y.get_stratum(i) == y.get_stratum(j) &&
                        (y.time[j] > y.time[i] || (y.time[j] == y.time[i] && y.event[j] == 0)))
                        loss += std::pow(std::max(0.0, 1 - s[i] + s[j]), 2);
            return compute_dot_product(w, w) / 2 + 0.25 * loss;
        });
}

TEST(PlsCox, EqualsCoxRegressionWithAllComponents) {
    const TrainingSet data = make_formula_data(100, 4, 2);
    EXPECT_TRUE(are_all_near(fit_pls_cox_coefficients(data, 4), fit_cox(data.x, data.y).coefficients, 1e-7));
}

TEST(CoxBoost, AgreesWithTheRPackageOnTiedTimes) {  // CoxBoost 1.4: stepno = 30, penalty = 500
    const TrainingSet data = make_formula_data(100, 6);
    Vector standardised = fit_coxboost_coefficients(data, 500, 30);
    for (size_t j = 0; j < 6; ++j) standardised[j] *= compute_standard_deviation(data.x.column(j));
    EXPECT_TRUE(are_all_near(standardised, {0.31000348, -0.15443919, 0.1666785, 0.17669408, 0, 0}, 1e-7));
}

TEST(CoxBoost, ConvergesToCoxRegression) {
    TrainingSet data = make_formula_data(100, 4, 2);
    data.covariate_count = 1;
    EXPECT_TRUE(are_all_near(fit_coxboost_coefficients(data, 10, 300), fit_cox(data.x, data.y).coefficients, 1e-6));
}

TEST(CoxBoost, TunesPenaltyToSelectAtLeastFiftySteps) {
    const Fit fit = fit_coxboost(simulate_training_set(1500, 20, {0.3, 0.2}, 1), {.keep_path = true});
    EXPECT_GE(fit.tuning.values.at(fit.tuning.selected_index), 50);
}

/// The example data of Liu et al. (2022), and the R packages' results on them.
struct ReferenceLearners : ::testing::Test {
    void SetUp() override {
        NEEDS_REAL_DATA();
        const std::string directory = testing::get_data_path("cohorts/irls-example/");
        const Assay expression = read_assay(directory + "Training_Dataset.expr.tsv.gz");
        const TextTable clinical = read_text_table(directory + "Training_Dataset.clin.tsv");
        ASSERT_EQ(expression.samples, clinical.get_cells("sample"));
        const Vector events = clinical.parse_numbers("os_event");
        train = {expression.values, {clinical.parse_numbers("os_years"), {events.begin(), events.end()}}};
        test = read_assay(directory + "Testing_Dataset1.expr.tsv.gz").values;
        genes = read_text_table(testing::get_data_path("expected/learners/genes.tsv"));
        scores = read_text_table(testing::get_data_path("expected/learners/scores.tsv"));
    }
    [[nodiscard]] static Vector subtract_mean(Vector values) {
        const double mean = compute_mean(values);
        for (double& value : values) value -= mean;
        return values;
    }

    TrainingSet train;
    Matrix test;
    TextTable genes;
    TextTable scores;
};

TEST_F(ReferenceLearners, CoxBoost) {  // CoxBoost 1.4
    const Vector actual = fit_coxboost_coefficients(train, 500, 100);
    Vector reported = actual;  // its coef() multiplies by the standard deviation where its predict() divides
    for (size_t j = 0; j < actual.size(); ++j) reported[j] *= compute_variance(train.x.column(j));
    EXPECT_TRUE(are_all_near(reported, genes.parse_numbers("coxboost_100"), 1e-6));
    EXPECT_TRUE(are_all_near(subtract_mean(multiply_matrix(test, actual)),
                             subtract_mean(scores.parse_numbers("coxboost_100")), 1e-6));
}

TEST_F(ReferenceLearners, PlsRcox) {  // plsRcox 1.8.1
    for (const size_t component_count : {1, 3})
        EXPECT_TRUE(are_all_near(subtract_mean(multiply_matrix(test, fit_pls_cox_coefficients(train, component_count))),
                                 subtract_mean(scores.parse_numbers("plsrcox_nt" + std::to_string(component_count))),
                                 1e-6));
}

TEST_F(ReferenceLearners, SuperPc) {  // superpc 1.12, which reports the component on a scale of its own
    EXPECT_TRUE(are_all_near(compute_superpc_gene_scores(train), genes.parse_numbers("superpc_score"), 1e-6));
    const Vector actual = fit_superpc_coefficients(train, 0.74085288);
    EXPECT_EQ(count_selected_genes(actual, 0), 14);
    EXPECT_NEAR(compute_pearson_correlation(multiply_matrix(test, actual), scores.parse_numbers("superpc_1pc")), 1,
                1e-10);
}

TEST_F(ReferenceLearners, SurvivalSvm) {  // survivalsvm 0.0.6 predicts time; only the direction is compared
    EXPECT_LT(compute_pearson_correlation(multiply_matrix(test, get_linear_coefficients(fit_regression_svm(train, {}))),
                                          scores.parse_numbers("svm_time")),
              -0.5);
}
}  // namespace
}  // namespace progsig
