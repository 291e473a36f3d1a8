#include <algorithm>
#include <filesystem>

#include "core/format.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/text_table.hpp"
#include "support/program.hpp"
#include "support/resources.hpp"

namespace progsig::testing {
namespace {
using ::testing::HasSubstr;

class ImmuneCommand : public ::testing::Test {
protected:
    ImmuneCommand() {
        temp_directory.write_file(
            "expr.tsv",
            "gene\tP1\tP2\tP3\nCD8A\t6\t1\t2\nCD8B\t4\t2\t2\nCD19\t1\t5\t2\nMS4A1\t2\t7\t2\nACTB\t9\t9.5\t2\n");
        temp_directory.write_file("cells.gmt", "T\t-\tCD8A\tCD8B\nB\t-\tCD19\tMS4A1\n");
    }
    [[nodiscard]] ProgramResult run_command(const Names& arguments) const {
        return run_program(temp_directory, arguments);
    }

    TemporaryDirectory temp_directory;
};

TEST_F(ImmuneCommand, PrintsSamplesInRowsAndReportsConstantSample) {
    const ProgramResult result = run_command({"immune", "expr.tsv", "--method", "mcpcounter", "--sets", "cells.gmt"});
    EXPECT_EQ(result.exit_code, 0);
    EXPECT_EQ(result.output, "sample\tT\tB\nP1\t5\t1.5\nP2\t1.5\t6\n");
    EXPECT_THAT(result.error_output, HasSubstr("same value: P3"));
}

TEST_F(ImmuneCommand, MatchesMarkersByEntrezId) {
    temp_directory.write_file("ids.gmt", "T\t-\t925\t926\n");
    EXPECT_EQ(run_command({"immune", "expr.tsv", "--method", "mcpcounter", "--sets", "ids.gmt"}).output,
              "sample\tT\nP1\t5\nP2\t1.5\n");
}

TEST_F(ImmuneCommand, RunsAvailableMethodsAndReportsSkippedOnes) {
    const ProgramResult result = run_command({"immune", "expr.tsv", "--method", "all", "--sets", "cells.gmt"});
    EXPECT_EQ(result.exit_code, 0);
    EXPECT_THAT(result.output, ::testing::StartsWith("sample\tssgsea:T\tssgsea:B\n"));
    EXPECT_THAT(result.error_output, HasSubstr("xcell did not run"));
}

TEST_F(ImmuneCommand, RejectsInvalidInputWithSpecificErrors) {
    temp_directory.write_file("other.gmt", "T\t-\tCD8A\tCD3D\tCD3E\n");
    for (const auto& [arguments, expected_message] : std::vector<std::pair<Names, std::string>>{
             {{"immune", "expr.tsv", "--method", "xcel"}, "Did you mean 'xcell'"},
             {{"immune", "expr.tsv", "--method", "xcell"}, "progsig resources get xcell"},
             {{"immune", "expr.tsv", "--method", "ssgsea", "--sets", "other.gmt"}, "only 1 of the 3"},
             {{"immune", "expr.tsv", "--method", "xcell", "--sets", "cells.gmt"}, "not for xcell"},
             {{"tide", "expr.tsv"}, "progsig resources get tide_model"},
             {{"tide", "expr.tsv", "--tide-model", "expr.tsv"}, "needs the columns Dysfunction"},
             {{"cms", "expr.tsv", "--method", "forest"}, "no subtype classifier"}}) {
        const ProgramResult result = run_command(arguments);
        EXPECT_EQ(result.exit_code, 2) << expected_message;
        EXPECT_THAT(result.error_output, HasSubstr(expected_message));
        EXPECT_EQ(result.output, "");
    }
}

TEST_F(ImmuneCommand, ReadsGdscDoseResponseTable) {
    std::string cell_lines = "gene";
    std::string curves = "COSMIC_ID,CELL_LINE_NAME,DRUG_ID,DRUG_NAME,LN_IC50\n";
    Names rows{"CD8A", "CD8B", "CD19", "MS4A1", "ACTB"};
    std::string tumours = "gene\tA\tB\tC\tD\n";
    for (size_t g = 0; g < rows.size(); ++g)
        tumours += rows[g] + (g == 0 ? "\t1\t3\t5\t9\n" : "\t4\t5\t5." + std::to_string(g) + "\t4\n");
    for (size_t i = 1; i <= 30; ++i) {
        cell_lines += "\tDATA." + std::to_string(i);
        for (size_t g = 0; g < rows.size(); ++g)
            rows[g] += "\t" + std::to_string(g == 0 ? 2 + i / 4.0 : 5 + std::sin(i * i * g));
        curves += std::to_string(i) + ",line,7,Cisplatin," + std::to_string(i / 10.0) + "\n";
    }
    for (const std::string& row : rows) cell_lines += "\n" + row;
    const ProgramResult result = run_command({"drugs", temp_directory.write_file("tumours.tsv", tumours),
                                              "--cell-lines", temp_directory.write_file("lines.tsv", cell_lines + "\n"),
                                              "--drug-responses", temp_directory.write_file("curves.csv", curves)});
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    const Vector imputed = parse_text_table(result.output, "output").parse_numbers("Cisplatin_7");
    EXPECT_TRUE(std::ranges::is_sorted(imputed));
    EXPECT_GT(imputed.back() - imputed.front(), 1);
    EXPECT_THAT(result.error_output, ::testing::HasSubstr("Values are ln IC50: lower is more sensitive"));

    const ProgramResult wrong_scale = run_command({"drugs", "tumours.tsv", "--cell-lines", "lines.tsv",
                                                   "--drug-responses", "curves.csv", "--drug-measure", "auc"});
    EXPECT_EQ(wrong_scale.exit_code, 2);
    EXPECT_THAT(wrong_scale.error_output, ::testing::HasSubstr("AUC"));
}

// Two children of one root: (0.8 + 0.6) / (1.8 + 1.6).
TEST_F(ImmuneCommand, RanksHubsWithUserSuppliedOntology) {
    temp_directory.write_file(
        "edges.tsv",
        "go_id\tOntology\trelationship\tparent\nroot\tBP\tis_a\tall\nT\tBP\tis_a\troot\nB\tBP\tpart_of\troot\n");
    const ProgramResult result = run_command({"hubs", temp_directory.write_file("genes.txt", "CD8A\nCD19\n"),
                                              "--go-graph", "edges.tsv", "--go-annotations", "cells.gmt"});
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    EXPECT_TRUE(are_all_near(parse_text_table(result.output, "output").parse_numbers("similarity"),
                             Vector(2, 1.4 / 3.4), 1e-9));
}

TEST_F(ImmuneCommand, RanksPartiallyAnnotatedGeneLast) {
    temp_directory.write_file(
        "edges.tsv", "go_id\tOntology\trelationship\tparent\nT\tBP\tis_a\tall\nB\tBP\tis_a\tT\nC\tCC\tis_a\tall\n");
    temp_directory.write_file("terms.gmt", "T\t-\tCD8A\nB\t-\tCD19\nC\t-\tACTB\tCD8A\tCD19\n");
    const ProgramResult result = run_command({"hubs", temp_directory.write_file("genes.txt", "ACTB\nCD8A\nCD19\n"),
                                              "--go-graph", "edges.tsv", "--go-annotations", "terms.gmt"});
    const TextTable hubs = parse_text_table(result.output, "output");
    EXPECT_EQ(hubs.get_cells("gene").back(), "ACTB");
    EXPECT_EQ(hubs.parse_numbers("similarity").back(), 1);
}

// pROC 1.18.0: roc(), ci() and roc.test(), with the most expressed row of each gene.
TEST_F(ImmuneCommand, ChemotherapyResponseAucMatchesProc) {
    NEEDS_REAL_DATA();
    const auto compute_response_aucs = [&](const std::string& cohort, const std::string& matrix,
                                           const Names& extra_arguments) {
        const std::string directory = get_data_path("omics/" + cohort + "/");
        Names arguments{"describe",
                        "--expression",
                        directory + matrix,
                        "--clinical",
                        directory + "clinical.tsv",
                        "--traits",
                        "response",
                        "-o",
                        cohort};
        append(arguments, extra_arguments);
        const ProgramResult result = run_command(arguments);
        EXPECT_EQ(result.exit_code, 0) << result.error_output;
        return read_text_table(temp_directory.get_path(cohort + "/tables/response_auc.tsv"));
    };
    const TextTable breast = compute_response_aucs("chemo-gse6434", "expression_log2.tsv.gz", {"--score", "MKI67"});
    EXPECT_EQ(breast.get_cells("predictor"), (Names{"score", "CD8A"}));
    EXPECT_TRUE(are_all_near(breast.parse_numbers("auc"), {0.5571428571, 0.3285714286}, 1e-9));
    EXPECT_TRUE(are_all_near(breast.parse_numbers("difference_p"), {missing, 0.1388123730}, 1e-9));
    const TextTable colon = compute_response_aucs("chemo-crc-mirna", "mirna_zscore.tsv.gz",
                                                  {"--score", "mir1", "--responders", "TherBenefit"});
    EXPECT_EQ(colon.parse_numbers("responders"), Vector{70});
    EXPECT_TRUE(are_all_near(colon.parse_numbers("lower"), {0.3864796176}, 1e-9));
}

TEST_F(ImmuneCommand, ConvertsCountsToTpmBeforeDeconvolution) {
    NEEDS_REAL_DATA();
    const std::string counts = get_data_path("omics/crc-tumour-normal/tcga_coad_counts.tsv.gz");
    const auto estimate_fractions = [&](const std::string& file) {
        const ProgramResult result = run_command({"immune", file, "--method", "quantiseq"});
        EXPECT_EQ(result.exit_code, 0) << result.error_output;
        return parse_text_table(result.output, "output").parse_numbers("Other");
    };
    link_mirrored_resources(temp_directory);
    ASSERT_EQ(run_command({"prepare", counts, "--normalise", "tpm", "-o", "tpm.tsv"}).exit_code, 0);
    EXPECT_TRUE(are_all_near(estimate_fractions(counts), estimate_fractions("tpm.tsv"), 1e-6));
}

/// Read counts of 40 patients in 12 genes of very different lengths, with a signature matrix of those genes.
class ReadCountCohort : public ImmuneCommand {
protected:
    ReadCountCohort() {
        Random random(1, "reads");
        std::string counts = "gene";
        std::string clinical = "id\tyears\tdead\n";
        std::string signature = "gene\tT\tB\n";
        for (size_t i = 0; i < 40; ++i) {
            counts += format_text("\tP{:02}", i);
            clinical += format_text("P{:02}\t{}\t{}\n", i, 0.2 + 5 * random.draw_uniform(), i % 4 == 0 ? 0 : 1);
        }
        for (const std::string& gene :
             split_string("CD8A CD8B CD3D CD3E GZMB TTN CD19 MS4A1 CD79A PAX5 BANK1 MUC16", ' ')) {
            const double t_cell_level = 1000 * random.draw_uniform();
            signature += format_text("{}\t{}\t{}\n", gene, t_cell_level, 1000 - t_cell_level);
            counts += "\n" + gene;
            for (size_t i = 0; i < 40; ++i)
                counts += format_text(
                    "\t{:.0f}", (t_cell_level * i + (1000 - t_cell_level) * (40 - i)) * (1 + random.draw_uniform()));
        }
        temp_directory.write_file("counts.tsv", counts + "\n");
        temp_directory.write_file("clinical.tsv", clinical);
        temp_directory.write_file("matrix.tsv", signature);
    }
    void run_into_directory(const char* command, const Names& extra_arguments) const {
        Names arguments{command};
        append(arguments, extra_arguments);
        append(arguments, Names{"-o", command});
        const ProgramResult result = run_command(arguments);
        ASSERT_EQ(result.exit_code, 0) << result.error_output;
    }
    void describe_counts() const {
        run_into_directory(
            "describe",
            split_string("--expression counts.tsv --score CD8A --methods nusvr,mcpcounter --markers cells.gmt "
                         "--signature matrix.tsv --max-p 1 --permutations 0 --skip gsea,tide",
                         ' '));
    }
    [[nodiscard]] TextTable read_output_table(const std::string& command, const std::string& table) const {
        return read_text_table(temp_directory.get_path(format_text("{}/tables/{}.tsv", command, table)));
    }

    const Names deconvolution_arguments =
        split_string("immune counts.tsv --method nusvr --signature matrix.tsv --permutations 0", ' ');
};

TEST_F(ReadCountCohort, CellFractionsAreEqualAcrossCommands) {
    NEEDS_REAL_DATA();
    link_mirrored_resources(temp_directory);
    const Vector expected = parse_text_table(run_command(deconvolution_arguments).output, "output").parse_numbers("T");
    Names linear_scale_arguments = deconvolution_arguments;
    append(linear_scale_arguments, Names{"--scale", "linear"});
    EXPECT_FALSE(are_all_near(parse_text_table(run_command(linear_scale_arguments).output, "output").parse_numbers("T"),
                              expected, 0.01));

    describe_counts();
    EXPECT_TRUE(are_all_near(read_output_table("describe", "cells_nusvr").parse_numbers("T"), expected, 1e-5));

    temp_directory.write_file(
        "study.toml",
        "[[cohort]]\nname = 'A'\nrole = 'train'\nexpression = 'counts.tsv'\nclinical = 'clinical.tsv'\n"
        "time = 'years'\nevent = 'dead'\n[screen]\np = 1\n[model]\ngrid = ['ridge']\n"
        "[describe]\nmethods = 'nusvr'\nsignature = 'matrix.tsv'\nmax_p = 1\npermutations = 0\n"
        "skip = ['tide', 'gsea', 'enrichment', 'hubs', 'factors']\n");
    run_into_directory("run", {"study.toml"});
    EXPECT_TRUE(are_all_near(read_output_table("run", "cells_nusvr").parse_numbers("T"), expected, 1e-5));
}

TEST_F(ReadCountCohort, ReportsMissingGeneLengths) {
    const ProgramResult rejected = run_command(deconvolution_arguments);
    EXPECT_EQ(rejected.exit_code, 2);
    EXPECT_THAT(rejected.error_output, HasSubstr("progsig resources get gene_lengths"));
    describe_counts();
    EXPECT_THAT(read_file_text(temp_directory.get_path("describe/report.html")), HasSubstr("it needs TPM"));
    EXPECT_FALSE(std::filesystem::exists(temp_directory.get_path("describe/tables/cells_nusvr.tsv")));
    EXPECT_EQ(read_output_table("describe", "cells_mcpcounter").row_count(), 40);
}

TEST_F(ImmuneCommand, SsgseaMatchesGsvaWithDefaultSettings) {
    NEEDS_REAL_DATA();
    link_mirrored_resources(temp_directory);
    const ProgramResult result =
        run_command({"immune", get_data_path("resources/expected/input/ov12_log2tpm.tsv"), "--method", "ssgsea"});
    const TextTable expected = read_text_table(get_data_path("resources/expected/ssgsea/ov12_immune28.tsv"));
    EXPECT_TRUE(are_all_near(parse_text_table(result.output, "output").parse_numbers("MDSC"),
                             expected.parse_numbers("MDSC"), 1e-6));
}
}  // namespace
}  // namespace progsig::testing
