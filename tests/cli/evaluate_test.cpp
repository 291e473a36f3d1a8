#include <filesystem>

#include "cli/study_fixture.hpp"
#include "core/format.hpp"
#include "io/model_file.hpp"
#include "io/text_table.hpp"
#include "stats/summary.hpp"
#include "support/program.hpp"
#include "support/tied_cohort.hpp"

// The reference values are from R's survival 3.5-3.
namespace progsig::testing {
namespace {
using ::testing::HasSubstr;

class Evaluate : public ::testing::Test {
protected:
    /// Writes the tied cohort, whose score is also the gene G1. The expression file reverses the patient order.
    Evaluate() {
        std::string clinical = "sample\tos_years\tos_event\trisk\tstage\tresponse\n";
        std::string header = "gene";
        std::string first_row = "G1";
        std::string second_row = "G2";
        for (size_t i = 0; i < 60; ++i) {
            clinical += format_text("P{}\t{}\t{}\t{}\t{}\t{}\n", i, data.survival.time[i], data.survival.event[i],
                                    data.score[i], Names{"I", "II", "III"}[i % 3], data.survival.time[i] < 3 ? 1 : 0);
            header += format_text("\tP{}", 59 - i);
            first_row += format_text("\t{}", data.score[59 - i]);
            second_row += format_text("\t{}", data.other_score[59 - i]);
        }
        temp_directory.write_file("clinical.tsv", clinical);
        temp_directory.write_file("expression.tsv", header + "\n" + first_row + "\n" + second_row + "\n");
    }

    [[nodiscard]] ProgramResult run_evaluate(const Names& extra_arguments) const {
        Names arguments{"evaluate", "--clinical", "clinical.tsv", "--resamples", "20"};
        append(arguments, extra_arguments);
        return run_program(temp_directory, arguments);
    }

    /// Returns the cell in `column` of the printed row for `measure`.
    static std::string get_printed_cell(const ProgramResult& result, const std::string& measure,
                                        const char* column = "value") {
        EXPECT_EQ(result.exit_code, 0) << result.error_output;
        const TextTable table = parse_text_table(result.output, "output");
        const Names& measures = table.get_cells("measure");
        return table.get_column(column).cells.at(std::ranges::find(measures, measure) - measures.begin());
    }

    void write_model(const std::string& gene, double stored_mean) const {
        const Signature signature{.model = "lasso",
                                  .outcome_name = "os",
                                  .features = {{gene}},
                                  .scorer = LinearScorer{{0.5}},
                                  .importance = {0.5},
                                  .cut_off = 0,
                                  .references = {{"first", 60, {{stored_mean, 1}}}}};
        temp_directory.write_file("model.json", format_model(signature));
    }

    static constexpr double expected_c_index = 0.54870689655;
    const TiedCohort data;
    const TemporaryDirectory temp_directory;
};

TEST_F(Evaluate, MatchesReferenceValuesForScoreColumn) {
    const ProgramResult result = run_evaluate({"--score", "risk", "--cut-off", "2", "--horizons", "3,40"});
    EXPECT_NEAR(std::stod(get_printed_cell(result, "Harrell's C")), expected_c_index, 1e-9);
    EXPECT_NEAR(std::stod(get_printed_cell(result, "hazard ratio, high against low")), 1.71087836207, 1e-6);
    EXPECT_EQ(get_printed_cell(result, "Harrell's C", "basis"), "training");
    EXPECT_EQ(get_printed_cell(result, "AUC at year 40 (weighted)", "status"), "nobody is followed beyond year 40");
    EXPECT_EQ(get_printed_cell(result, "AUC at year 3 (weighted)", "status"), "ok");

    const ProgramResult negated = run_evaluate({"--score", "risk", "--lower-is-worse", "--basis", "untouched"});
    EXPECT_NEAR(std::stod(get_printed_cell(negated, "Harrell's C")), 1 - expected_c_index, 1e-9);
    EXPECT_EQ(get_printed_cell(negated, "Harrell's C", "basis"), "untouched");
}

TEST_F(Evaluate, MatchesReferenceValuesForGeneScoreAndBinaryOutcome) {
    const ProgramResult gene = run_evaluate({"--expression", "expression.tsv", "--score", "G1"});
    EXPECT_NEAR(std::stod(get_printed_cell(gene, "Harrell's C")), expected_c_index, 1e-9);
    // pROC 1.18.0
    EXPECT_NEAR(std::stod(get_printed_cell(run_evaluate({"--score", "risk", "--binary", "response=1"}),
                                           "AUC for response = 1")),
                0.63308913309, 1e-9);
}

TEST_F(Evaluate, DetectsTrainingCohortFromStoredMeans) {
    const Names arguments{"--model", "model.json", "--expression", "expression.tsv"};
    write_model("G1", 7);
    const ProgramResult external_result = run_evaluate(arguments);
    EXPECT_NEAR(std::stod(get_printed_cell(external_result, "Harrell's C")), expected_c_index, 1e-9);
    EXPECT_EQ(get_printed_cell(external_result, "Harrell's C", "basis"), "untouched");

    write_model("G1", compute_mean(data.score));
    const ProgramResult training_result = run_evaluate(arguments);
    EXPECT_EQ(get_printed_cell(training_result, "Harrell's C", "basis"), "training");
    EXPECT_THAT(training_result.error_output, HasSubstr("These are the patients of first"));
}

TEST_F(Evaluate, InfersCohortBasisFromModelProvenance) {
    const StudyDirectory directory;
    const auto evaluate_basis = [&](const std::string& cohort) {
        return get_printed_cell(
            directory.run_command({"evaluate", "--model", "out/model.json", "--expression",
                                   "sim/" + cohort + ".expression.tsv", "--clinical", "sim/" + cohort + ".clinical.tsv",
                                   "--time", "os_days", "--event", "os_event", "--resamples", "20"}),
            "Harrell's C", "basis");
    };
    const auto train_model = [&](const std::string& model) {
        directory.write_simulated_study({"--patients", "90,60", "--genes", "20"}, "own.toml",
                                        "[screen]\np = 1\nmax = 4\n[model]\nouter_folds = 2\n" + model);
        directory.run_command({"train", "sim/own.toml", "-o", "out"});
    };
    train_model("grid = ['ridge', 'stepcox-forward']\nchoose = 'best-validation'");
    EXPECT_EQ(evaluate_basis("Sim1"), "training");
    EXPECT_EQ(evaluate_basis("Sim2"), "selection");
    train_model("grid = ['ridge']\nchoose = 'best-validation'");
    EXPECT_EQ(evaluate_basis("Sim2"), "untouched");
    train_model("grid = []");  // the pooled score is fitted to both
    EXPECT_EQ(evaluate_basis("Sim2"), "training");
    train_model("horizon = 3\nclassifiers = ['logistic', 'svm']\ntraits = ['age', 'purity']");
    EXPECT_EQ(evaluate_basis("Sim1"), "training");
    EXPECT_EQ(evaluate_basis("Sim2"), "selection");
}

TEST_F(Evaluate, WritesReportWithFiguresAndTables) {
    ASSERT_EQ(run_evaluate({"--score", "risk", "--report", "out"}).exit_code, 0);
    EXPECT_THAT(read_file_text(temp_directory.get_path("out/report.html")), ::testing::Not(HasSubstr("could not be")));
    for (const char* file : {"figures/kaplan_meier.pdf", "figures/nomogram.svg", "tables/cox.tsv", "methods.md"})
        EXPECT_TRUE(std::filesystem::exists(temp_directory.get_path("out/") + file)) << file;
}

TEST_F(Evaluate, PredictWritesPdfWithoutOverwritingInput) {
    write_model("G1", 7);
    EXPECT_EQ(run_program(temp_directory, {"predict", "model.json", "expression.tsv", "--pdf", "sheets.pdf"}).exit_code,
              0);
    EXPECT_THAT(read_file_text(temp_directory.get_path("sheets.pdf")), HasSubstr("/Count 60"));
    EXPECT_EQ(run_program(temp_directory, {"predict", "model.json", "expression.tsv", "--pdf", "model.json"}).exit_code,
              2);
}

TEST_F(Evaluate, RejectsInvalidOptionsWithSpecificErrors) {
    write_model("G9", 0);
    const std::vector<std::pair<Names, std::string>> invalid_cases{
        {{}, "either a saved model"},
        {{"--score", "rsik"}, "Did you mean 'risk'?"},
        {{"--score", "stage"}, "stage"},
        {{"--score", "risk", "--endpoints", "pfs"}, "TIME:EVENT"},
        {{"--model", "model.json", "--expression", "expression.tsv"}, "G9"},
        {{"--model", "model.json"}, "`expression`"},
    };
    for (const auto& [arguments, expected_message] : invalid_cases) {
        const ProgramResult result = run_evaluate(arguments);
        EXPECT_EQ(result.exit_code, 2) << expected_message;
        EXPECT_THAT(result.error_output, HasSubstr(expected_message));
    }
}
}  // namespace
}  // namespace progsig::testing
