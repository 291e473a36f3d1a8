#include <algorithm>
#include <filesystem>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "stats/summary.hpp"
#include "support/cohort_fixture.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string four_sample_matrix = "gene\tA\tB\tC\tD\nTP53\t1.5\t2.5\t3.5\t4.5\nMYC\t8.5\t7.5\t6.5\t5.5\n";
const std::string outcome_keys = "time = 'os_years'\nevent = 'os_event'\n";

std::string make_clinical_text(const std::string& column, const Names& cells) {
    std::string text = "id\tos_years\tos_event\t" + column + "\n";
    for (size_t i = 0; i < cells.size(); ++i)
        text += format_text("{:c}\t{}\t{}\t{}\n", 'A' + i, i + 1, i % 2, cells[i]);
    return text;
}

TEST(Cohorts, MatchesSamplesByIdAndReportsUnmatched) {
    CohortFiles files;
    const Cohort cohort = files.load_from_tables(
        four_sample_matrix, "id\tos_days\tos_event\nD\t730.5\t1\nZ\t5\t0\nA\t365.25\t0\nB\t1461\t1\n",
        "time = 'os_days'\nevent = 'os_event'");
    EXPECT_THAT(cohort.patients, ElementsAre("A", "B", "D"));
    EXPECT_EQ(cohort.endpoints[0].name, "os");
    EXPECT_THAT(cohort.endpoints[0].survival.time, ElementsAre(1, 4, 2));
    EXPECT_THAT(cohort.endpoints[0].survival.event, ElementsAre(0, 1, 1));
    EXPECT_TRUE(are_all_near(cohort.assays[0].tumours.values.column(0), {1.5, 2.5, 4.5}, 0));
    EXPECT_EQ(files.get_exclusion_reason("C"), "not in the clinical table");
    EXPECT_THAT(files.get_exclusion_reason("Z"), HasSubstr("not measured"));
    EXPECT_EQ(files.results.table("cohorts").get_number(0, "events"), 2);
}

TEST(Cohorts, MatchesIdsMangledByROrCelFileNames) {
    CohortFiles files;
    const Cohort cohort =
        files.load_from_tables("gene\tX01.a\tGSM7_x.CEL.gz\tpt.3\t7\nTP53\t1.5\t2.5\t3.5\t4.5\n",
                               "os_years\tos_event\tid\n4\t1\t007\n3\t0\tPt-3\n2\t1\tGSM7\n1\t0\t01-a\n", outcome_keys);
    EXPECT_THAT(cohort.endpoints[0].survival.time, ElementsAre(1, 2, 3, 4));
}

TEST(Cohorts, ErrorsNameFileColumnAndInvalidValue) {
    CohortFiles files;
    EXPECT_ERROR(files.load_from_tables(four_sample_matrix, "id\tos_years\tos_event\nP\t1\t1\n", outcome_keys),
                 InputError, "none of its rows matches");
    EXPECT_ERROR(
        files.load_from_tables(four_sample_matrix, "id\tos_years\tos_event\nA\t1\t1\nB\tsoon\t0\n", outcome_keys),
        InputError, "c.tsv, row 3, column 'os_years': 'soon' is not a number");
    EXPECT_ERROR(files.load_from_tables(four_sample_matrix, "id\tos_year\tos_event\nA\t1\t1\n", outcome_keys),
                 InputError, "Did you mean 'os_year'?");
    EXPECT_ERROR(files.load_from_tables(four_sample_matrix, "id\tos_years\nA\t1\n", "time = 'os_years'"), InputError,
                 "key 'event'");
}

TEST(Cohorts, SelectsOneTumourPerPatientAndExcludesNormalsFromSurvival) {
    CohortFiles files;
    const Cohort cohort = files.load_from_tables(
        "gene\tTCGA.AA.0001.11A\tTCGA.AA.0001.01B\tTCGA.AA.0001.01A\tTCGA.AA.0002.06A\tTCGA.AA.0002.01A.11R.A100.07"
        "\tTCGA.AA.0002.01A.11R.A200.07\tTCGA.AA.0003.11A\nTP53\t1.5\t2.5\t3.5\t4.5\t5.5\t6.5\t7.5\n",
        "id\tos_years\tos_event\ntcga-aa-0002\t2\t1\nTCGA-AA-0001\t1\t0\nTCGA-AA-0003\t3\t0\n", outcome_keys);
    EXPECT_THAT(cohort.patients, ElementsAre("TCGA.AA.0001.01A", "TCGA.AA.0002.01A.11R.A200.07"));
    EXPECT_THAT(cohort.endpoints[0].survival.time, ElementsAre(1, 2));
    EXPECT_TRUE(are_all_near(cohort.assays[0].tumours.values.column(0), {3.5, 6.5}, 0));
    EXPECT_THAT(cohort.assays[0].normals.samples, ElementsAre("TCGA.AA.0001.01A", "TCGA.AA.0003.11A"));
    EXPECT_THAT(files.get_exclusion_reason("TCGA.AA.0001.01B"), HasSubstr("kept: TCGA.AA.0001.01A"));
}

TEST(Cohorts, PairsNormalsByTissueAndPatientColumns) {
    CohortFiles files;
    const Cohort cohort = files.load_from_tables(
        four_sample_matrix, "id\tpatient\ttissue\nA\t1\tnon-tumor\nB\t1\ttumor\nC\t2\ttumor\nD\t2\tAdjacent liver\n",
        "");
    EXPECT_TRUE(cohort.endpoints.empty());
    EXPECT_THAT(cohort.patients, ElementsAre("B", "C"));
    EXPECT_THAT(cohort.assays[0].normals.samples, ElementsAre("B", "C"));
    EXPECT_TRUE(are_all_near(cohort.assays[0].normals.values.column(0), {1.5, 4.5}, 0));
}

TEST(Cohorts, ExcludesZeroNegativeAndMissingFollowUp) {
    CohortFiles files;
    const Cohort cohort = files.load_from_tables(
        four_sample_matrix, "id\tos_years\tos_event\nA\t0\t1\nB\t-2\t0\nC\t3\t[Not Available]\nD\t1\t1\n",
        outcome_keys);
    EXPECT_THAT(cohort.patients, ElementsAre("D"));
    EXPECT_THAT(files.get_exclusion_reason("A"), HasSubstr("the time is 0"));
    EXPECT_EQ(files.get_exclusion_reason("B"), "negative follow-up");
    EXPECT_EQ(files.get_exclusion_reason("C"), "no event status");
    EXPECT_THAT(files.format_notes(), HasSubstr("the time is 0 (1)"));
}

TEST(Cohorts, ParsesEventLabelsAndRejectsAmbiguousCoding) {
    CohortFiles files;
    const auto load_events = [&](const std::string& column, const Names& cells, const std::string& keys = "") {
        return files
            .load_from_tables(four_sample_matrix, make_clinical_text(column, cells),
                              format_text("time = 'os_years'\nevent = '{}'\n{}", column, keys))
            .endpoints[0]
            .survival.event;
    };
    EXPECT_THAT(load_events("status", {"1:DECEASED", "0:LIVING", "Dead", "alive"}), ElementsAre(1, 0, 1, 0));
    EXPECT_THAT(load_events("status", {"TRUE", "FALSE", "1.0", "0"}), ElementsAre(1, 0, 1, 0));
    EXPECT_ERROR(load_events("status", {"1", "2", "2", "1"}), InputError, "Set `event_value`");
    EXPECT_THAT(load_events("status", {"1", "2", "2", "1"}, "event_value = 2"), ElementsAre(0, 1, 1, 0));
    EXPECT_THAT(files.format_notes(), HasSubstr("2 means an event, 1 none: 2 events"));
    EXPECT_ERROR(load_events("status", {"1", "2", "2", "1"}, "event_value = 3"), InputError, "no row has");
    EXPECT_ERROR(load_events("status", {"Dead", "Alive", "Gone", "Dead"}), InputError,
                 "row 4, column 'status': 'Gone'");
    EXPECT_ERROR(load_events("censored", {"1", "0", "0", "1"}), InputError, "are ambiguous");
}

TEST(Cohorts, RequiresTimeUnitAndFlagsImplausibleTimes) {
    CohortFiles files;
    const std::string clinical = make_clinical_text("OS.time", {"120", "2400", "36", "600"});
    const std::string keys = "time = 'OS.time'\nevent = 'os_event'\n";
    EXPECT_ERROR(files.load_from_tables(four_sample_matrix, clinical, keys), InputError, "Set `time_unit`");
    EXPECT_ERROR(files.load_from_tables(four_sample_matrix, clinical, keys + "time_unit = 'months'"), InputError,
                 "200 years of follow-up");
    const Cohort days = files.load_from_tables(four_sample_matrix, clinical, keys + "time_unit = 'days'");
    EXPECT_DOUBLE_EQ(days.endpoints[0].survival.time[1], 2400 / 365.25);

    const Cohort wrong_unit = files.load_from_tables(
        four_sample_matrix, make_clinical_text("OS.time", {"12", "80", "3", "20"}), keys + "time_unit = 'days'");
    compare_cohorts(std::vector{days, days, wrong_unit}, files.results);
    EXPECT_THAT(files.format_notes(), HasSubstr("Check `time_unit`"));
}

TEST(Cohorts, NormalisesLevelsOfClinicalVariables) {
    CohortFiles files;
    const auto load_variable = [&](const std::string& column, const Names& cells, const std::string& keys = "") {
        return files.load_from_tables(four_sample_matrix, make_clinical_text(column, cells), keys)
            .clinical_variables.at(0);
    };
    const ClinicalVariable stage =
        load_variable("ajcc_pathologic_tumor_stage", {"Stage IIIB", "2", "iv", "[Discrepancy]"});
    EXPECT_EQ(stage.name, "stage");
    EXPECT_TRUE(stage.ordered);
    EXPECT_THAT(stage.levels, ElementsAre("II", "III", "IV"));
    EXPECT_TRUE(are_all_near(stage.values, {1, 0, 2, missing}, 0));
    EXPECT_THAT(load_variable("Gender", {"M", "FEMALE", "male", "F"}).levels, ElementsAre("female", "male"));
    EXPECT_THAT(load_variable("grade", {"G3", "II", "GX", "1"}).levels, ElementsAre("G1", "G2", "G3"));
    EXPECT_THAT(load_variable("pathologic_T", {"T4a", "pT1", "TX", "T4b"}, "traits = 'pathologic_T'").levels,
                ElementsAre("T1", "T4"));
    EXPECT_THAT(load_variable("msi", {"MSI", "MSS", "mss", "MSI"}, "traits = 'msi'").levels, ElementsAre("MSS", "MSI"));
    const ClinicalVariable response =
        load_variable("recist", {"PR", "PD", "SD", "CR"}, "traits = 'response=recist:PD<CR|PR'");
    EXPECT_TRUE(are_all_near(response.values, {1, 0, missing, 1}, 0));
}

TEST(Cohorts, FiltersRowsOnClinicalColumns) {
    CohortFiles files;
    const auto filter_patients = [&](const std::string& column, const Names& cells, const std::string& condition) {
        return files
            .load_from_tables(four_sample_matrix, make_clinical_text(column, cells),
                              format_text("keep = '{}'", condition))
            .patients;
    };
    const Names stages{"Stage IVA", "Stage IIB", "NA", "Stage III"};
    EXPECT_THAT(filter_patients("pathologic_stage", stages, "stage == IV"), ElementsAre("A"));
    EXPECT_EQ(files.get_exclusion_reason("B"), "does not meet 'stage == IV'");
    EXPECT_THAT(filter_patients("stage", stages, "stage >= III"), ElementsAre("A", "D"));
    EXPECT_THAT(filter_patients("stage", stages, "stage == IIB|III"), ElementsAre("B", "D"));
    EXPECT_THAT(filter_patients("treated", {"No", "Yes", "NA", "no"}, "treated != yes"), ElementsAre("A", "D"));
    EXPECT_THAT(filter_patients("age", {"17", "18", "60", ""}, "age >= 18"), ElementsAre("B", "C"));
    EXPECT_ERROR(filter_patients("treated", {"No", "Yes", "NA", "no"}, "treated != Yess"), InputError,
                 "no patient has the value");
    EXPECT_ERROR(filter_patients("age", {"17", "18", "60", ""}, "age"), InputError, "is not a condition");
}

TEST(Cohorts, JoinsAdditionalAssaysEndpointsAndClinicalTables) {
    CohortFiles files;
    files.temp_directory.write_file("e.tsv", four_sample_matrix);
    files.temp_directory.write_file("m.tsv", "mirna\tC2\tA2\tZ\nhsa-miR-21-5p\t30\t10\t99\n");
    files.temp_directory.write_file("s.tsv", "PATIENT_ID\tSAMPLE_ID\np1\tA\np2\tB\np3\tC\np4\tD\np1\tA2\np3\tC2\n");
    files.temp_directory.write_file(
        "p.tsv",
        "PATIENT_ID\tos_years\tos_event\tPFS_MONTHS\tPFS_STATUS\np4\t4\t0\t6\t1\np3\t3\t1\tNA\tNA\n"
        "p2\t2\t0\t24\t0\np1\t1\t1\t12\t1\n");
    const Cohort cohort =
        files
            .load_from_settings("expression = 'e.tsv'\nclinical = ['p.tsv', 's.tsv']\n" + outcome_keys +
                                "mirna = {file = 'm.tsv', scale = 'counts', log2 = false}\n"
                                "[[endpoint]]\ntime = 'PFS_MONTHS'\nevent = 'PFS_STATUS'")
            .front();
    EXPECT_THAT(cohort.endpoints[0].survival.time, ElementsAre(1, 2, 3, 4));
    EXPECT_TRUE(are_all_near(cohort.find_endpoint("pfs")->survival.time, {1, 2, missing, 0.5}, 0));
    const Assay& mirna = cohort.find_assay("mirna")->tumours;
    EXPECT_THAT(mirna.samples, ElementsAre("A", "C"));
    EXPECT_TRUE(are_all_near(mirna.values.column(0), {10, 30}, 0));
    EXPECT_EQ(mirna.scale, Scale::counts);
}

TEST(Cohorts, ExcludesConflictingDuplicateClinicalRows) {
    CohortFiles files;
    const Cohort cohort = files.load_from_tables(
        four_sample_matrix, "id\tos_years\tos_event\nA\t1\t1\nA\t1\t1\nB\t2\t1\nB\t5\t1\n", outcome_keys);
    EXPECT_THAT(cohort.patients, ElementsAre("A"));
    EXPECT_THAT(files.format_notes(), HasSubstr("warning: C: several rows give different values of 'os_years' for B"));
}

TEST(Cohorts, CleansInMemoryTablesLikeFiles) {
    CohortSource source;
    const Vector values{1.5, 2.5};
    source.expression.files = {
        {"matrix", MatrixInput{make_matrix_view(values.data(), 1, 2, 2, 1), {"ENSG00000141510.17"}, {"A", "B"}}}};
    Table clinical({"id", "os_years", "os_event"});
    clinical.add_row({"B", 1.0 / 3, 1});
    clinical.add_row({"A", 2, "Alive"});
    source.clinical = {{"clinical", clinical}};
    source.needs_outcome = true;
    Results results;
    const Cohort cohort = load_cohort(source, results);
    EXPECT_THAT(cohort.assays[0].tumours.features, ElementsAre("TP53"));
    EXPECT_THAT(cohort.endpoints[0].survival.time, ElementsAre(2, 1.0 / 3));
}

std::string make_noise_matrix_text(const std::string& prefix, size_t sample_count, double shift) {
    Random random(1, prefix);
    std::string text = "gene";
    for (size_t i = 0; i < sample_count; ++i) text += format_text("\t{}{}", prefix, i);
    for (size_t gene = 0; gene < 30; ++gene) {
        text += format_text("\nG{}", gene);
        for (size_t i = 0; i < sample_count; ++i) text += format_text("\t{:.4f}", 8 + shift + random.draw_normal());
    }
    return text;
}

TEST(Cohorts, SplitsBySeedWithinStrataAndImputesFromTraining) {
    CohortFiles files;
    std::string clinical = "id\tos_years\tos_event\n";
    std::string incomplete_row = "\nGAP";
    for (size_t i = 0; i < 100; ++i) {
        clinical += format_text("S{}\t{}\t{}\n", i, 1 + i % 7, i % 5 == 0 ? 1 : 0);
        incomplete_row += i % 10 == 0 ? "\tNA" : format_text("\t{}", i / 10.0);
    }
    files.temp_directory.write_file("e.tsv", make_noise_matrix_text("S", 100, 0) + incomplete_row);
    files.temp_directory.write_file("c.tsv", clinical);
    const std::string keys = "expression = 'e.tsv'\nclinical = 'c.tsv'\nsplit = 0.7\n" + outcome_keys;
    const std::vector<Cohort> splits = files.load_from_settings(keys);
    EXPECT_THAT(get_names(splits), ElementsAre("C-train", "C-test"));
    EXPECT_EQ(splits[1].role, Role::test);
    EXPECT_EQ(splits[0].patients.size(), 70U);
    EXPECT_EQ(splits[0].endpoints[0].survival.event_count(), 14U);
    EXPECT_EQ(compute_name_union(splits[0].patients, splits[1].patients).size(), 100U);
    EXPECT_EQ(files.load_from_settings(keys)[0].patients, splits[0].patients);
    EXPECT_NE(files.load_from_settings(keys, 2)[0].patients, splits[0].patients);

    Vector observed_values;
    for (const std::string& patient : splits[0].patients)
        if (!patient.ends_with('0')) observed_values.push_back(std::stod(patient.substr(1)) / 10);
    for (const Cohort& subset : splits)
        for (const size_t i :
             find_indices(subset.patients.size(), [&](size_t k) { return subset.patients[k].ends_with('0'); }))
            EXPECT_DOUBLE_EQ(subset.assays[0].tumours.values(i, 30), compute_median(observed_values));
}

TEST(Cohorts, MergesSeveralFilesWithComBat) {
    CohortFiles files;
    files.temp_directory.write_file("a.tsv", make_noise_matrix_text("A", 20, 0));
    files.temp_directory.write_file("b.tsv", make_noise_matrix_text("B", 20, 3) + "\n");
    const Assay merged = files.load_from_settings("expression = ['a.tsv', 'b.tsv']")[0].assays[0].tumours;
    ASSERT_EQ(merged.samples.size(), 40U);
    const Indices first_batch_indices = make_index_range(20);
    EXPECT_NEAR(compute_mean(merged.values.select_rows(first_batch_indices).values()),
                compute_mean(merged.values.values()), 0.02);
    EXPECT_NEAR(compute_mean(merged.values.values()), 9.5, 0.1);
}

TEST(Cohorts, LoadsEveryRealCohort) {
    NEEDS_REAL_DATA();
    Table cohort_table;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(get_data_path("cohorts"))) {
        const std::string path = entry.path().string();
        if (!path.ends_with(".clin.tsv")) continue;
        const TextTable clinical = read_text_table(path);
        CohortSource source{entry.path().parent_path().filename() / entry.path().stem().stem()};
        source.expression.files = {path.substr(0, path.size() - 8) + "expr.tsv.gz"};
        source.clinical = {path};
        source.outcome = {"", clinical.columns[1].name, clinical.columns[2].name};
        Results results;
        // Its status appears inverted: no stage IV patient has an event, and every stage I or II patient has one.
        if (source.name == "crc/GSE16125") {
            EXPECT_ERROR(load_cohort(source, results), InputError, "the coding is in doubt");
            source.outcome.event_values = {"0"};
        }
        (void)load_cohort(source, results);
        cohort_table.append(results.table("cohorts"));
    }
    const Table gbm = cohort_table.filter_rows("cohort", "glioma/TCGA-GBM");
    EXPECT_EQ(gbm.get_number(0, "patients"), 142);
    EXPECT_EQ(gbm.get_number(0, "events"), 113);
    EXPECT_EQ(gbm.get_number(0, "features"), 27358);
    EXPECT_EQ(cohort_table.filter_rows("cohort", "crc/TCGA-COADREAD").get_string(0, "traits"), "age, sex, stage");
    EXPECT_EQ(cohort_table.filter_rows("cohort", "irls-example/Training_Dataset").get_number(0, "events"), 53);
}
}  // namespace
}  // namespace progsig::testing
