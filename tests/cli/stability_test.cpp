#include "core/format.hpp"
#include "io/text_table.hpp"
#include "support/program.hpp"
#include "support/simulated.hpp"

namespace progsig {
namespace {
using ::testing::HasSubstr;

/// G0 is harmful and G1 protective among twelve genes.
class StabilityCommand : public ::testing::Test {
protected:
    StabilityCommand() {
        const TrainingSet data = testing::simulate_training_set(150, 12, {0.9, -0.9}, 1);
        std::string expression = "gene";
        std::string clinical = "sample\tos_years\tos_event\tmarker\n";
        for (size_t i = 0; i < 150; ++i) {
            expression += format_text("\tS{}", i);
            clinical += format_text("S{}\t{}\t{}\t{}\n", i, data.y.time[i] + 0.01, data.y.event[i], data.x(i, 1));
        }
        for (size_t j = 0; j < 12; ++j) {
            expression += format_text("\nG{}", j);
            for (size_t i = 0; i < 150; ++i) expression += format_text("\t{}", 8 + data.x(i, j));
        }
        temp_directory.write_file("expr.tsv", expression + "\n");
        temp_directory.write_file("clin.tsv", clinical);
    }
    [[nodiscard]] testing::ProgramResult run_stability(const Names& flags) const {
        Names arguments{"stability", "--expression", "expr.tsv", "--clinical", "clin.tsv", "--rounds", "30"};
        append(arguments, flags);
        return testing::run_program(temp_directory, arguments);
    }
    [[nodiscard]] Names get_selected_features(const Names& flags) const {
        const auto result = run_stability(flags);
        EXPECT_EQ(result.exit_code, 0) << result.error_output;
        const TextTable table = parse_text_table(result.output, "output");
        return select_elements(table.get_cells("feature"), find_indices(table.row_count(), [&](size_t i) {
                                   return table.get_cells("kept")[i] == "1";
                               }));
    }
    /// Trains on the gene pairs selected by a step with `method` and the additional `keys`.
    [[nodiscard]] testing::ProgramResult run_train(std::string_view method, std::string_view keys) const {
        temp_directory.write_file("study.toml", format_text(R"([[cohort]]
name = "A"
role = "train"
expression = "expr.tsv"
clinical = "clin.tsv"
time = "os_years"
event = "os_event"
[[discover]]
name = "listed"
method = "list"
genes = ["G0", "G1", "G2", "G3"]
[[discover]]
name = "stable"
method = "{}"
candidates = ["listed"]
pairs = true
rounds = 20
{}
[model]
candidates = ["stable"]
grid = ["stepcox-both"]
)",
                                                            method, keys));
        return testing::run_program(temp_directory, {"train", "study.toml", "-o", "out"});
    }

    testing::TemporaryDirectory temp_directory;
};

TEST_F(StabilityCommand, SelectsAndPlotsSimulatedGenes) {
    EXPECT_THAT(get_selected_features({"--p", "1", "--report", "out"}), ::testing::UnorderedElementsAre("G0", "G1"));
    EXPECT_THAT(testing::read_file_text(temp_directory.get_path("out/figures/stability.svg")), HasSubstr("G1"));
    EXPECT_EQ(run_stability({"--threads", "1"}).output, run_stability({"--threads", "2"}).output);
}

TEST_F(StabilityCommand, AcceptsCandidatesAndCovariates) {
    temp_directory.write_file("genes.txt", "G1\nG5\n");
    EXPECT_EQ(get_selected_features({"--genes-file", "genes.txt"}), Names{"G1"});
    EXPECT_EQ(get_selected_features({"--covariates", "marker", "--resample", "folds", "--lambda", "1se"}), Names{"G0"});
}

TEST_F(StabilityCommand, ErrorNamesInvalidSetting) {
    EXPECT_THAT(run_stability({"--p", "1e-40"}).error_output, HasSubstr("p = 1e-40 left none"));
    const auto result = run_stability({"--resample", "folds", "--lambda", "bic"});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.error_output, HasSubstr("all rounds would be identical"));
}

TEST_F(StabilityCommand, StepPassesSelectedPairsToModel) {
    const auto result = run_train("repeated-lasso", "");
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    EXPECT_EQ(read_text_table(temp_directory.get_path("out/tables/stability.tsv")).get_cells("feature").front(),
              "G0>G1");
    EXPECT_THAT(testing::read_file_text(temp_directory.get_path("out/tables/coefficients.tsv")), HasSubstr("G0>G1"));
}

TEST_F(StabilityCommand, RefitRoundsDoNotChangeStabilityTable) {
    ASSERT_EQ(run_train("bootstrap-lasso", "").exit_code, 0);
    const std::string expected_table = testing::read_file_text(temp_directory.get_path("out/tables/stability.tsv"));
    const std::string scores = testing::read_file_text(temp_directory.get_path("out/tables/scores.tsv"));
    ASSERT_EQ(run_train("bootstrap-lasso", "refit_rounds = 1").exit_code, 0);
    EXPECT_EQ(testing::read_file_text(temp_directory.get_path("out/tables/stability.tsv")), expected_table);
    EXPECT_NE(testing::read_file_text(temp_directory.get_path("out/tables/scores.tsv")),
              scores);  // its out-of-fold columns
}

TEST_F(StabilityCommand, StepRejectsBinaryOutcome) {
    EXPECT_THAT(run_train("repeated-lasso", "horizon = 2").error_output, HasSubstr("they require a survival outcome"));
}

TEST_F(StabilityCommand, StepReportsThresholdWhenNoFeatureIsSelected) {
    const auto result = run_train("bootstrap-lasso", "genes = [\"G2\", \"G3\"]\np = 1");
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.error_output, HasSubstr("min_frequency = 0.9 excludes all"));
}
}  // namespace
}  // namespace progsig
