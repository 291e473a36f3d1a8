// Cohorts loaded from unmodified portal downloads, and the study files drafted from them.
#include "support/downloads.hpp"

#include "core/format.hpp"
#include "study/jobs/convert.hpp"
#include "study/jobs/draft.hpp"
#include "support/cohort_fixture.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::vector<Cohort> load_draft(const std::string& draft) {
    Settings study = Settings::parse_toml(draft, "study.toml");
    std::vector<Cohort> cohorts;
    Results results;
    for (Settings& table : study.declare_tables("cohort"))
        append(cohorts, CohortConfig(table, 1).load_cohorts(results));
    study.reject_unknown_keys();
    return cohorts;
}

std::string convert_to_text(const std::string& path, FileKind kind = FileKind::unknown) {
    Results results;
    return convert_file({path, kind}, results);
}

TEST(Downloads, LoadsSurvivalStageAndNormalsFromGdcDirectory) {
    const TemporaryDirectory temp_directory;
    const Cohort cohort = load_draft(draft_cohorts({write_seed_directory(temp_directory, "gdc-star")})).at(0);
    EXPECT_THAT(cohort.patients, ElementsAre("C2-t", "C1-t"));
    EXPECT_THAT(cohort.endpoints.at(0).survival.time, ElementsAre(2, 1));  // the later visit is in follow_up.tsv
    EXPECT_THAT(cohort.endpoints[0].survival.event, ElementsAre(1, 0));
    EXPECT_THAT(cohort.clinical_variables.at(0).levels, ElementsAre("II", "III"));  // not the other cancer's IV
    EXPECT_THAT(cohort.assays[0].tumours.features, ElementsAre("TP53", "CD99"));
    EXPECT_TRUE(are_all_near(cohort.assays[0].tumours.values.column(0), {1, 3}, 1e-12));
    EXPECT_TRUE(are_all_near(cohort.assays[0].normals.values.column(0), {4}, 1e-12));
}

TEST(Downloads, JoinsPatientsThroughSamplesInCbioportalArchive) {
    const TemporaryDirectory temp_directory;
    const std::string path = write_seed_archive(temp_directory, "cbioportal", "study.zip");
    EXPECT_THAT(load_draft(draft_cohorts({path})).at(0).endpoints.at(0).survival.time, ElementsAre(2, 1));
    EXPECT_EQ(convert_to_text(path), "feature\ts1\ts2\nTP53\t1.5\t2.5\nMYC\t3.5\t4.5\n");
    EXPECT_EQ(convert_to_text(path, FileKind::clinical),
              "PATIENT_ID\tSAMPLE_ID\tOS_STATUS\tOS_MONTHS\np2\ts1\t0:LIVING\t24\np1\ts2\t1:DECEASED\t12\n");
}

TEST(Downloads, JoinsGeoSeriesWithPlatformAndTitleKeyedTable) {
    const TemporaryDirectory temp_directory;
    const std::string draft =
        draft_cohorts({get_seed_path("tables/series_matrix.txt"), get_seed_path("tables/platform.soft"),
                       temp_directory.write_file("more.tsv", "name\tsex\np3\tM\np2\tF\np1\tF\n")});
    const Cohort cohort = load_draft(draft).at(0);
    EXPECT_THAT(cohort.assays[0].tumours.features, ElementsAre("TP53", "MYC"));
    EXPECT_TRUE(are_all_near(cohort.assays[0].tumours.values.column(0), {4.5, 5.5, 6.5}, 0));
    EXPECT_THAT(cohort.endpoints.at(0).survival.time, ElementsAre(1, 2, 3));
    EXPECT_THAT(cohort.find_clinical_variable("sex")->values, ElementsAre(0, 0, 1));
}

TEST(Downloads, RejectsUnmatchedTableEvenIfAnotherTableMatches) {
    CohortFiles files;
    files.temp_directory.write_file("c.tsv", "id\tage\nX\t1\n");
    EXPECT_ERROR(files.load_from_settings(
                     format_text("expression = '{}'\nclinical = 'c.tsv'", get_seed_path("tables/series_matrix.txt"))),
                 InputError, "c.tsv: none of its rows matches");
}

TEST(Downloads, ExcludesClinicalColumnsFromGenesInCombinedTable) {
    CohortFiles files;
    const std::string keys = "time = 'OS.time'\nevent = 'OS'\n";
    Cohort cohort =
        files.load_from_settings(keys + format_text("expression = '{}'", get_seed_path("tables/one-table.csv"))).at(0);
    EXPECT_THAT(cohort.assays[0].tumours.features, ElementsAre("TP53", "MYC"));
    EXPECT_THAT(cohort.endpoints.at(0).survival.time, ElementsAre(10 / 365.25, 20 / 365.25));

    files.temp_directory.write_file("e.tsv", "tt\tdied\tTP53\tMYC\n1\t1\t1.5\t2.5\n2\t0\t3.5\t4.5\n");
    cohort = files.load_from_settings("expression = 'e.tsv'\ntime = 'tt'\nevent = 'died'\ntime_unit = 'years'").at(0);
    EXPECT_THAT(cohort.patients, ElementsAre("1", "2"));
    EXPECT_THAT(cohort.assays[0].tumours.features, ElementsAre("TP53", "MYC"));
}

TEST(Downloads, ReadsBothWorkbookSheetsAndMatchesClsLabelsByOrder) {
    CohortFiles files;
    write_seed_archive(files.temp_directory, "workbook", "book.xlsx");
    const Cohort cohort =
        files
            .load_from_settings(
                "expression = 'book.xlsx'\nclinical_sheet = 'Patients'\ntime = 'os_years'\nevent = 'dead'")
            .at(0);
    EXPECT_THAT(cohort.assays[0].tumours.features, ElementsAre("TP53", "SEPT9"));
    EXPECT_THAT(cohort.endpoints.at(0).survival.time, ElementsAre(3, 2));
    const std::string labels = format_text("clinical = '{}'\ntraits = 'class'\n", get_seed_path("tables/classes.cls"));
    const ClinicalVariable classes =
        files.load_from_settings(labels + format_text("expression = '{}'", get_seed_path("tables/matrix.gct")))
            .at(0)
            .clinical_variables.at(0);
    EXPECT_THAT(classes.levels, ElementsAre("control", "treated"));
    EXPECT_THAT(classes.values, ElementsAre(0, 1, 0));
    EXPECT_ERROR(files.load_from_settings(labels + "expression = 'book.xlsx'"), InputError,
                 "labels 3 samples by position");
}

TEST(Downloads, SuggestsAnotherSheetIfWorkbookRowsMatchNoSample) {
    CohortFiles files;
    write_seed_archive(files.temp_directory, "workbook", "book.xlsx");
    files.temp_directory.write_file("e.tsv", "gene\tX1\tX2\tX3\nTP53\t1.5\t2.5\t3\nMYC\t4.5\t2\t6\n");
    EXPECT_ERROR(files.load_from_settings("expression = 'e.tsv'\nclinical = 'book.xlsx'\nclinical_sheet = 'Patients'"),
                 InputError, "`clinical_sheet` picks another sheet");
}

TEST(Draft, PairsFilesByNameForDuplicateIdsAndLeavesAmbiguousKeysUnset) {
    const TemporaryDirectory temp_directory;
    const std::string matrix = "gene\tS1\tS2\nTP53\t1.5\t2.5\n";
    const std::string draft = draft_cohorts(
        {temp_directory.write_file("a.expr.tsv", matrix), temp_directory.write_file("b\".expr.tsv", matrix),
         temp_directory.write_file("b\".clin.tsv", "id\ttime\tstatus\nS1\t300\t1\nS2\t400\t2\n"),
         temp_directory.write_file("a.clin.tsv", "id\tos_years\tos_event\nS1\t1\t1\nS2\t3\t0\n")});
    const size_t second_cohort_offset = draft.rfind("[[cohort]]");
    EXPECT_THAT(load_draft(draft.substr(0, second_cohort_offset)).at(0).endpoints.at(0).survival.time,
                ElementsAre(1, 3));
    EXPECT_THAT(draft.substr(0, second_cohort_offset), Not(HasSubstr("fill in")));
    EXPECT_THAT(draft.substr(second_cohort_offset), HasSubstr("role = \"validate\""));
    EXPECT_THAT(draft.substr(second_cohort_offset), HasSubstr("# time_unit = "));
    EXPECT_ERROR(load_draft(draft), InputError, "`event_value`");
}

TEST(Convert, WritesAnnotationsCallsAndSurvivalAsTables) {
    EXPECT_EQ(convert_to_text(get_seed_path("genes/genes.gtf")),
              "gene_id\tsymbol\tbiotype\tlength\nENSG00000141510\tTP53\tprotein_coding\t90\n");
    EXPECT_EQ(convert_to_text(get_seed_path("mutations/calls.maf")), "sample\tgene\teffect\nA\tTP53\tmissense\n");
    EXPECT_THAT(convert_to_text(get_seed_path("genes/sets.gmt")), HasSubstr("set\tgene\none\tTP53\none\tMYC\n"));
    EXPECT_THAT(convert_to_text(get_seed_path("tables/gdc-clinical.tsv")),
                HasSubstr("\nC1\tu1\tAlive\tNA\t100\ttrue\tStage II\t100\t0\tNA\n"));
}

TEST(Draft, RealDownloadsLoadWithoutEditing) {
    NEEDS_REAL_DATA();
    const auto count_patients = [](Names paths) {
        for (std::string& path : paths) path = get_data_path(path.insert(0, "formats/"));
        const Cohort cohort = load_draft(draft_cohorts(paths)).at(0);
        return cohort.endpoints.at(0).survival.size();
    };
    EXPECT_EQ(count_patients({"gdc/star"}), 3);
    EXPECT_GT(count_patients({"xena/miRNA_HiSeq_gene.gz", "xena/KIRC_clinicalMatrix.gz"}), 230);
    EXPECT_GT(count_patients({"cbioportal/brca_importer_example"}), 450);
}
}  // namespace
}  // namespace progsig::testing
