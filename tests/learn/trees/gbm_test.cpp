#include "learn/trees/gbm.hpp"

#include "learn/trees/boosting_round.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"
#include "survival/concordance.hpp"

namespace progsig {
namespace {
// The hazard at times 1 to 4 is 3, 7, 13 and 25 twelfths, so the first two patients expect 10/12 events and the others
// 38/12.
TEST(Gbm, MatchesAnalyticNewtonStep) {
    const TrainingSet data{Matrix::from_columns({{0, 1, 0, 1}}), {{3, 1, 4, 2}, {1, 1, 1, 1}, {}}};
    LearnOptions options;
    options.gbm = {.max_tree_count = 1, .split_count = 1, .leaf_size = 1, .learning_rate = 0.1, .bag_fraction = 1};
    const double early = 0.1 * (2 / (10.0 / 12) - 1);
    const double late = 0.1 * (2 / (38.0 / 12) - 1);
    EXPECT_TRUE(
        testing::are_all_near(compute_scores(fit_gbm(data, options).scorer, Matrix::from_columns({{0, 0.49, 0.51, 1}})),
                              {late, late, early, early}, 1e-6));
}

/// The gains of a best-first tree, by trying every cut of every leaf.
Vector compute_exhaustive_gains(const Matrix& x, const Vector& residuals, const GbmOptions& options) {
    std::vector<Indices> leaves = {make_index_range(x.row_count())};
    const auto compute_explained_squares = [&](const Indices& rows) {
        return std::pow(compute_sum(select_elements(residuals, rows)), 2) / rows.size();
    };
    Vector gains;
    while (gains.size() < options.split_count) {
        double best = 0;
        size_t split_leaf = 0;
        std::array<Indices, 2> best_sides;
        for (size_t leaf = 0; leaf < leaves.size(); ++leaf)
            for (size_t j = 0; j < x.column_count(); ++j)
                for (int cut = -4; cut < 4; ++cut) {
                    std::array<Indices, 2> sides;
                    for (const size_t row : leaves[leaf]) sides[x(row, j) > cut ? 1 : 0].push_back(row);
                    if (std::min(sides[0].size(), sides[1].size()) < options.leaf_size) continue;
                    const double gain = compute_explained_squares(sides[0]) + compute_explained_squares(sides[1]) -
                                        compute_explained_squares(leaves[leaf]);
                    if (gain > best) std::tie(best, split_leaf, best_sides) = std::tie(gain, leaf, sides);
                }
        gains.push_back(best);
        leaves[split_leaf] = best_sides[0];
        leaves.push_back(best_sides[1]);
    }
    return gains;
}

TEST(Gbm, MatchesExhaustiveSplitSearch) {
    for (const size_t row_count : {90, 301, 4000}) {  // the last has ties longer than a run
        Matrix x = testing::simulate_normal_matrix(row_count, 3, row_count);
        for (double& value : x.values()) value = std::round(value);
        Random random(1, "test", row_count);
        std::vector<std::uint8_t> event;
        std::vector<float> expected;
        Vector residuals;
        for (size_t i = 0; i < row_count; ++i) {
            event.push_back(random.draw_normal() + x(i, 0) * x(i, 1) + x(i, 2) > 0 ? 1 : 0);
            expected.push_back(static_cast<float>(0.8 * random.draw_uniform()));
            residuals.push_back(static_cast<float>(event[i]) - expected[i]);
        }
        const std::vector features = {bin_feature(x.column(0)), bin_feature(x.column(1)), bin_feature(x.column(2))};
        const GbmOptions options{.split_count = 5, .leaf_size = 6, .bag_fraction = 1};
        BoostedTrees grown;
        std::vector<float> scores(row_count);
        grow_boosting_round({features, options, 1, 0, std::vector<std::uint8_t>(row_count, 1), event, expected}, random,
                            scores, &grown);

        Vector gains(options.split_count);
        for (size_t node = 0; node < grown.gains.size(); ++node)
            if (grown.gains[node] > 0) gains[grown.scorer.nodes[node].left / 2] = grown.gains[node];
        const Vector expected_gains = compute_exhaustive_gains(x, residuals, options);
        EXPECT_TRUE(testing::are_all_near(gains, expected_gains, 1e-3 * expected_gains[0])) << row_count;
        EXPECT_EQ(compute_scores(grown.scorer, x), Vector(scores.begin(), scores.end()));
    }
}

TEST(Gbm, BinsAgreeWithThresholdsAndEveryCutIsInAGrid) {
    const Matrix x = testing::simulate_normal_matrix(700, 1, 1);
    const BinnedFeature feature = bin_feature(x.column(0));
    for (size_t i = 0; i < x.row_count(); ++i)
        ASSERT_EQ(feature.bins[i], std::ranges::lower_bound(feature.thresholds, static_cast<float>(x(i, 0))) -
                                       feature.thresholds.begin());
    Indices use_counts(feature.thresholds.size());
    for (const auto& grid : feature.grids)
        for (const BinnedFeature::Run run : grid) ++use_counts[run.cut];
    EXPECT_EQ(use_counts, Indices(248, 1));
}

TEST(Gbm, StopsEarlyOnNullData) {
    const Fit fit = fit_gbm(testing::simulate_training_set(300, 10, {}, 1), {.keep_path = true});
    EXPECT_LT(std::get<TreeScorer>(fit.scorer).roots.size(), 1000);
    EXPECT_LT(fit.tuning.values.back(), 2000);
}

TEST(Gbm, TunesByLeaveOneOutCrossValidation) {
    const Fit fit =
        fit_gbm(testing::simulate_training_set(80, 2, {1.5}, 1), {.fold_count = LearnOptions::leave_one_out});
    const TrainingSet test_data = testing::simulate_training_set(500, 2, {1.5}, 2);
    EXPECT_GT(std::get<TreeScorer>(fit.scorer).roots.size(), 500);
    EXPECT_GT(ConcordanceCounter(test_data.y).compute_c_index(compute_scores(fit.scorer, test_data.x)), 0.73);
}
}  // namespace
}  // namespace progsig
