#include "io/formats/formats.hpp"

#include <filesystem>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "io/clinical_reader.hpp"
#include "io/formats/affymetrix_files.hpp"
#include "io/limits.hpp"
#include "io/number_row.hpp"
#include "io/sequences.hpp"
#include "stats/summary.hpp"
#include "support/downloads.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;

FileSet make_single_file_set(const std::string& text) {
    return {"file", {{"", text}}};
}

TEST(NumberRow, MatchesStrtodRounding) {
    Random random(1, "number rows");
    for (int round = 0; round < 200; ++round) {
        std::string row;
        Vector expected;
        for (int k = 0; k < 50; ++k) {
            std::string number = random.draw_index(4) == 0 ? "-" : "";
            const size_t digit_count = 1 + random.draw_index(11);
            const size_t mark_offset = random.draw_index(digit_count + 3);
            for (size_t d = 0; d < digit_count; ++d)
                (number += d == mark_offset ? "." : "") += char('0' + random.draw_index(10));
            if (random.draw_index(20) == 0) number += "e-3";
            expected.push_back(std::strtod(number.c_str(), nullptr));
            row += (k == 0 ? "" : "\t") + number;
        }
        Vector values(expected.size());
        ASSERT_TRUE(parse_number_row(row, '\t', '.', values)) << row;
        ASSERT_EQ(values, expected) << row;
    }
    Vector values(13);
    for (const std::string invalid_field :
         {"", "-", ".", "1.2.3", "1-2", "--1", "1x", "1:", "/1", "1,5", "inf", "1\t1"})
        EXPECT_FALSE(parse_number_row(invalid_field + "\t1\t2\t3\t4\t5\t6\t7\t8\t9\t10\t11\t12", '\t', '.', values))
            << invalid_field;
}

TEST(Geo, AssignsCharacteristicsByKey) {
    const std::string text = read_file_text(get_seed_path("tables/series_matrix.txt"));
    const Measurements series = read_measurements(make_single_file_set(text));
    EXPECT_THAT(series.assay.samples, ElementsAre("GSM1", "GSM2", "GSM3"));
    EXPECT_TRUE(are_all_near(series.assay.values.column(2), {7.5, missing, 9.5}, 0));
    EXPECT_THAT(series.clinical.at(0).get_cells("age"), ElementsAre("50", "", "70"));
    EXPECT_THAT(series.clinical[0].get_cells("os months"), ElementsAre("12", "24", "36"));
    EXPECT_THAT(series.clinical[0].get_cells("status"), ElementsAre("dead", "alive", "dead"));
    EXPECT_ERROR(read_measurements(make_single_file_set(text.substr(0, text.find("\"4_at")))), InputError, "truncated");
}

TEST(Gsea, ReadsGctAndAllClsLabelEncodings) {
    const std::string text = read_file_text(get_seed_path("tables/matrix.gct"));
    const Measurements gct = read_measurements(make_single_file_set(text));
    EXPECT_THAT(gct.assay.features, ElementsAre("TP53", "MYC"));
    EXPECT_TRUE(are_all_near(gct.assay.values.values(), {1.5, 2.5, 3.5, 4.5, 5.5, 6.5}, 0));
    EXPECT_THAT(gct.clinical.at(0).get_cells("group"), ElementsAre("x", "y", "x"));
    EXPECT_ERROR(read_measurements(make_single_file_set(text.substr(0, text.find("MYC")))), InputError,
                 "it declares 3 rows");
    const auto parse_classes = [](const std::string& labels) {
        return read_clinical_tables(make_single_file_set("3 2 1\n# a b\n" + labels)).at(0).get_cells("class");
    };
    EXPECT_THAT(parse_classes("b a b"), ElementsAre("b", "a", "b"));
    EXPECT_THAT(parse_classes("1 0 1"), ElementsAre("b", "a", "b"));
    EXPECT_THAT(parse_classes("x y x"), ElementsAre("a", "b", "a"));
    EXPECT_ERROR(parse_classes("a b"), InputError, "does not match");
    EXPECT_THAT(parse_cls_table("#numeric\n#dose\n1 2.5\n", "file").parse_numbers("dose"), ElementsAre(1, 2.5));
}

TEST(Gdc, SumsIsoformsByMatureMirna) {
    const TemporaryDirectory temporary_directory;
    const std::string directory = write_seed_directory(temporary_directory, "gdc-isoforms");
    const Assay assay = read_assay(directory);
    EXPECT_THAT(assay.features, ElementsAre("MIMAT0000062", "MIMAT0000076"));
    EXPECT_TRUE(are_all_near(assay.values.values(), {2.5, 0, 0, 3}, 0));
    const Assay counts =
        read_assay(write_seed_archive(temporary_directory, "gdc-isoforms", "cart.zip"), {.measure = "counts"});
    EXPECT_TRUE(are_all_near(counts.values.values(), {5, 0, 0, 6}, 0));
    EXPECT_EQ(counts.scale, Scale::counts);
    std::filesystem::remove(directory + "/sample_sheet.tsv");
    EXPECT_ERROR(read_assay(directory), InputError, "`sample_sheet`");
    const std::string other = temporary_directory.write_file("other.tsv", "File Name\tSample ID\nx\tA\n");
    EXPECT_ERROR(read_assay(directory, {.sample_sheet = other}), InputError, "another cart");
}

TEST(Gdc, RejectsTruncatedStarFile) {
    const TemporaryDirectory temporary_directory;
    const std::string directory = write_seed_directory(temporary_directory, "gdc-star");
    const std::string name = "gdc-star/2/b.star_gene_counts.tsv";
    const std::string text = read_file_text(temporary_directory.get_path(name));
    temporary_directory.write_file(name, text.substr(0, text.rfind("ENSG")));
    EXPECT_ERROR(read_assay(directory), InputError, "b.star_gene_counts.tsv: its 2 rows do not match the 3");
}

TEST(Workbook, ReadsSheetsByNameWithDatesAndRichText) {
    const TemporaryDirectory temporary_directory;
    const std::string path = write_seed_archive(temporary_directory, "workbook", "book.xlsx");
    const Assay assay = read_assay(path);
    EXPECT_THAT(assay.samples, ElementsAre("A", "B & C"));
    EXPECT_THAT(assay.features, ElementsAre("TP53", "2024-09-09"));
    EXPECT_TRUE(are_all_near(assay.values.values(), {1.5, 2.5, 3.5, 4.5}, 0));
    EXPECT_THAT(read_text_table(path).get_column("A").line_numbers, ElementsAre(4, 5));
    EXPECT_THAT(read_text_table(path, {"patients"}).get_cells("dead"), ElementsAre("TRUE", "FALSE"));
    EXPECT_ERROR(read_text_table(path, {"Patient"}), InputError, "Did you mean 'Patients'?");
}

TEST(RTables, ReadsSameMatrixFromEveryContainer) {
    const std::string plain = get_seed_path("r-data/plain.rda");
    for (const auto& [path, object] :
         std::vector<std::pair<std::string, std::string>>{{plain, "genes"},
                                                          {plain, "frame"},
                                                          {plain, "cohorts$train"},
                                                          {get_seed_path("r-data/expression-set.rds"), ""},
                                                          {get_seed_path("r-data/summarized-experiment.rds"), ""}}) {
        SCOPED_TRACE(path + object);
        const Measurements measurements = read_measurements(path, {.sheet = object});
        EXPECT_THAT(measurements.assay.samples, ElementsAre("A", "B", "C"));
        EXPECT_THAT(measurements.assay.features, ElementsAre("TP53", "MYC"));
        EXPECT_TRUE(are_all_near(measurements.assay.values.values(), {1.5, 3.5, 5.5, 2.5, 4.5, missing}, 0));
        if (!object.empty()) continue;
        EXPECT_THAT(measurements.clinical.at(0).get_cells("stage"), ElementsAre("II", "I", "II"));
    }
    const Measurements test = read_measurements(plain, {.sheet = "test"});
    EXPECT_THAT(test.assay.samples, ElementsAre("C", "A"));
    EXPECT_THAT(test.clinical.at(0).parse_numbers("OS.time"), ElementsAre(30, 10));
    EXPECT_ERROR(read_assay(plain), InputError, "genes, frame, cohorts$train, cohorts$test");
}

TEST(Qpcr, AveragesReplicatesAndCapsUndeterminedWells) {
    const Assay plate = read_assay(get_seed_path("tables/plate.txt"));
    EXPECT_THAT(plate.samples, ElementsAre("A", "B"));
    EXPECT_THAT(plate.features, ElementsAre("MYC"));
    EXPECT_TRUE(are_all_near(plate.values.values(), {20.25 - 25, 22 - 40}, 0));
    const AssayOptions options{.reference_genes = {"gapdh", "ACTB"}, .max_ct = 35};
    for (const char* text : {"sample;GAPDH;ACTB;MYC\nA;20;18;25\nA;21;19;25,5\nB;20;20;No Ct\nC;Undetermined;20;30\n",
                             "gene\tA\tA\tB\tC\nGAPDH\t20\t21\t20\t0\nACTB\t18\t19\t20\t20\nMYC\t25\t25.5\t37\t30\n"})
        EXPECT_TRUE(are_all_near(read_measurements(make_single_file_set(text), options).assay.values.values(),
                                 {19.5 - 25.25, 20 - 35, missing}, 0));
    EXPECT_ERROR(read_measurements(make_single_file_set("Sample,Target,Cq\nA,MYC,20\n")), InputError,
                 "Set `reference_genes`");
}

TEST(Affymetrix, ParsesSameChipFromEveryFormat) {
    for (const std::string name : {"text.cel", "version-4.cel", "console.cel"}) {
        const std::string bytes = read_file_text(get_seed_path("affymetrix/" + name));
        EXPECT_THAT(parse_cel(bytes, name).intensities, ElementsAre(10.5, 20.5, 30.5, 40.5));
        EXPECT_EQ(parse_cel(bytes, name).chip, "Tiny");
        EXPECT_ERROR(parse_cel(bytes.substr(0, bytes.size() - 7), name), InputError, "truncated");
    }
    for (const std::string name : {"text.cdf", "binary.cdf"}) {
        const ChipLayout layout = parse_cdf(read_file_text(get_seed_path("affymetrix/" + name)), name);
        EXPECT_THAT(layout.probe_sets, ElementsAre("1_at"));
        EXPECT_THAT(layout.cell_indices, ElementsAre(ElementsAre(2)));
    }
    EXPECT_ERROR(read_assay(get_seed_path("affymetrix/text.cel")), InputError, "'Tiny'. Specify its CDF file as `cdf`");
}

TEST(Sequences, NamesTranscriptsByGeneAndProbesBySet) {
    const std::string text = read_file_text(get_seed_path("genes/sequences.fa"));
    const std::vector<Sequence> transcripts = parse_transcripts(text, "file");
    EXPECT_THAT(get_names(transcripts), ElementsAre("AB", "CD", "EF", "probe:Tiny:1_at:0:1;"));
    EXPECT_EQ(transcripts[0].bases, "ACGTACGTACGGTTAACCGT");
    EXPECT_EQ(transcripts[0].type + " " + transcripts[1].type, "lncRNA protein_coding");
    EXPECT_EQ(parse_probes(text, "file").back().name, "1_at");
    EXPECT_THAT(get_names(parse_probes(read_file_text(get_seed_path("tables/platform.soft")), "file")),
                ElementsAre("1_at"));
}

TEST(Limits, RejectsOversizedInputBeforeReading) {
    const TemporaryDirectory temporary_directory;
    const std::string huge = temporary_directory.write_file("huge.tsv", "");
    std::filesystem::resize_file(huge, max_file_bytes + 1);  // sparse
    EXPECT_ERROR(read_assay(huge), InputError, "exceeds the limit of 16 GB");
    EXPECT_ERROR(read_measurements(make_single_file_set("#1.2\n2000000\t3\na\tb\nc\td\n")), InputError,
                 "exceed the limits");
    EXPECT_ERROR(read_measurements(make_single_file_set("a" + std::string(3'000'000, ','))), InputError,
                 "field count exceeds the limit");
    EXPECT_ERROR(require_matrix_fits(max_sample_count, max_feature_count, "file"), InputError, "MB of memory");
}

// GEOquery 2.66.0 (getGEO) and readxl 1.4.2 (read_excel); the GDC and qPCR values are copied from the files.
TEST(RealFormats, MatchesReferenceReaders) {
    NEEDS_REAL_DATA();
    const auto get_format_path = [](const std::string& name) { return get_data_path("formats/" + name); };
    const Measurements series = read_measurements(get_format_path("geo/GSE14520-GPL571_series_matrix.txt.gz"));
    EXPECT_NEAR(compute_mean(series.assay.values.values()), 7.18502763964, 1e-10);
    EXPECT_EQ(std::ranges::count(series.clinical.at(0).get_cells("Tissue"), "Liver Tumor Tissue"), 22);
    EXPECT_ERROR(read_assay(get_format_path("geo/GSE104836_series_matrix.txt")), InputError, "supplementary file");
    EXPECT_EQ(read_clinical(get_format_path("geo/GSE104836_series_matrix.txt")).get_cells("Stage").at(0), "T4N2M0");
    const TextTable sheet = read_clinical(get_format_path("xlsx/coadread_tcga_pan_can_atlas_2018_clinical_data.xlsx"));
    EXPECT_NEAR(compute_mean(remove_missing_values(sheet.parse_numbers("Overall Survival (Months)"))), 27.0988068118,
                1e-9);
    EXPECT_EQ(read_assay(get_format_path("gdc/star")).values(0, 0), 95.4542);
    EXPECT_EQ(read_assay(get_format_path("gdc/mirna-mirnas"), {.measure = "counts"}).values(0, 0), 30690);
    EXPECT_EQ(read_clinical(get_format_path("gdc/clinical-2024/clinical.tsv")).get_cells("figo_stage").at(0),
              "Stage IA");
    EXPECT_EQ(read_clinical(get_format_path("cbioportal/ov_tcga_pan_can_atlas")).get_cells("OS_STATUS").size(), 585);
    EXPECT_EQ(read_assay(get_format_path("gsea/Leukemia_hgu95av2.gct")).values(0, 0), -161.8);
    EXPECT_EQ(read_clinical(get_format_path("gsea/Leukemia.cls")).get_cells("class").back(), "AML");
    EXPECT_NEAR(read_assay(get_format_path("qpcr/Experiment2.txt")).values(1, 0),
                (19.941282 + 19.855236 + 19.84477) / 3 - 40, 1e-9);
    EXPECT_NEAR(read_assay(get_format_path("qpcr/ct1.csv"), {.reference_genes = {"GAPDH"}}).values(0, 0), 23.7 - 30.72,
                1e-9);
}

// affy 1.76.0: rma(ReadAffy()), with the layout from makecdfenv 1.74.0.
TEST(RealFormats, RmaMatchesAffy) {
    NEEDS_REAL_DATA();
    for (const std::string directory : {"binary", "text"}) {
        const Assay assay = read_assay(get_data_path("formats/affymetrix/" + directory));
        EXPECT_THAT(assay.samples, ElementsAre("Test3-1-121502", "Test3-2-121502"));
        EXPECT_NEAR(compute_mean(assay.values.values()), 5.52408927, 1e-7);
        const size_t probe_set_index = NameIndex(assay.features).find("AFFX-BioB-5_at");
        EXPECT_TRUE(are_all_near(assay.values.column(probe_set_index), {7.19165103, 7.58570336}, 1e-7));
    }
}
}  // namespace
}  // namespace progsig::testing
