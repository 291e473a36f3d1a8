#include "core/format.hpp"
#include "io/assay_reader.hpp"
#include "io/text_table.hpp"
#include "stats/summary.hpp"
#include "support/program.hpp"
#include "support/simulated.hpp"

namespace progsig {
namespace {
using testing::are_all_near;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::ProgramResult;
using testing::run_program;
using testing::TemporaryDirectory;

TextTable run_and_parse_table(const TemporaryDirectory& temp_directory, const Names& arguments) {
    const ProgramResult result = run_program(temp_directory, arguments);
    EXPECT_EQ(result.exit_code, 0) << result.error_output;
    return parse_text_table(result.output, "output");
}

void expect_input_error_message(const TemporaryDirectory& temp_directory, const Names& arguments,
                                const std::string& expected_message) {
    const ProgramResult result = run_program(temp_directory, arguments);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.error_output, HasSubstr(expected_message));
}

/// Writes 200 genes in the tumours and normals of six patients. g0 is 4 higher in tumours; the last three patients form
/// a batch in which every gene is 2 higher.
void write_paired_study(const TemporaryDirectory& temp_directory, const std::string& name, std::uint64_t seed) {
    const Matrix noise = testing::simulate_normal_matrix(12, 200, seed);
    std::string matrix = "gene";
    std::string samples = "sample\tsubject\ttissue\tplate\n";
    for (size_t i = 0; i < 12; ++i) {
        matrix += format_text("\ts{}", i);
        samples +=
            format_text("s{}\tp{}\t{}\t{}\n", i, i / 2, i % 2 == 0 ? "carcinoma" : "normal", i < 6 ? "one" : "two");
    }
    for (size_t g = 0; g < 200; ++g) {
        matrix += format_text("\ng{}", g);
        for (size_t i = 0; i < 12; ++i)
            matrix += format_text("\t{:.4f}", 8 + noise(i, g) / 3 + (g == 0 && i % 2 == 0 ? 4 : 0) + (i < 6 ? 0 : 2));
    }
    temp_directory.write_file(name, matrix + "\n");
    temp_directory.write_file("samples.tsv", samples);
}

TEST(PrepareCommand, ConvertsFpkmToTpm) {
    const TemporaryDirectory temp_directory;
    temp_directory.write_file("fpkm.tsv", "gene\tA\tB\nTP53\t75.5\t1\nKRAS\t24.5\t3\n");
    EXPECT_EQ(run_program(temp_directory, {"prepare", "fpkm.tsv", "--normalise", "tpm", "--no-log2"}).output,
              "feature\tA\tB\nTP53\t755000\t250000\nKRAS\t245000\t750000\n");
    temp_directory.write_file("counts.tsv", "gene\tA\tB\nTP53\t75\t0\nKRAS\t24\t0\n");
    expect_input_error_message(temp_directory, {"prepare", "counts.tsv"}, "sample 'B' has no reads");
    expect_input_error_message(temp_directory, {"prepare", "counts.tsv", "--normalise", "tpm"},
                               "progsig resources get gene_lengths");
}

TEST(PrepareCommand, RemovesBatchEffectAndPreservesProtectedVariable) {
    const TemporaryDirectory temp_directory;
    write_paired_study(temp_directory, "e.tsv", 1);
    const ProgramResult result = run_program(
        temp_directory, {"prepare", "e.tsv", "--samples", "samples.tsv", "--batch", "plate", "--protect", "tissue"});
    const Matrix values = read_assay(temp_directory.write_file("output.tsv", result.output)).values;
    EXPECT_NEAR(compute_mean(values.select_rows({0, 1, 2, 3, 4, 5}).values()), 9, 0.05);
    EXPECT_NEAR(compute_mean(values.select_rows({0, 2, 4, 6, 8, 10}).column(0)), 13, 0.4);
    expect_input_error_message(temp_directory, {"prepare", "e.tsv", "--samples", "samples.tsv", "--batch", "plates"},
                               "'plate'");
}

TEST(DiffexpCommand, ComparesWithinPairsAndAggregatesOverDataSets) {
    const TemporaryDirectory temp_directory;
    Names aggregate_arguments{"aggregate", "--report", "all"};
    for (const std::uint64_t seed : {1, 2, 3}) {
        write_paired_study(temp_directory, "e.tsv", seed);
        aggregate_arguments.push_back(format_text("set{}.tsv", seed));
        ASSERT_EQ(
            run_program(temp_directory, {"diffexp", "e.tsv", "--samples", "samples.tsv", "--by", "tissue", "--block",
                                         "subject", "-o", aggregate_arguments.back(), "--report", "one"})
                .exit_code,
            0);
    }
    const TextTable blocked = read_text_table(temp_directory.get_path("set3.tsv"));
    EXPECT_EQ(blocked.get_cells("feature")[0], "g0");
    EXPECT_NEAR(blocked.parse_numbers("log2_fold_change")[0], 4, 0.5);
    EXPECT_THAT(testing::read_file_text(temp_directory.get_path("one/figures/volcano_diffexp.svg")), HasSubstr(">g0<"));
    const TextTable paired = run_and_parse_table(
        temp_directory,
        {"diffexp", "e.tsv", "--samples", "samples.tsv", "--patient", "subject", "--tissue", "tissue", "--paired"});
    EXPECT_TRUE(are_all_near(paired.parse_numbers("t"), blocked.parse_numbers("t"), 1e-7));

    const TextTable aggregated = run_and_parse_table(temp_directory, aggregate_arguments);
    EXPECT_EQ(aggregated.get_cells("feature")[0], "g0");
    EXPECT_NEAR(aggregated.parse_numbers("p")[0], 2 * 3 * std::pow(1.0 / 200, 3),
                1e-12);  // first of 200 in all three lists
    EXPECT_THAT(aggregated.get_cells("call"), ::testing::Contains("up").Times(1));
    expect_input_error_message(temp_directory, {"aggregate", "set1.tsv", "set1.tsv"}, "listed twice");
    expect_input_error_message(temp_directory, {"aggregate", "set1.tsv", "samples.tsv"},
                               "no column contains log2 fold changes");
    expect_input_error_message(temp_directory, {"diffexp", "e.tsv"}, "no normal samples");
}

TEST(DiffexpCommand, MatchesLimmaVoomOnPairedColonTumours) {
    NEEDS_REAL_DATA();
    const TemporaryDirectory temp_directory;
    const std::string stem = testing::get_data_path("omics/crc-tumour-normal/gse104836_");
    const TextTable result =
        run_and_parse_table(temp_directory, {"diffexp", stem + "counts.tsv.gz", "--samples", stem + "samples.tsv",
                                             "--by", "tissue", "--block", "pair", "--report", "out"});
    ASSERT_EQ(result.row_count(), 23082U);
    EXPECT_NEAR(compute_mean(result.parse_numbers("t")), 0.07233459, 1e-6);  // limma 3.54.1
    EXPECT_THAT(testing::read_file_text(temp_directory.get_path("out/figures/heat_map_diffexp.svg")),
                HasSubstr(">MMP7<"));
}

TEST(TmbCommand, CountsEachNonSynonymousSomaticCallOnce) {
    const TemporaryDirectory temp_directory;
    temp_directory.write_file(
        "m.maf",
        "#version 2.4\n#sequenced_samples: A B C\n"
        "Hugo_Symbol\tChromosome\tStart_Position\tVariant_Classification\tTumor_Sample_Barcode\tMutation_Status\n"
        "TP53\t17\t100\tMissense_Mutation\tA\tSomatic\nTP53\t17\t100\tMissense_Mutation\tA\tSomatic\n"
        "TP53\t17\t200\tNonsense_Mutation\tA\tSomatic\nKRAS\t12\t5\t3'UTR\tA\tSomatic\n"
        "KRAS\t12\t7\tmissense_variant\tB\tSomatic\nBRCA1\t17\t9\tFrame_Shift_Del\tB\tGermline\n"
        "APC\t5\t9\tOdd_Class\tB\tSomatic\n");
    temp_directory.write_file("patients.txt", "sample\nA\nB\nC\nD\n");
    const ProgramResult result = run_program(
        temp_directory,
        {"tmb", "m.maf", "--exome-mb", "0.2", "--genes", "TP53,BRCA1", "--samples", "patients.txt", "--report", "out"});
    EXPECT_EQ(result.output,
              "sample\tmutations\ttmb\ttmb_class\tTP53\tBRCA1\n"
              "A\t2\t10\thigh\t1\t0\nB\t1\t5\tlow\t0\t0\nC\t0\t0\tlow\t0\t0\nD\tNA\tNA\tNA\tNA\tNA\n");
    EXPECT_THAT(result.error_output, HasSubstr("unknown classes are not counted: 'Odd_Class'"));
    EXPECT_THAT(read_text_table(temp_directory.get_path("out/tables/oncoplot.tsv")).get_cells("effect"),
                ElementsAre("missense", "none", "none", "none", "several", "none"));
    EXPECT_THAT(
        run_and_parse_table(temp_directory, {"tmb", "m.maf", "--sequenced", "patients.txt"}).get_cells("mutations"),
        ElementsAre("2", "1", "0", "0"));
    expect_input_error_message(temp_directory, {"tmb", "m.maf", "--genes", "TP5333"}, "not a known gene");
    expect_input_error_message(temp_directory, {"tmb", "patients.txt"}, "not a MAF file");
}

TEST(TmbCommand, ReadsGdcDirectoriesAndMc3) {
    NEEDS_REAL_DATA();
    const TemporaryDirectory temp_directory;
    // The counts are those of the rows with one of the nine non-synonymous classes.
    EXPECT_THAT(
        run_and_parse_table(temp_directory, {"tmb", testing::get_data_path("formats/gdc/maf")}).get_cells("mutations"),
        ElementsAre("42", "78", "35"));
    const TextTable rectal = run_and_parse_table(
        temp_directory,
        {"tmb", testing::get_data_path("omics/tcga-crc-mirna/read_mutations_mc3.maf.gz"), "--genes", "APC"});
    EXPECT_EQ(rectal.row_count(), 150U);
    EXPECT_EQ(compute_sum(rectal.parse_numbers("mutations")), 45181);
    EXPECT_EQ(compute_sum(rectal.parse_numbers("APC")), 120);
}
}  // namespace
}  // namespace progsig
