// End-to-end tests of the recipes irls and iamips.
#include <filesystem>

#include "core/format.hpp"
#include "io/text_table.hpp"
#include "support/program.hpp"

namespace progsig {
namespace {
using ::testing::Contains;
using testing::get_data_path;

class ImmuneRecipe : public ::testing::Test {
protected:
    void run_and_expect_report(Names arguments) const {
        append(arguments, Names{"-o", "out"});
        const testing::ProgramResult result = testing::run_program(temp_directory, arguments);
        ASSERT_EQ(result.exit_code, 0) << result.error_output;
        ASSERT_TRUE(std::filesystem::exists(temp_directory.get_path("out/report.html")));
    }
    /// Returns the cells of `column` in the rows where the column `key` equals `value`.
    [[nodiscard]] Names read_matching_cells(const std::string& file, const char* column, const char* key,
                                            const char* value) const {
        const TextTable table = read_text_table(temp_directory.get_path("out/" + file + ".tsv"));
        return select_elements(table.get_cells(column), find_indices(table.row_count(), [&](size_t row) {
                                   return table.get_cells(key)[row] == value;
                               }));
    }
    [[nodiscard]] Names read_step_features(const char* step) const {
        return read_matching_cells("tables/step_features", "feature", "step", step);
    }
    [[nodiscard]] double read_expected_performance(const char* column) const {
        return std::stod(read_matching_cells("tables/performance", column, "estimate", "expected").at(0));
    }
    void expect_simulated_regulators(const char* step) const {
        const Names simulated_regulators = read_matching_cells("data/truth", "feature", "part", "regulator");
        EXPECT_THAT(read_step_features(step), ::testing::IsSupersetOf(simulated_regulators));
        EXPECT_LE(read_step_features(step).size(), simulated_regulators.size() + 3);
    }

    testing::TemporaryDirectory temp_directory;
};

TEST_F(ImmuneRecipe, IrlsDemoRecoversSimulatedLncRnas) {
    run_and_expect_report({"demo"});
    expect_simulated_regulators("hubs");
    expect_simulated_regulators("immlnc");
    EXPECT_EQ(read_matching_cells("tables/models", "model", "cohort", "Sim2").size(),
              102);  // the grid and the pooled model
    EXPECT_GT(read_expected_performance("lower"), 0.55);
    EXPECT_TRUE(std::filesystem::exists(temp_directory.get_path("out/figures/step_overlap.svg")));
    EXPECT_THAT(
        read_matching_cells("tables/analyses", "analysis", "status", "ok"),
        ::testing::IsSupersetOf({"nusvr", "tide", "SubMap", "drugs", "ntp", "over-representation in processes.gmt",
                                 "hub genes", "transcription factors", "methylation", "Bayesian network"}));
}

TEST_F(ImmuneRecipe, IamipsDemoRecoversSimulatedMiRnas) {
    run_and_expect_report({"demo", "--recipe", "iamips"});
    expect_simulated_regulators("immumirna");
    EXPECT_GT(read_expected_performance("lower"), 0.55);
}

// PCED1B-AS1 is transcribed in leukocytes. The immune lncRNAs are not prognostic here, so the C-index interval
// must include 0.5.
TEST_F(ImmuneRecipe, IrlsRunsOnGlioblastoma) {
    NEEDS_REAL_DATA();
    temp_directory.write_file("study.toml", format_text(R"(recipe = "irls"
[[cohort]]
name = "TCGA-GBM"
role = "train"
expression = "{0}.expr.tsv.gz"
clinical = "{0}.clin.tsv"
time = "os_days"
event = "os_event"
)",
                                                        get_data_path("cohorts/glioma/TCGA-GBM")));
    run_and_expect_report({"run", "study.toml"});
    EXPECT_THAT(read_step_features("immlnc"), Contains("PCED1B-AS1"));
    EXPECT_LT(read_expected_performance("lower"), 0.5);
}

// miR-142 and miR-150 are expressed in haematopoietic cells.
TEST_F(ImmuneRecipe, IamipsRunsOnAdrenocorticalCarcinoma) {
    NEEDS_REAL_DATA();
    temp_directory.write_file("study.toml", format_text(R"(recipe = "iamips"
[[cohort]]
name = "TCGA-ACC"
role = "train"
expression = "{0}/mrna_rsem.tsv.gz"
mirna = "{0}/mirna_mature_log2.tsv.gz"
clinical = "{0}/clinical.tsv"
time = "OS.time"
time_unit = "days"
event = "OS"
)",
                                                        get_data_path("omics/tcga-acc-matched")));
    run_and_expect_report({"run", "study.toml"});
    EXPECT_THAT(read_step_features("immumirna"), Contains(::testing::HasSubstr("miR-150")));
    EXPECT_THAT(read_step_features("immumirna"), Contains(::testing::HasSubstr("miR-142")));
    EXPECT_GT(read_expected_performance("c_index"), 0.6);
}
}  // namespace
}  // namespace progsig
