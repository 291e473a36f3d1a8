#include "training/classification/labels.hpp"

#include "support/data.hpp"

namespace progsig {
namespace {
// At year 2 one of the four patients at risk is censored, so G falls to 3/4 and later patients have weight 4/3.
TEST(Labels, HorizonWeightsMatchAnalyticCensoringWeights) {
    const Cohort cohort{.patients = {"a", "b", "c", "d", "e", "f"},
                        .endpoints = {{"os", {{1, 2, 2.5, 4, 5, missing}, {1, 0, 1, 1, 0, 0}}}}};
    const BinaryOutcome outcome = find_binary_outcome({&cohort, 1}, {.horizon = 3}).value_or(BinaryOutcome());
    EXPECT_EQ(outcome.format_description(), "os event by year 3");
    const BinaryLabels labels = label_patients(cohort, outcome);
    EXPECT_TRUE(testing::are_all_near(labels.case_weights, {1, 0, 4.0 / 3, 0, 0, 0}, 1e-12));
    EXPECT_TRUE(testing::are_all_near(labels.control_weights, {0, 0, 0, 4.0 / 3, 4.0 / 3, 0}, 1e-12));
    EXPECT_FALSE(find_binary_outcome({&cohort, 1}, {"os"}));
}

TEST(Labels, MatchesLevelsByNameAcrossCohorts) {
    const Cohort train{.patients = {"a", "b"}, .clinical_variables = {{"msi", {0, 1}, {"low", "high"}}}};
    const Cohort other{.patients = {"c", "d", "e"}, .clinical_variables = {{"msi", {0, 1, missing}, {"High", "Low"}}}};
    const BinaryOutcome outcome = find_binary_outcome({&train, 1}, {"msi"}).value_or(BinaryOutcome());
    EXPECT_EQ(label_patients(other, outcome).case_weights, (Vector{1, 0, 0}));
    EXPECT_EQ(label_patients(other, outcome).control_weights, (Vector{0, 1, 0}));
}
}  // namespace
}  // namespace progsig
