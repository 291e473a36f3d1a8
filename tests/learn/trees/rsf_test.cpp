#include "learn/trees/rsf.hpp"

#include "learn/trees/forest.hpp"
#include "learn/trees/log_rank_rule.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"
#include "survival/kaplan_meier.hpp"

namespace progsig {
namespace {
TEST(Rsf, SplitsByTheLogRankChiSquareInAnyNode) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        TrainingSet data = testing::simulate_training_set(90, 1, {1}, seed);
        const double unit = compute_median(data.y.time) / (1 + seed);
        for (double& time : data.y.time) time = std::ceil(time / unit);
        const CumulativeHazardScale time_scale(data.y);
        Random random(seed, "test");
        const Indices node = find_indices(90, [&](size_t) { return random.draw_uniform() < 0.6; });
        const Indices patient_indices = select_elements(time_scale.patients, node);
        Indices group;
        for (const size_t patient : patient_indices) group.push_back(data.x(patient, 0) > -1 ? 1 : 0);

        LogRankRule rule(time_scale, 5);
        ASSERT_TRUE(rule.begin_node(std::vector<std::uint32_t>(node.begin(), node.end())));
        const SplitRule::Cut cut = rule.find_best_cut(std::vector<float>(group.begin(), group.end()), random);
        EXPECT_NEAR(cut.gain, run_log_rank_test(group, data.y.select_rows(patient_indices)).statistic, 1e-4);
        EXPECT_EQ(cut.max_left_value, 0);
    }
}

// The Nelson-Aalen hazard at the four events is 1/6, 1/6 + 2/5 (twice) and 1/6 + 2/5 + 1.
TEST(Rsf, LeafMortalityMatchesAnalyticValue) {
    const CumulativeHazardScale time_scale({{2, 1, 2, 5, 3, 2}, {1, 1, 0, 1, 0, 1}, {}});
    EXPECT_NEAR(LogRankRule(time_scale, 5).compute_leaf_value(std::vector<std::uint32_t>{0, 1, 2, 3, 4, 5}),
                (4.0 / 6 + 3 * 0.4 + 1) / 4, 1e-6);
}

TEST(Rsf, MinimalDepthsMatchAnalyticValues) {
    const std::vector<ForestTree> trees = {{{{0, 1, 0}, {1, 3, 0}, {0, 5, 0}, {}, {}, {}, {}}, {}}};
    const MinimalDepths actual = compute_minimal_depths(trees, 3);
    EXPECT_EQ(actual.depths, (Vector{0, 1, 2}));
    EXPECT_NEAR(actual.threshold, 2.0 / 3 + 8.0 / 27, 1e-12);
}

TEST(Rsf, BothSelectionRulesRecoverSimulatedGenes) {
    const TrainingSet data = testing::simulate_training_set(400, 20, {1, -1, 1}, 1);
    LearnOptions options;
    EXPECT_EQ(fit_rsf(data, options).selected_indices, (Indices{0, 1, 2}));
    options.rsf.selection = RsfOptions::Selection::minimal_depth;
    const Indices selected = fit_rsf(data, options).selected_indices;
    EXPECT_THAT(selected, ::testing::IsSupersetOf({0, 1, 2}));
    EXPECT_LE(selected.size(), 10);
}

TEST(Rsf, TuningSelectsLargerMtryForSparseSignal) {
    LearnOptions options{.keep_path = true};
    options.rsf.tree_counts = {2, 100};
    options.rsf.mtry = {1, 1000};
    const Fit fit = fit_rsf(testing::simulate_training_set(200, 60, {1.5}, 1), options);
    EXPECT_EQ(fit.tuning.values, (Vector{1, 60}));
    EXPECT_EQ(fit.tuning.selected_index, 1);
    EXPECT_EQ(std::get<TreeScorer>(fit.scorer).roots.size(), 100);
}

TEST(Rsf, ImportanceEqualsErrorIncreaseAfterPermutation) {
    // With two out-of-bag rows a permutation is the identity or a swap, and the tree splits twice on feature 0.
    const Matrix x = Matrix::from_columns({{-2, 2}, {0, 0}});
    const ForestTree tree{{{0, 1, 0}, {1, 3, 1}, {-1, 0, 10}, {0, 5, -1}, {-1, 0, 20}, {-1, 0, 1}, {-1, 0, 30}},
                          {0, 1}};
    const ForestLoss get_first_score = [](Values scores, Values) { return scores[0]; };
    const Vector importance =
        compute_permutation_importance(std::vector(2000, tree), FloatColumns(x, {0, 1}), get_first_score, 1);
    EXPECT_NEAR(importance[0], (10 - 1) / 2.0, 0.3);
    EXPECT_EQ(importance[1], 0);
}

TEST(TreeScores, MatchNaiveTraversalForAnyTreeSize) {
    const Matrix x = testing::simulate_normal_matrix(403, 4, 1);
    Random random(1, "test");
    TreeScorer scorer;
    Vector expected(x.row_count());
    for (const size_t split_count : {0, 1, 3, 40, 250, 700, 5000}) {
        TreeNodes nodes(1);
        while (nodes.size() < 2 * split_count + 1)
            if (TreeScorer::Node& node = nodes[random.draw_index(nodes.size())]; node.feature < 0) {
                node = {static_cast<std::int32_t>(random.draw_index(4)), static_cast<std::uint32_t>(nodes.size())};
                nodes.resize(nodes.size() + 2);
            }
        for (TreeScorer::Node& node : nodes) node.value = static_cast<float>(x.values()[random.draw_index(1200)]);
        for (size_t i = 0; i < x.row_count(); ++i) {
            TreeScorer::Node node = nodes[0];
            while (node.feature >= 0)
                node = nodes[node.left + (static_cast<float>(x(i, node.feature)) > node.value ? 1 : 0)];
            expected[i] += node.value;
        }
        scorer.add_tree(nodes);
        EXPECT_EQ(compute_scores(scorer, x), expected) << split_count;
    }
}
}  // namespace
}  // namespace progsig
