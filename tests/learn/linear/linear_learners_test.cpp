#include <hwy/targets.h>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "learn/linear/linear_learners.hpp"
#include "learn/linear/stability.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"
#include "support/threads.hpp"
#include "survival/concordance.hpp"

// Requirements common to all linear learners.
namespace progsig {
namespace {
using testing::are_all_near;
using testing::simulate_training_set;

class LinearLearner : public ::testing::TestWithParam<std::string> {
protected:
    [[nodiscard]] static const Learner& get_learner() { return *find_by_name(get_learners(), GetParam()); }
    [[nodiscard]] Vector fit_coefficients(const TrainingSet& data) const {
        return std::get<LinearScorer>(get_learner().fit(data, options).scorer).coefficients;
    }
    static double compute_c_index(const Vector& weights, const TrainingSet& data) {
        return ConcordanceCounter(data.y).compute_c_index(compute_scores(LinearScorer{weights}, data.x));
    }

    LearnOptions options;
};
INSTANTIATE_TEST_SUITE_P(Linear, LinearLearner,
                         ::testing::Values("ridge", "enet-0.5", "lasso", "stepcox-both", "stepcox-backward",
                                           "stepcox-forward", "coxboost", "plsrcox", "superpc", "survsvm",
                                           "survsvm-rank"));

/// Two blocks of four correlated genes, the first with a positive effect, and four null genes.
TrainingSet simulate_correlated_blocks(size_t patient_count, std::uint64_t seed) {
    TrainingSet data = simulate_training_set(patient_count, 12, {1.2}, seed);
    for (const size_t j : {1, 2, 3, 5, 6, 7})
        for (size_t i = 0; i < patient_count; ++i) data.x(i, j) = 0.6 * data.x(i, j) + 0.8 * data.x(i, j / 4 * 4);
    return data;
}

TEST_P(LinearLearner, RecoversSimulatedEffectsWithCorrectSign) {
    const TrainingSet test_data = simulate_correlated_blocks(2000, 2);
    const double oracle_c_index = ConcordanceCounter(test_data.y).compute_c_index(test_data.x.column(0));
    EXPECT_GT(compute_c_index(fit_coefficients(simulate_correlated_blocks(300, 1)), test_data), oracle_c_index - 0.04);
    options.fold_count = LearnOptions::leave_one_out;
    EXPECT_GT(compute_c_index(fit_coefficients(simulate_correlated_blocks(120, 1)), test_data), oracle_c_index - 0.06);
}

TEST_P(LinearLearner, FitsSingleGeneOfEitherSign) {
    EXPECT_GT(fit_coefficients(simulate_training_set(150, 1, {1}, 1))[0], 0);
    EXPECT_LT(fit_coefficients(simulate_training_set(150, 1, {-1}, 1))[0], 0);
}

TEST_P(LinearLearner, IgnoresConstantsAndTheOrderOfColumns) {
    TrainingSet data = simulate_correlated_blocks(150, 3);
    Vector expected = fit_coefficients(data);
    data.x.append_column(Vector(150, 0.1));
    expected.push_back(0);
    const Indices order{7, 12, 3, 0, 11, 5, 1, 9, 2, 10, 4, 8, 6};
    data.x = data.x.select_columns(order);
    EXPECT_TRUE(are_all_near(fit_coefficients(data), select_elements(expected, order), 1e-6));
}

TEST_P(LinearLearner, HandlesBinaryAndDuplicateFeaturesAndHeavyTies) {
    TrainingSet data = simulate_training_set(300, 3, {1.5}, 1);
    for (double& value : data.x.values()) value = value > 0 ? 1 : 0;
    data.x.append_column(Vector(data.x.column(0).begin(), data.x.column(0).end()));
    const double unit = compute_median(data.y.time);
    for (double& time : data.y.time) time = std::min(std::ceil(2 * time / unit), 4.0);
    const Vector actual = fit_coefficients(data);
    EXPECT_GT(actual[0] + actual[3], 2 * std::max(std::abs(actual[1]), std::abs(actual[2])));
}

TEST_P(LinearLearner, IsNotConfoundedByStratumBaseline) {
    TrainingSet data = simulate_training_set(150, 2, {1}, 1);
    TrainingSet second = simulate_training_set(150, 2, {1}, 2);
    for (double& time : second.y.time) time += 50;
    for (double& shifted_value : second.x.column(1)) shifted_value += 3;
    for (size_t i = 0; i < 150; ++i) {  // so that the first gene is also the first principal component
        data.x(i, 1) /= 3;
        second.x(i, 1) /= 3;
    }
    data.x.append_rows(second.x);
    data.y.append_stratum(second.y);
    const Vector actual = fit_coefficients(data);
    EXPECT_GT(actual[0], std::abs(actual[1]));
}

TEST_P(LinearLearner, LeavesCovariatesUnpenalisedAndAdjustsCorrelatedGene) {
    if (!get_learner().accepts_covariates) {
        EXPECT_THAT(GetParam(), ::testing::StartsWith("survsvm"));
        return;
    }
    TrainingSet data = simulate_training_set(600, 4, {1, 0, 0.8}, 4);
    for (size_t i = 0; i < 600; ++i) data.x(i, 3) = 0.3 * data.x(i, 3) + 0.5 * data.x(i, 0);
    data.covariate_count = 2;
    const Vector actual = fit_coefficients(data);
    EXPECT_NEAR(actual[0], 1, 0.2);
    EXPECT_NE(actual[1], 0);
    EXPECT_GT(actual[2], 0.5);
    EXPECT_LT(std::abs(actual[3]), 0.35);
}

TEST_P(LinearLearner, FitsOrReportsFailureWithMoreGenesThanPatients) {
    TrainingSet data = simulate_training_set(60, 90, {2}, 5);
    for (size_t j = 1; j < 10; ++j)
        for (size_t i = 0; i < 60; ++i) data.x(i, j) = 0.6 * data.x(i, j) + 0.8 * data.x(i, 0);
    if (GetParam().starts_with("stepcox")) {
        EXPECT_ERROR(fit_coefficients(data), FitError, " events");
        return;
    }
    const Vector actual = fit_coefficients(data);
    EXPECT_GT(compute_sum(Values(actual).first(10)), 0);
    EXPECT_GT(compute_c_index(actual, data), 0.75);
}

TEST_P(LinearLearner, IsInvariantToThreadCountInstructionSetAndKeepPath) {
    const TrainingSet data = simulate_correlated_blocks(100, 6);
    options.fold_count = 20;
    const Vector single_threaded = testing::call_with_threads(1, [&] { return fit_coefficients(data); });
    options.keep_path = true;
    EXPECT_EQ(fit_coefficients(data), single_threaded);
    if (const TuningCurve tuning = get_learner().fit(data, options).tuning; !tuning.values.empty()) {
        EXPECT_LT(tuning.selected_index, tuning.values.size());
    }
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(are_all_near(fit_coefficients(data), single_threaded, 1e-6)) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_P(LinearLearner, ReturnsFiniteFitOrReasonOnSmallDegenerateData) {
    size_t fitted_count = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        TrainingSet data = simulate_training_set(4 + seed / 2, 1 + seed % 7, {seed % 2 == 0 ? 6.0 : 0.5}, seed);
        if (seed % 3 == 0)
            for (double& value : data.x.values()) value = value > 0.5 ? 1 : 0;
        for (size_t i = 0; i < data.y.size(); ++i) {
            if (seed % 4 == 0) data.y.stratum.push_back(i % 3);
            if (seed % 5 == 0) data.y.time[i] = std::ceil(data.y.time[i]);
        }
        data.covariate_count = get_learner().accepts_covariates && seed % 7 > 4 ? 1 : 0;
        try {
            EXPECT_TRUE(std::isfinite(compute_sum(fit_coefficients(data)))) << "seed " << seed;
            ++fitted_count;
        } catch (const FitError& error) {
            EXPECT_STRNE(error.what(), "");
        }
    }
    EXPECT_GE(fitted_count, 10);
}

TEST_P(LinearLearner, ReportsFitFailureReason) {
    TrainingSet data = simulate_training_set(50, 2, {1}, 1);
    std::ranges::fill(data.x.values(), 0.3);
    EXPECT_ERROR(fit_coefficients(data), FitError, "no gene varies");
    std::ranges::fill(data.y.event, 0);
    EXPECT_ERROR(fit_coefficients(data), FitError, "two events");
}

TEST(LinearLearners, IncludeGridLearnerNames) {
    EXPECT_THAT(get_names(make_linear_learners()), ::testing::IsSupersetOf({"enet-0.1", "enet-0.9"}));
    EXPECT_EQ(make_linear_learners().size(), 19);
}

TEST(LassoStability, SelectsSimulatedGenesAlwaysAndNullGenesRarely) {
    const TrainingSet data = simulate_training_set(200, 30, {0.8, -0.8}, 1);
    for (const Resampling resampling : {Resampling::folds, Resampling::bootstrap}) {
        const StabilityOptions options{.resampling = resampling, .round_count = 40};
        const StabilityResult actual = compute_lasso_stability(data, options);
        EXPECT_EQ(select_elements(actual.selection_counts, {0, 1}), (Indices{40, 40}));
        EXPECT_EQ(select_elements(actual.positive_counts, {0, 1}), (Indices{40, 0}));
        EXPECT_LT(actual.mean_coefficients[1], -0.4);
        EXPECT_LT(compute_mean(Vector(actual.selection_counts.begin() + 2, actual.selection_counts.end())), 0.4 * 40);
        EXPECT_FALSE(is_constant(Vector(actual.model_sizes.begin(), actual.model_sizes.end())));
        EXPECT_EQ(
            testing::call_with_threads(1, [&] { return compute_lasso_stability(data, options); }).mean_coefficients,
            actual.mean_coefficients);
    }
}

TEST(LassoStability, BootstrapDuplicatesDoNotInflateNullSelection) {
    const StabilityResult actual = compute_lasso_stability(simulate_training_set(120, 40, {}, 2), {.round_count = 40});
    EXPECT_LT(compute_median(Vector(actual.model_sizes.begin(), actual.model_sizes.end())), 4);
    EXPECT_LT(std::ranges::max(actual.selection_counts), 36);
}

TEST(LassoStability, CountsFailedRounds) {
    TrainingSet data = simulate_training_set(30, 2, {1}, 1);
    for (size_t i = 0; i < 30; ++i) data.y.event[i] = i < 2 ? 1 : 0;
    EXPECT_THAT(compute_lasso_stability(data, {.round_count = 30}).failure_count,
                ::testing::AllOf(::testing::Gt(0), ::testing::Lt(30)));
    std::ranges::fill(data.y.event, 0);
    EXPECT_ERROR(compute_lasso_stability(data, {.round_count = 3}), FitError, "two events");
}
}  // namespace
}  // namespace progsig
