#include <hwy/targets.h>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "learn/learner.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"
#include "support/threads.hpp"
#include "survival/concordance.hpp"

// Requirements common to gradient boosting and the survival forest.
namespace progsig {
namespace {
using testing::simulate_training_set;

class TreeLearner : public ::testing::TestWithParam<std::string> {
protected:
    TreeLearner() {
        options.gbm.max_tree_count = 1500;
        options.rsf.tree_counts = {200};
    }
    [[nodiscard]] Fit fit_model(const TrainingSet& data) const {
        return find_by_name(get_learners(), GetParam())->fit(data, options);
    }
    static double compute_c_index(const Fit& fitted, const TrainingSet& data) {
        return ConcordanceCounter(data.y).compute_c_index(compute_scores(fitted.scorer, data.x));
    }
    static double compute_oracle_c_index(const TrainingSet& data) {
        return ConcordanceCounter(data.y).compute_c_index(data.x.column(0));
    }

    LearnOptions options;
};
INSTANTIATE_TEST_SUITE_P(Trees, TreeLearner, ::testing::Values("gbm", "rsf"),
                         [](const auto& test) { return test.param; });

TEST_P(TreeLearner, RecoversSimulatedEffectsWithCorrectSign) {
    const Fit fitted = fit_model(simulate_training_set(300, 10, {1, -1}, 1));
    EXPECT_GT(compute_c_index(fitted, simulate_training_set(1000, 10, {1, -1}, 2)), 0.73);
    const Indices order = argsort_descending(fitted.importance);
    EXPECT_THAT(Indices(order.begin(), order.begin() + 2), ::testing::UnorderedElementsAre(0, 1));
    EXPECT_THAT(fitted.importance, ::testing::Each(::testing::Ge(0)));
}

TEST_P(TreeLearner, FitsSingleGene) {
    const Fit fitted = fit_model(simulate_training_set(300, 1, {1}, 1));
    const TrainingSet test_data = simulate_training_set(1000, 1, {1}, 2);
    EXPECT_GT(compute_c_index(fitted, test_data), compute_oracle_c_index(test_data) - 0.07);
    EXPECT_EQ(fitted.selected_indices, Indices{0});
}

TEST_P(TreeLearner, HandlesBinaryAndConstantFeaturesAndTiedTimes) {
    const auto discretise_data = [](TrainingSet data) {
        for (double& value : data.x.values()) value = value > -1 ? 1 : 0;
        std::ranges::fill(data.x.column(1), 3.0);
        const double unit = compute_median(data.y.time);
        for (double& time : data.y.time) time = std::min(std::ceil(2 * time / unit), 4.0);
        return data;
    };
    const Fit fitted = fit_model(discretise_data(simulate_training_set(400, 3, {1.5}, 1)));
    const TrainingSet test_data = discretise_data(simulate_training_set(1000, 3, {1.5}, 2));
    EXPECT_NEAR(compute_c_index(fitted, test_data), compute_oracle_c_index(test_data), 0.03);
    EXPECT_EQ(fitted.importance[1], 0);
    EXPECT_THAT(fitted.selected_indices, ::testing::Not(::testing::Contains(1)));
}

TEST_P(TreeLearner, IsNotConfoundedByStratumBaseline) {
    TrainingSet data = simulate_training_set(200, 2, {1}, 1);
    TrainingSet second = simulate_training_set(200, 2, {1}, 2);
    for (double& time : second.y.time) time *= 100;
    for (double& shifted_value : second.x.column(1)) shifted_value += 10;
    data.x.append_rows(second.x);
    data.y.append_stratum(second.y);
    const Fit fitted = fit_model(data);
    EXPECT_GT(fitted.importance[0], 4 * fitted.importance[1]);
}

TEST_P(TreeLearner, SplitsImportanceBetweenDuplicateColumns) {
    TrainingSet data = simulate_training_set(300, 1, {1}, 1);
    data.x.append_column(Vector(data.x.column(0).begin(), data.x.column(0).end()));
    const Vector importance = fit_model(data).importance;
    EXPECT_NEAR(importance[0] / compute_sum(importance), 0.5, 0.15);
}

TEST_P(TreeLearner, IsBitIdenticalAcrossThreadCountsAndKeepPath) {
    const TrainingSet data = simulate_training_set(150, 6, {1}, 1);
    const Fit single_threaded = testing::call_with_threads(1, [&] { return fit_model(data); });
    options.keep_path = true;
    const Fit multithreaded = fit_model(data);
    EXPECT_EQ(compute_scores(single_threaded.scorer, data.x), compute_scores(multithreaded.scorer, data.x));
    EXPECT_EQ(single_threaded.importance, multithreaded.importance);
    const TuningCurve& tuning = multithreaded.tuning;
    EXPECT_EQ(tuning.values.at(tuning.selected_index), std::get<TreeScorer>(multithreaded.scorer).roots.size());
}

TEST_P(TreeLearner, IsBitIdenticalAcrossInstructionSets) {
    const TrainingSet data = simulate_training_set(120, 5, {1}, 1);
    const Vector expected = compute_scores(fit_model(data).scorer, data.x);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(compute_scores(fit_model(data).scorer, data.x), expected) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_P(TreeLearner, ReportsFitFailureReason) {
    TrainingSet data = simulate_training_set(100, 2, {1}, 1);
    EXPECT_ERROR(fit_model(simulate_training_set(12, 2, {1}, 1)), FitError, "_size");
    std::ranges::fill(data.x.values(), 1.0);
    EXPECT_ERROR(fit_model(data), FitError, "feature");
    std::ranges::fill(data.y.event, 0);
    EXPECT_ERROR(fit_model(data), FitError, "two events");
}
}  // namespace
}  // namespace progsig
