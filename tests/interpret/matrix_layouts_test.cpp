// Layouts of matrices, annotations and MAFs that portals and tools write.
#include "interpret/matrix_fixture.hpp"
#include "io/assay_reader.hpp"
#include "io/file_kind.hpp"
#include "io/file_set.hpp"
#include "io/formats/formats.hpp"
#include "io/maf.hpp"
#include "support/program.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;

TEST(MatrixLayouts, SkipsDescriptionColumnInAnyPosition) {
    const Assay genes = simulate_log2_assay(1, 1, 12, 5, 11);
    MatrixFiles files;
    for (const bool is_phrase : {true, false})
        for (size_t position = 0; position < 3; ++position) {
            const auto format_row = [&](Names cells, const std::string& cell) {
                cells.insert(cells.begin() + static_cast<std::ptrdiff_t>(position), cell);
                return join_strings(cells, "\t") + '\n';
            };
            std::string text = format_row({"feature", "P0"}, "remark");
            for (size_t j = 0; j < 12; ++j)
                text += format_row({genes.features[j], format_text("{}", genes.values(0, j))},
                                   is_phrase ? format_text("protein {}", j) : "coding");
            EXPECT_EQ(files.load_text(text).features, genes.features) << text;
            if (position == 2) continue;
            EXPECT_EQ(detect_file_kind(FileSet("t", {{"", text}}), {}), FileKind::matrix) << text;
        }
}

TEST(MatrixLayouts, SkipsColumnWithOneRemark) {
    std::string text = "gene\tremark\tA\tB\n";
    for (size_t row = 0; row < 2000; ++row) text += format_text("G{}\t{}\t1.5\t2.5\n", row, row == 1 ? "see text" : "");
    EXPECT_THAT(MatrixFiles().load_text(text).samples, ElementsAre("A", "B"));
}

TEST(MatrixLayouts, ReadsCodesWithLabelsAsClinicalButRefusesTypingError) {
    const auto format_table = [](const std::string& name, double step) {
        std::string text = "id\tos_days\tos_event\tTP53\t" + name + '\n';
        for (size_t row = 0; row < 30; ++row)
            text += format_text("P{}\t9\t1\t{}.5\t{}\n", row, row % 9,
                                row == 17 ? "E17K" : format_text("{}", step * static_cast<double>(row % 2)));
        return text;
    };
    MatrixFiles files;
    const Measurements table = read_measurements(files.directory.write_file("t.tsv", format_table("akt1_change", 1)));
    EXPECT_THAT(table.assay.features, ElementsAre("TP53"));
    EXPECT_EQ(table.clinical.at(0).get_cells("akt1_change").at(17), "E17K");
    EXPECT_ERROR(files.load_text(format_table("AKT1", 1)), InputError, "'E17K' is not a number");
    EXPECT_ERROR(files.load_text(format_table("akt1_change", 0.7)), InputError, "'E17K' is not a number");
}

TEST(MatrixLayouts, DropsUnnamedGeneColumnButRefusesShiftedHeader) {
    MatrixFiles files;
    EXPECT_THAT(files.load_text("id\t\tTP53\tMYC\tEGFR\nP1\t1.5\t2.5\t3.5\t4.5\nP2\t1.5\t2.5\t3.5\t4.5\n").features,
                ElementsAre("TP53", "MYC", "EGFR"));
    EXPECT_ERROR(files.load_text("TP53\tMYC\tEGFR\t\nP1\t1.5\t2.5\t3.5\nP2\t1.5\t2.5\t3.5\n"), InputError,
                 "has no name");
}

TEST(MatrixLayouts, SelectsMeasureFromSecondHeaderLine) {
    const std::string text =
        "Hybridization "
        "REF\tA\tA\tA\tB\tB\tB\ngene_id\traw_count\tscaled\ttranscript_id\traw_count\tscaled\ttranscript_id\n"
        "TP53|7157\t100\t0.1\tuc1\t200\t0.2\tuc1\nMYC|4609\t300\t0.3\tuc2\t400\t0.4\tuc2\n";
    MatrixFiles files;
    const Assay counts = files.load_text(text);
    EXPECT_THAT(counts.samples, ElementsAre("A", "B"));
    EXPECT_TRUE(are_all_near(counts.values.values(), {100, 200, 300, 400}, 0));
    EXPECT_EQ(files.load_text(text, "t.tsv", {.format = {.measure = "scaled"}}).values(1, 1), 0.4);
    EXPECT_ERROR(files.load_text(text, "t.tsv", {.format = {.measure = "tpm"}}), InputError, "raw_count");
    EXPECT_EQ(files.load_text("REF\tA\tB\ngene_id\tnormalized_count\tnormalized_count\nTP53\t100\t200\n").scale,
              Scale::linear);
}

TEST(MatrixLayouts, ReadsTransposedGeoSampleLinesAsHeader) {
    for (const char* text : {"!Sample_geo_accession\tfutime\nGSM1\t5\nGSM2\t6\n",
                             "!Sample_geo_accession\t!Sample_title\nGSM1\tfirst\nGSM2\tsecond\n"})
        EXPECT_THAT(parse_text_table(text, "t").columns.at(0).cells, ElementsAre("GSM1", "GSM2"));
    EXPECT_THAT(MatrixFiles().load_text("!Sample_title\tfirst\tsecond\nID_REF\tA\tB\nTP53\t1.5\t2.5\n").samples,
                ElementsAre("A", "B"));
}

TEST(MatrixLayouts, NamesEncodingOfInvalidHeaderOrCell) {
    EXPECT_ERROR(parse_text_table("id,\xC9\xFA\xB4\xE6\nA,1\n", "t.csv"), InputError,
                 "t.csv, row 1: the text encoding is not UTF-8");
    const TextTable table = parse_text_table("id,生存\nA,1\nB,\xCB\xC0\n", "t.csv");
    EXPECT_ERROR(table.parse_numbers("生存"), InputError, "not UTF-8");
}

TEST(MatrixLayouts, DecodesWorkbookEscapes) {
    const auto read_cell = [](const std::string& cell) {
        const FileSet files(
            "t.xlsx",
            {{"xl/workbook.xml", R"(<workbook><sheets><sheet name="a" r:id="r1"/></sheets></workbook>)"},
             {"xl/_rels/workbook.xml.rels", R"(<Relationships><Relationship Id="r1" Target="a.xml"/></Relationships>)"},
             {"xl/a.xml", R"(<worksheet><sheetData><row><c t="inlineStr"><is><t>)" + cell +
                              "</t></is></c></row></sheetData></worksheet>"}});
        return std::string(trim_whitespace(read_workbook_text(files, {}).bytes.view));
    };
    EXPECT_EQ(read_cell("Dead_x000D_"), "Dead");
    EXPECT_EQ(read_cell("a_x005F_x000D_"), "a_x000D_");
    EXPECT_EQ(read_cell("_x00e9_ _xD83D__xDE00_"), "é 😀");
    EXPECT_EQ(read_cell("probe_x_at_x12G4_"), "probe_x_at_x12G4_");
}

TEST(MatrixLayouts, ReadsSparseMatricesAndDgeList) {
    const std::string sparse = get_source_path("fuzz/seeds/r-data/sparse.rda");
    const std::string dge_list = get_source_path("fuzz/seeds/r-data/dge-list.rds");
    for (const auto& [path, object] : {std::pair(sparse, "by_column"),
                                       {sparse, "by_row"},
                                       {sparse, "triplets"},
                                       {dge_list, ""},
                                       {dge_list, "counts"}}) {
        const Assay assay = read_assay(path, {.sheet = object});
        EXPECT_THAT(assay.features, ElementsAre("TP53", "MYC")) << object;
        EXPECT_TRUE(are_all_near(assay.values.values(), {1, 0, 5, 0, 0, 7}, 0)) << object;
    }
    EXPECT_ERROR(read_assay(sparse, {.sheet = "invalid"}), InputError, "invalid indices");
    const Measurements counts = read_measurements(dge_list);
    EXPECT_EQ(counts.metadata.scale, Scale::counts);
    EXPECT_THAT(counts.clinical.at(0).parse_numbers("os_days"), ElementsAre(10, 20, 30));
}

TEST(PlatformAnnotation, RefusesAnotherPlatformUnlessProbeIdsAreShared) {
    MatrixFiles files;
    const auto load_annotated = [&](const std::string& suffix, const std::string& header, const std::string& name) {
        const std::string table = format_text("ID\tGene symbol\n1{0}\tTP53\n2{0}\tMYC\n", suffix);
        const std::string annotation = files.directory.write_file(
            name, header.empty() ? table : header + "\n!platform_table_begin\n" + table + "!platform_table_end\n");
        return files
            .load_text(format_text(
                           "!Series_title\tt\n!Sample_geo_accession\tGSM1\n!Sample_platform_id\t\"GPL41\"\n"
                           "!series_matrix_table_begin\nID_REF\tGSM1\n1{0}\t1.5\n2{0}\t2.5\n!series_matrix_table_end\n",
                           suffix),
                       "series.txt", {.id_map = annotation})
            .features;
    };
    EXPECT_THAT(load_annotated("", "^PLATFORM = GPL41", "GPL9.soft"), ElementsAre("TP53", "MYC"));
    EXPECT_THAT(load_annotated("", "", "symbols.tsv"), ElementsAre("TP53", "MYC"));
    EXPECT_THAT(load_annotated("_at", "^PLATFORM = GPL4", "a.soft"), ElementsAre("TP53", "MYC"));
    EXPECT_ERROR(load_annotated("", "^PLATFORM = GPL4", "a.soft"), InputError, "platform GPL41");
    EXPECT_ERROR(load_annotated("", "^Annotation\n!Annotation_platform = GPL411", "a.annot"), InputError,
                 "annotates GPL411");
    EXPECT_ERROR(load_annotated("", "", "GPL17-2050.txt"), InputError, "annotates GPL17");
}

constexpr std::string_view maf_status_header =
    "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\tFILTER\tMutation_Status\tValidation_Status\n";

/// Each of `rows` has the last four columns of `maf_status_header`.
std::string format_maf_rows(const Names& rows) {
    std::string text(maf_status_header);
    for (const std::string& row : rows) text += "TP53\tMissense_Mutation\t" + row + '\n';
    return text;
}

TEST(MafRows, CountsOnlyPassedSomaticCalls) {
    const TemporaryDirectory directory;
    const Names counted{"A\tPASS\tSomatic\t", "A\t.\t\tUntested", "A\t\tUnknown\t", "A\twga\tSomatic\t",
                        "A\toxog\tSomatic\tValid"};
    const Names rejected{"B\twga,oxog\tSomatic\t",   "B\tweak_evidence\t\t", "B\tPASS\tLOH\t",
                         "B\tPASS\tGERMLINE\tValid", "B\t\tUNCALLED\t",      "B\tPASS\tSomatic\tInvalid"};
    const MutationCalls calls = read_mutation_calls(
        {directory.write_file("a.maf", format_maf_rows(counted) + "#version 2.4\n" + format_maf_rows(rejected))});
    EXPECT_THAT(calls.samples, ElementsAre("A", "B"));
    EXPECT_EQ(calls.calls.size(), counted.size());
    EXPECT_EQ(calls.rejected_count, rejected.size());
    EXPECT_EQ(calls.row_count, counted.size() + rejected.size());
    EXPECT_ERROR(read_mutation_calls({directory.write_file("b.maf", format_maf_rows(rejected))}), InputError, "FILTER");
}

TEST(MafRows, RefusesSecondHeaderWithOtherColumnOrder) {
    const TemporaryDirectory directory;
    const std::string text =
        format_maf_rows({"A\t\t\t", "Tumor_Sample_Barcode\tMutation_Status\tFILTER\tValidation_Status"});
    EXPECT_ERROR(read_mutation_calls({directory.write_file("a.maf", text)}), InputError, "second header");
}

TEST(MafRows, NamesPlaceholderSamplesAfterFilesOrRefuses) {
    const TemporaryDirectory directory;
    directory.write_file("calls/P1.vep.maf", format_maf_rows({"TUMOR\t\t\t"}));
    directory.write_file("calls/P2.maf", format_maf_rows({"__UNKNOWN__\t\t\t"}));
    directory.write_file("calls/data_mutations_uncalled.txt", format_maf_rows({"P3\t\t\t"}));
    EXPECT_THAT(read_mutation_calls({directory.get_path("calls")}).samples, ElementsAre("P1.vep", "P2"));
    directory.write_file("calls/rerun/P2.maf", format_maf_rows({"TUMOR\t\t\t"}));
    EXPECT_ERROR(read_mutation_calls({directory.get_path("calls")}), InputError, "placeholder 'TUMOR'");
    for (const std::string& text : {format_maf_rows({"TUMOR\t\t\t", "A\t\t\t"}),
                                    format_maf_rows({"TUMOR\t\t\t"}) + format_maf_rows({"TUMOR\t\t\t"})})
        EXPECT_ERROR(read_mutation_calls({directory.write_file("all.maf", text)}), InputError, "placeholder");
}
}  // namespace
}  // namespace progsig::testing
