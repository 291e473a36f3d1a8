#include "stats/pca.hpp"

#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"
#include "support/tied_cohort.hpp"

namespace progsig {
namespace {
TEST(Pca, AgreesWithPrcomp) {
    const testing::TiedCohort data;
    const Pca pca = compute_pca(Matrix::from_columns({data.score, data.other_score, data.survival.time}));
    EXPECT_TRUE(testing::are_all_near(pca.variance_proportions, {0.6009127531, 0.3007375614}, 1e-9));
    EXPECT_TRUE(testing::are_all_near(pca.scores.copy_row(0), {-2.3987255998, -1.7616163815}, 1e-9));
}

TEST(Pca, ReconstructsWideMatrixFromAllComponents) {
    Matrix x = testing::simulate_normal_matrix(5, 12, 1);
    const Pca pca = compute_pca(x, {.component_count = 9});
    EXPECT_EQ(pca.scores.column_count(), 4);
    for (size_t j = 0; j < x.column_count(); ++j) standardise_values(x.column(j));
    const Matrix reconstructed = multiply_matrix(pca.scores, pca.loadings, Transpose::no, Transpose::yes);
    EXPECT_TRUE(testing::are_all_near(reconstructed.values(), Vector(x.values().begin(), x.values().end()), 1e-10));
}
}  // namespace
}  // namespace progsig
