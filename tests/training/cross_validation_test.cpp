#include "training/cross_validation.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
/// "sum" scores every row with the sum of the training rows' indices; "needs row 0" fails without that row.
class RowSumEstimator final : public Estimator {
public:
    [[nodiscard]] Names get_model_names() const override { return {"sum", "needs row 0"}; }
    [[nodiscard]] GridFitResult fit(const Dataset& /*data*/, const Indices& row_indices,
                                    bool /*keep_path*/) const override {
        const FittedModel model{{0}, LinearScorer{{0}, std::ranges::fold_left(row_indices, 0.0, std::plus())}};
        return {
            .grid = {{model, row_indices.front() == 0 ? FitResult(model) : std::unexpected(FitFailure{"no row 0"})}}};
    }
};

class CrossValidation : public ::testing::Test {
protected:
    [[nodiscard]] CrossValidationResult run_two_folds(const RediscoveryFunction& rediscover = {}) const {
        const std::vector<Indices> folds{{0, 1}, {2, 3}};
        return cross_validate(
            RowSumEstimator(), {config, data, rediscover}, {0, 1, 2, 3, 4}, folds,
            [](const FoldFits& fold) { return score_fits(fold.data, fold.fits).select_rows(fold.test_rows); });
    }

    ModelConfig config;
    Dataset data{.x = Matrix(6, 1), .y = {Vector(6, 1), std::vector<std::uint8_t>(6, 1)}};
};

TEST_F(CrossValidation, ScoresEachFoldWithFitToOtherRowsAndListsFailures) {
    const CrossValidationResult result = run_two_folds();
    EXPECT_TRUE(are_all_near(result.out_of_fold_scores.column(0), {9, 9, 5, 5, missing, missing}, 0));
    EXPECT_TRUE(are_all_near(result.out_of_fold_scores.column(1), {0, 0, 5, 5, missing, missing}, 0));
    EXPECT_EQ(result.fold_indices, (Indices{0, 0, 1, 1, invalid_index, invalid_index}));
    EXPECT_THAT(result.failures, ::testing::ElementsAre(::testing::FieldsAre(0, "needs row 0", "no row 0")));
}

TEST_F(CrossValidation, ListsEveryModelOfFoldWhoseDiscoveryFails) {
    const CrossValidationResult result = run_two_folds([&](const Indices& row_indices) {
        if (row_indices.front() == 0) throw InputError("no candidates");
        return data;
    });
    using ::testing::FieldsAre;
    EXPECT_THAT(result.failures,
                ::testing::ElementsAre(FieldsAre(0, "needs row 0", "no row 0"), FieldsAre(1, "sum", "no candidates"),
                                       FieldsAre(1, "needs row 0", "no candidates")));
}
}  // namespace
}  // namespace progsig::testing
