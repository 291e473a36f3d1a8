// The commands regulators, coexpression, cluster, modules and gsea.
#include <filesystem>

#include "core/assay.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/output.hpp"
#include "io/text_table.hpp"
#include "support/program.hpp"
#include "support/simulated.hpp"

namespace progsig {
namespace {
/// 60 samples; the odd-indexed ones overexpress the first 40 of 300 genes and the first 40 of 80 regulators.
class DiscoveryCommand : public ::testing::Test {
protected:
    DiscoveryCommand() {
        const Assay genes = write_matrix("genes.tsv", "g", 300);
        write_matrix("regulators.tsv", "r", 80);
        temp_directory.write_file("scores.tsv",
                                  table_text(Table::from_assay(genes.select_features(make_index_range(12)))));
        temp_directory.write_file("sets.gmt",
                                  format_text("immune\t-\t{}\nother\t-\t{}\n",
                                              join_strings(select_elements(genes.features, make_index_range(40)), "\t"),
                                              join_strings({genes.features.end() - 30, genes.features.end()}, "\t")));
        Table samples({"sample", "state", "purity"});
        for (size_t i = 0; i < 60; ++i)
            samples.add_row({genes.samples[i], i % 2 == 1 ? "inflamed" : "desert", i == 7 ? missing : 0.5 + i / 200.0});
        temp_directory.write_file("samples.tsv", table_text(samples));
    }

    Assay write_matrix(const std::string& file, const std::string& prefix, size_t feature_count) const {
        Assay assay{.values = testing::simulate_normal_matrix(60, feature_count, feature_count)};
        for (size_t j = 0; j < feature_count; ++j) assay.features.push_back(prefix + std::to_string(j));
        for (size_t i = 0; i < 60; ++i) {
            assay.samples.push_back(format_text("s{}", i));
            for (size_t j = 0; j < feature_count; ++j) assay.values(i, j) += j < 40 && i % 2 == 1 ? 12 : 8;
        }
        temp_directory.write_file(file, format_assay(assay));
        return assay;
    }
    [[nodiscard]] testing::ProgramResult run_command(const std::string& command_line, int exit_code = 0) const {
        testing::ProgramResult result = testing::run_program(temp_directory, split_string(command_line, ' '));
        EXPECT_EQ(result.exit_code, exit_code) << result.error_output;
        return result;
    }
    [[nodiscard]] TextTable read_printed_table(const std::string& command_line) const {
        return parse_text_table(run_command(command_line).output, "output");
    }
    void expect_message(const std::string& command_line, int exit_code, const std::string& expected_substring) const {
        EXPECT_THAT(run_command(command_line, exit_code).error_output, ::testing::HasSubstr(expected_substring));
    }
    void expect_figures(const Names& names) const {
        for (const std::string& name : names)
            EXPECT_TRUE(std::filesystem::exists(temp_directory.get_path("out/figures/" + name + ".svg"))) << name;
    }

    testing::TemporaryDirectory temp_directory;
};

TEST_F(DiscoveryCommand, RegulatorsPrintsAllPairsIndependentlyOfThreadCount) {
    const std::string command_line =
        "regulators --regulators regulators.tsv --genes genes.tsv --sets sets.gmt --purity ";
    const testing::ProgramResult result = run_command(command_line + "samples.tsv --report out");
    EXPECT_THAT(result.output, ::testing::StartsWith("regulator\tpathway\tes\tp\tfdr\tscore\tpublished_call\tcall\t"));
    EXPECT_THAT(result.error_output, ::testing::HasSubstr("for want of a purity: 1 sample"));
    const Vector calls = parse_text_table(result.output, "output").parse_numbers("call");
    ASSERT_EQ(calls.size(), 160);
    for (size_t r = 0; r < 80; ++r) EXPECT_EQ(calls[2 * r], r < 40 ? 1 : 0) << r;
    EXPECT_EQ(run_command(command_line + "samples.tsv --threads 1").output, result.output);
    expect_figures({"regulator_pathways", "regulator_evidence", "regulator_links"});
}

TEST_F(DiscoveryCommand, RegulatorsReportsMissingInputs) {
    const std::string command_line = "regulators --regulators regulators.tsv --genes genes.tsv ";
    expect_message(command_line + "--sets sets.gmt --purity estimate", 2, "progsig resources get estimate_sets");
    expect_message(command_line + "--purity none", 2, "the same identifier type");
    temp_directory.write_file("strangers.tsv", "sample\tpurity\nx\t0.5\n");
    expect_message(command_line + "--sets sets.gmt --purity strangers.tsv", 2, "no purity value matches the samples");
}

TEST_F(DiscoveryCommand, CoexpressionWarnsWhenNoFeaturePassesThresholds) {
    const std::string command_line = "coexpression --features regulators.tsv --genes genes.tsv --sets sets.gmt --r ";
    EXPECT_EQ(std::ranges::count(read_printed_table(command_line + "0.6 --report out").parse_numbers("call"), 1), 40);
    expect_figures({"coexpression"});
    expect_message(command_line + "0.99", 0, "Nothing is selected");
}

TEST_F(DiscoveryCommand, WarnsAboutFeaturesWithUnknownBiotype) {
    temp_directory.write_file("genes.tsv", testing::read_file_text(temp_directory.get_path("genes.tsv")) +
                                               "MALAT1\t9.5\t" + join_strings(Names(59, "8.5"), "\t"));
    expect_message("coexpression --features genes.tsv --biotype lncrna --genes genes.tsv --sets sets.gmt", 0,
                   "has no type for");
}

TEST_F(DiscoveryCommand, ModulesAcceptsClusterOutputAsClinicalTable) {
    expect_message("cluster scores.tsv -o out --resamples 100", 0, "30 cold, 30 hot");
    expect_figures({"consensus_matrix", "cluster_number", "cluster_profiles", "cluster_scores"});
    std::filesystem::rename(temp_directory.get_path("out"), temp_directory.get_path("clusters"));
    expect_message("modules regulators.tsv --clinical clusters/tables/clusters.tsv --trait label -o out", 0,
                   "40 hub genes");
    expect_figures({"soft_threshold", "module_tree", "module_traits", "module_hubs"});
}

TEST_F(DiscoveryCommand, GseaAcceptsGroupsOrRankedList) {
    const TextTable group_result = read_printed_table(
        "gsea genes.tsv --clinical samples.tsv --by state --cases inflamed --sets sets.gmt --report out");
    EXPECT_EQ(group_result.get_cells("set")[0], "immune");
    EXPECT_NEAR(group_result.parse_numbers("es")[0], 1, 1e-9);
    EXPECT_LT(group_result.parse_numbers("p")[0], 0.01);
    expect_figures({"gsea_scores", "gsea_running_scores", "gsea_ranking"});

    std::string list;
    for (int j = 0; j < 300; ++j) list += format_text("g{}\t{}\n", j, j - 150);
    temp_directory.write_file("list.rnk", list);
    const TextTable preranked_result = read_printed_table("gsea list.rnk --sets sets.gmt");
    EXPECT_THAT(preranked_result.parse_numbers("size"), ::testing::UnorderedElementsAre(40, 30));
    EXPECT_THAT(preranked_result.parse_numbers("es"), ::testing::UnorderedElementsAre(-1, 1));
    EXPECT_LT(preranked_result.parse_numbers("p")[0], 1e-20);
    expect_message("gsea list.rnk --by state", 2, "a ranked list has no groups");
}
}  // namespace
}  // namespace progsig
