// Real-world variants of names, scales and clinical values. Barcodes, event codings and times are in cohorts_test.cpp.
#include "core/format.hpp"
#include "support/cohort_fixture.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Loads a matrix with the row `names`, whose k-th row (counting from 1) has the value k + 0.5.
Assay load_assay_with_row_names(CohortFiles& files, const Names& names, const std::string& keys = {}) {
    std::string text = "gene\tS1\tS2\n";
    for (size_t k = 0; k < names.size(); ++k) text += format_text("{}\t{}.5\t{}.5\n", names[k], k + 1, k + 1);
    files.temp_directory.write_file("e.tsv", text);
    return files.load_from_settings("expression = 'e.tsv'\n" + keys).at(0).assays.at(0).tumours;
}

TEST(InputVariants, ConvertsDotsToDashesOnlyIfUnambiguous) {
    CohortFiles files;
    EXPECT_THAT(load_assay_with_row_names(files, {"A1BG.AS1", "AL627309.1", "hsa.miR.21.5p"}).features,
                ElementsAre("A1BG-AS1", "AL627309.1", "hsa-miR-21-5p"));
    EXPECT_THAT(load_assay_with_row_names(files, {"A1BG.AS1", "A1BG-AS1"}).features,
                ElementsAre("A1BG.AS1", "A1BG-AS1"));
}

TEST(InputVariants, RestoresDateMangledSymbolsAndExcludesAmbiguousOnes) {
    CohortFiles files;
    EXPECT_THAT(load_assay_with_row_names(files, {"1-Mar", "5-Mar", "Sep-09", "2-Sep", "2024-12-01"}).features,
                ElementsAre("MARCH5", "SEPT9", "DEC1"));
    EXPECT_THAT(files.get_exclusion_reason("1-Mar"), HasSubstr("several genes"));
}

TEST(InputVariants, CollapsesAndReportsDuplicateSymbolsAfterAliasMapping) {
    CohortFiles files;
    files.temp_directory.write_file("aliases.tsv", "old\tsymbol\nIL8\tCXCL8\n");
    const Assay assay = load_assay_with_row_names(files, {"CXCL8", "TP53", "IL8", "MYC"}, "id_map = 'aliases.tsv'");
    EXPECT_THAT(assay.features, ElementsAre("CXCL8", "TP53", "MYC"));
    EXPECT_EQ(assay.values(0, 0), 3.5);
    EXPECT_THAT(files.get_exclusion_reason("CXCL8"), HasSubstr("(CXCL8, IL8); the row with the highest mean is kept"));
    EXPECT_THAT(files.format_notes(), HasSubstr("aliases.tsv renamed 1 of 4 rows (25%)"));
    EXPECT_EQ(load_assay_with_row_names(files, {"TP53", "TP53"}, "duplicates = 'mean'").values(0, 0), 2);
    EXPECT_THAT(load_assay_with_row_names(files, {"IL8", "TP53"}, "gene_names = 'current'").features,
                ElementsAre("CXCL8", "TP53"));
}

TEST(InputVariants, WarnsWhenIdMapMatchesUnderHalfOfRows) {
    CohortFiles files;
    files.temp_directory.write_file("probes.tsv", "id\tsymbol\n1_at\tTP53\n2_at\tMYC\n");
    load_assay_with_row_names(files, {"1_at", "3_at", "4_at"}, "id_map = 'probes.tsv'");
    EXPECT_THAT(files.format_notes(), HasSubstr("warning: C: `id_map` names under half of the rows"));
    load_assay_with_row_names(files, {"1_at", "2_at", "4_at"}, "id_map = 'probes.tsv'");
    EXPECT_THAT(files.format_notes(), ::testing::Not(HasSubstr("warning")));
}

TEST(InputVariants, StripsVersionsOnlyFromEnsemblIds) {
    CohortFiles files;
    const Names ids{"ENSG00000141510.5", "ENSG09999999999.12", "AL627309.1", "ENSG00000002586.2_PAR_Y", "MYC|4609"};
    EXPECT_THAT(load_assay_with_row_names(files, ids).features,
                ElementsAre("TP53", "ENSG09999999999", "AL627309.1", "MYC"));
    EXPECT_THAT(files.format_notes(), HasSubstr("1 row of _PAR_Y copies left out"));
}

TEST(InputVariants, DistinguishesPrecursorAndMatureMirnas) {
    CohortFiles files;
    const Names mixed{"hsa-mir-6718", "hsa-miR-6718-3p", "hsa-miR-192-5p/215-5p"};
    EXPECT_EQ(load_assay_with_row_names(files, mixed).features, mixed);
    const std::vector<Cohort> cohorts{
        {.name = "A", .assays = {{"expression", load_assay_with_row_names(files, {"hsa-mir-21"})}}},
        {.name = "B", .assays = {{"expression", load_assay_with_row_names(files, {"hsa-miR-21-5p"})}}}};
    compare_cohorts(cohorts, files.results);
    EXPECT_THAT(files.format_notes(), HasSubstr("warning: A names miRNAs as precursors, and B as mature forms"));
    files.temp_directory.write_file("mature.fa", ">hsa-miR-21-5p MIMAT0000076 Homo sapiens miR-21-5p\nUAGC\n");
    EXPECT_THAT(load_assay_with_row_names(files, {"MIMAT0000076"}, "id_map = 'mature.fa'").features,
                ElementsAre("hsa-miR-21-5p"));
}

TEST(InputVariants, ExcludesAndReportsInconsistentFollowUp) {
    CohortFiles files;
    const Cohort cohort =
        files.load_from_tables("gene\tA\tB\tC\tD\tE\tF\nTP53\t1.5\t2\t3\t4\t5\t6\n",
                               "id\tvital_status\tdays_to_death\tdays_to_last_followup\n"
                               "A\tAlive\t[Not Applicable]\t365.25\nB\tDead\t730.5\t10\nC\tAlive\t50\t60\n"
                               "D\tDead\t[Not Available]\t60\nE\tAlive\t'--\t-3\nF\tNot Reported\t\t5\n",
                               "time = 'os_days'\nevent = 'os_event'");
    EXPECT_THAT(cohort.endpoints.at(0).survival.time, ElementsAre(1, 2));
    EXPECT_THAT(cohort.endpoints[0].survival.event, ElementsAre(0, 1));
    EXPECT_EQ(files.get_exclusion_reason("C"), "alive, but with a day of death");
    EXPECT_EQ(files.get_exclusion_reason("D"), "dead, but without a day of death");
    EXPECT_EQ(files.get_exclusion_reason("E"), "negative follow-up");
    EXPECT_EQ(files.get_exclusion_reason("F"), "no vital status");
}

TEST(InputVariants, ReportsDetectedScaleAndGivesEqualValuesForLinearAndLog) {
    CohortFiles files;
    const auto load_prepared_values = [&](const std::string& rows, const std::string& keys = {}) {
        files.temp_directory.write_file("e.tsv", "gene\tS1\tS2\n" + rows);
        return files.load_from_settings("expression = 'e.tsv'\n" + keys).at(0).assays.at(0).tumours.values;
    };
    const Matrix log_values = load_prepared_values("TP53\t-0\t3\nMYC\t10\t0.5849625007211562\n");
    EXPECT_THAT(files.format_notes(), HasSubstr("the scale is log2 (detected"));
    EXPECT_TRUE(are_all_near(load_prepared_values("TP53\t0\t7\nMYC\t1023\t0.5\n").values(),
                             {0, 3, 10, log_values(1, 1)}, 1e-12));
    EXPECT_THAT(files.format_notes(), HasSubstr("the scale is linear (detected"));
    EXPECT_TRUE(are_all_near(load_prepared_values("TP53\t1\t7\n", "scale = 'linear'").values(), {1, 3}, 1e-12));
    EXPECT_ERROR(load_prepared_values("TP53\t1\t700\n", "scale = 'log2'"), InputError, "above 100");
}

TEST(InputVariants, ExcludesTotalRowsAndColumns) {
    CohortFiles files;
    const Cohort cohort = files.load_from_tables("gene\tA\tB\tTotal\nTP53\t1.5\t2.5\t4\nTOTAL\t1.5\t2.5\t4\n",
                                                 "id\tage\nB\t50\nA\t60\n", "");
    EXPECT_THAT(cohort.patients, ElementsAre("A", "B"));
    EXPECT_THAT(cohort.assays[0].tumours.features, ElementsAre("TP53"));
}

TEST(InputVariants, ScaleDetectionIgnoresTotals) {
    CohortFiles files;
    for (const char* text : {"gene\tA\tB\nTP53\t20.5\t21\nMYC\t22\t23\nTotal\t42.5\t44\n",
                             "gene\tA\tB\tSum\nTP53\t20.5\t21\t41.5\nMYC\t22\t23\t45\n"})
        EXPECT_TRUE(
            are_all_near(files.load_from_tables(text, "id\tage\nB\t50\nA\t60\n", "").assays[0].tumours.values.values(),
                         {20.5, 21, 22, 23}, 0));
}

TEST(InputVariants, ImputesZeroOnlyForSequencedMirnas) {
    CohortFiles files;
    const auto load_imputed_value = [&](const std::string& name, const char* minimum, const std::string& keys = {}) {
        files.temp_directory.write_file("e.tsv", format_text("id\tA\tB\tC\tD\tE\tF\n{0}1\tNA\t5\t5\t5\t5\t5\n"
                                                             "{0}2\t{1}\t7\t7\t7\t7\t7\n{0}3\t8\t8\t8\t8\t8\t8\n",
                                                             name, minimum));
        return files.load_from_settings("expression = 'e.tsv'\n" + keys).at(0).assays.at(0).tumours.values(0, 0);
    };
    EXPECT_EQ(load_imputed_value("hsa-miR-", "0.08"), 0);
    EXPECT_THAT(files.format_notes(), HasSubstr("imputed as zero, for no reads"));
    EXPECT_EQ(load_imputed_value("hsa-miR-", "0.08", "impute = 'median'"), 5);
    EXPECT_EQ(load_imputed_value("hsa-miR-", "0"), 5);    // this file has explicit zeros
    EXPECT_EQ(load_imputed_value("hsa-miR-", "3.5"), 5);  // a microarray's background level
    EXPECT_EQ(load_imputed_value("GENE", "0.08"), 5);
}

TEST(InputVariants, WarnsAboutInvalidCellInDefaultClinicalVariable) {
    CohortFiles files;
    std::string header = "gene";
    std::string row = "TP53";
    std::string clinical = "id\tage\tstage\n";
    for (size_t i = 0; i < 12; ++i) {
        header += format_text("\tP{}", i);
        row += format_text("\t{}.5", i);
        clinical += format_text("P{}\t{}{}\t{}\n", i, i == 0 ? "about " : "", 50 + i,
                                i == 0 ? "Sage 2" : Names{"I", "II", "III"}[i % 3]);
    }
    const Cohort cohort = files.load_from_tables(header + '\n' + row, clinical, "");
    ASSERT_EQ(cohort.clinical_variables.size(), 2U);
    EXPECT_TRUE(std::isnan(cohort.find_clinical_variable("age")->values[0]));
    EXPECT_TRUE(cohort.find_clinical_variable("stage")->ordered);
    EXPECT_THAT(files.format_notes(), HasSubstr("row 2, column 'age': 'about 50' is unlike the other values"));
    EXPECT_THAT(files.format_notes(), HasSubstr("row 2, column 'stage': 'Sage 2' is unlike the other values"));
}

TEST(InputVariants, DetectsTransposedMatrixAndExcludesOutcomeRows) {
    CohortFiles files;
    const Cohort cohort =
        files.load_from_tables("id\tTP53\tMYC\nA\t1.5\t2.5\nB\t3.5\t4.5\n", "id\tage\nB\t50\nA\t60\n", "");
    EXPECT_THAT(cohort.patients, ElementsAre("A", "B"));
    EXPECT_TRUE(are_all_near(cohort.assays[0].tumours.values.values(), {1.5, 3.5, 2.5, 4.5}, 0));
    EXPECT_THAT(load_assay_with_row_names(files, {"futime", "fustat", "TP53"}).features, ElementsAre("TP53"));
}
}  // namespace
}  // namespace progsig::testing
