#include "learn/grid.hpp"

#include <set>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "learn/shrinkage.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"
#include "survival/concordance.hpp"

namespace progsig::testing {
namespace {
Vector fit_shrinkage_coefficients(const TrainingSet& data, size_t max_features = invalid_index) {
    return std::get<LinearScorer>(fit_shrinkage(data, max_features).scorer).coefficients;
}

TEST(Grid, ContainsModelsOfIrlsAndMime) {
    for (const auto& [name, size] : {std::pair("irls-101", 101), std::pair("mime-117", 117)}) {
        std::set<std::string> names;
        for (const ModelSpec& model : expand_model_names({name})) names.insert(model.get_name());
        EXPECT_EQ(names.size(), size);
        EXPECT_TRUE(names.contains("lasso+stepcox-both"));
    }
    EXPECT_ERROR(expand_model_names({"laso+gbm"}), InputError, "lasso");
}

TEST(Grid, FitsLearnerToFeaturesOfSelector) {
    const TrainingSet data = simulate_training_set(150, 12, {0.8, -0.8}, 3);
    const Grid grid = fit_grid(data, expand_model_names({"lasso", "lasso+ridge"}), {});
    ASSERT_TRUE(grid.fits[0].has_value());
    EXPECT_LT(grid.fits[0]->feature_indices.size(), 12);
    EXPECT_EQ(grid.fits[1]->feature_indices, grid.fits[0]->feature_indices);
}

// Two deaths at times 1 and 2, with x = 1 and 0. H = (1/2, 3/2), so the weighted mean of x is 1/4, the information is
// 1/2 * 9/16 + 3/2 * 1/16 = 3/8 and the score is (1 - 1/2) * 3/4 + (1 - 3/2) * -1/4 = 1/2. A single gene has z = 1.
TEST(Shrinkage, MatchesAnalyticSolution) {
    const double variance_ratio = 1 + 0.375 * 0.09;
    const double odds = 0.05 / std::sqrt(variance_ratio) * std::exp((1 - 1 / variance_ratio) / 2);
    const double variance = 0.3 + 0.09 * odds / (1 + odds);
    const TrainingSet data{Matrix(2, 1, Vector{1, 0}), {{1, 2}, {1, 1}}};
    EXPECT_NEAR(fit_shrinkage_coefficients(data).front(), 0.5 / (0.375 + 1 / variance), 1e-9);
}

TEST(Shrinkage, RecoversSparseLargeEffectsAmongThousandsOfGenes) {
    const TrainingSet data = simulate_training_set(400, 3000, {0.6, -0.6, 0.6}, 5);
    const TrainingSet test_data = simulate_training_set(400, 3000, {0.6, -0.6, 0.6}, 6);
    EXPECT_GT(
        compute_concordance(compute_scores(fit_shrinkage(data, invalid_index).scorer, test_data.x), test_data.y).value,
        0.68);
    EXPECT_EQ(fit_shrinkage(data, 3).selected_indices, (Indices{0, 1, 2}));
}

TEST(Shrinkage, AdjustsForStratumShiftAndCovariates) {
    TrainingSet data = simulate_training_set(300, 4, {0.9, 0.5}, 8);
    for (size_t i = 0; i < 300; ++i) data.y.stratum.push_back(i % 2);
    const Vector unshifted = fit_shrinkage_coefficients(data);
    for (size_t i = 1; i < 300; i += 2) data.x(i, 1) += 5;
    EXPECT_TRUE(are_all_near(fit_shrinkage_coefficients(data), unshifted, 1e-6));

    data.covariate_count = 1;
    for (size_t i = 0; i < 300; ++i) data.x(i, 3) = data.x(i, 0);
    const Vector adjusted = fit_shrinkage_coefficients(data);
    EXPECT_EQ(adjusted[3], 0);
    EXPECT_GT(adjusted[1], 0.25);
}
}  // namespace
}  // namespace progsig::testing
