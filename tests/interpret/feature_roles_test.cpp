#include "interpret/feature_roles.hpp"

#include "interpret/matrix_fixture.hpp"

namespace progsig::testing {
namespace {
using ::testing::UnorderedElementsAreArray;

/// Appends a feature whose value in sample i is offset + step * (i % level_count).
void append_cyclic_feature(Assay& assay, const std::string& name, double offset, double step, size_t level_count) {
    Vector values(assay.samples.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = offset + step * static_cast<double>(i % level_count);
    assay.features.push_back(name);
    assay.values.append_column(values);
}

TEST(FeatureRoles, DropsOutcomesAndModelOutputsInAnyOrderAndOrientation) {
    const Assay genes = simulate_log2_assay(1, 30, 12, 5, 11);
    MatrixFiles files;
    std::uint64_t seed = 0;
    for (const char* name : {"riskScore", "risk_score", "Prognostic.Index", "survival_months", "censorship",
                             "predicted_hazard", "tumor_size", "ImmuneScore"}) {
        Assay table = genes;
        append_cyclic_feature(table, name, 5.5, 0.3, 11);
        for (const bool has_samples_in_rows : {false, true}) {
            const Assay loaded =
                files.load_text(format_matrix_text(shuffle_assay_features(table, ++seed), has_samples_in_rows));
            EXPECT_THAT(loaded.features, UnorderedElementsAreArray(genes.features)) << name;
        }
    }
}

TEST(FeatureRoles, DropsUnlistedNamesByValuesOrForm) {
    const Assay genes = simulate_log2_assay(2, 30, 12, 5, 11);
    Assay table = genes;
    append_cyclic_feature(table, "ECOG", 0, 1, 4);
    append_cyclic_feature(table, "HER2", 0, 1, 2);  // an alias of ERBB2
    append_cyclic_feature(table, "PLTS", 150.5, 10, 9);
    append_cyclic_feature(table, "albumin_level", 3.1, 0.2, 9);
    append_cyclic_feature(table, "creatinine", 0.6, 0.1, 9);
    MatrixFiles files;
    const Assay loaded = files.load_text(format_matrix_text(table, true));
    EXPECT_EQ(loaded.features, genes.features);
    EXPECT_EQ(loaded.scale, Scale::log2);
    EXPECT_EQ(files.results.table("interpretation").filter_rows("value", "not a feature").row_count(), 5);
}

TEST(FeatureRoles, DropsColumnsWithoutSharedSuffix) {
    Assay table = simulate_log2_assay(3, 30, 12, 5, 11);
    for (std::string& name : table.features) name += "_rnaseq";
    append_cyclic_feature(table, "hemoglobin", 5.5, 0.3, 11);
    append_cyclic_feature(table, "Ploid", 2.1, 0.3, 11);
    const auto inferences = infer_clinical_features(table, true);
    ASSERT_EQ(inferences.size(), 2);
    EXPECT_THAT(inferences[1].evidence, ::testing::HasSubstr("_rnaseq"));
}

TEST(FeatureRoles, KeepsGenesWithUnusualNamesOrValues) {
    Assay table = simulate_log2_assay(4, 30, 12, 5, 11);
    for (const char* name : {"SET", "MUT", "REST", "ID1", "C1orf43", "Metazoa_SRP", "hsa-let-7a", "IL8", "NEWGENE"})
        append_cyclic_feature(table, name, 5.5, 0.3, 11);
    for (const char* name : {"MAGEA3", "AL627309.1"}) append_cyclic_feature(table, name, 0, 1, 2);
    EXPECT_TRUE(infer_clinical_features(table, true).empty());
    for (std::string& name : table.features) name = to_lower_case(name);
    EXPECT_TRUE(infer_clinical_features(table, true).empty());
}

TEST(FeatureRoles, KeepsScoresInTableOfCellTypes) {
    Assay table = simulate_log2_assay(5, 30, 5, 5, 11);
    table.features = {"T cells", "StromalScore", "Cell death", "Interferon response", "risk_score"};
    const auto inferences = infer_clinical_features(table, true);
    ASSERT_EQ(inferences.size(), 1);
    EXPECT_EQ(inferences.front().value, 4);
    table.features = {"CD4", "CD8", "DC", "NK", "otherCells"};
    EXPECT_TRUE(infer_clinical_features(table, true).empty());
}
}  // namespace
}  // namespace progsig::testing
