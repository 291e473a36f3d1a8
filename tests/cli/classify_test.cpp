#include <algorithm>

#include "core/format.hpp"
#include "core/random.hpp"
#include "io/text_table.hpp"
#include "stats/summary.hpp"
#include "support/program.hpp"
#include "support/simulated.hpp"

namespace progsig {
namespace {
using ::testing::HasSubstr;

/// 200 patients, 300 genes. g0, g1 and stage III raise the odds of response, g0 raises the hazard; `coin` is noise.
class Classify : public ::testing::Test {
protected:
    Classify() {
        Random random(1, "classify test");
        std::string clinical = "id\tresponse\tcoin\tstage\tburden\tos_years\tos_event\n";
        for (size_t i = 0; i < x_.row_count(); ++i) {
            const size_t stage = random.draw_index(3);
            const double odds = std::exp(2 * x_(i, 0) + 1.5 * x_(i, 1) + (stage == 2 ? 2 : -1));
            const double event_time = -3 * std::log(random.draw_uniform()) / std::exp(1.5 * x_(i, 0));
            const double censoring_time = 8 * random.draw_uniform();
            const bool responds = random.draw_uniform() < odds / (1 + odds);
            clinical += format_text("p{}\t{}\t{}\t{}\t{:.3f}\t{:.4f}\t{:d}\n", i, responds ? "yes" : "no",
                                    random.draw_index(2), std::string(stage + 1, 'I'), odds,
                                    0.01 + std::min(event_time, censoring_time), event_time < censoring_time);
        }
        temp_directory.write_file("clinical.tsv", clinical);
        write_expression("expr.tsv", x_.row_count());
    }

    void write_expression(const std::string& name, size_t patient_count) const {
        std::string text = "gene";
        for (size_t i = 0; i < patient_count; ++i) text += format_text("\tp{}", i);
        for (size_t g = 0; g < x_.column_count(); ++g) {
            text += format_text("\ng{}", g);
            for (size_t i = 0; i < patient_count; ++i) text += format_text("\t{:.4f}", 8 + x_(i, g));
        }
        temp_directory.write_file(name, text + "\n");
    }

    [[nodiscard]] testing::ProgramResult run_classify(const Names& flags) const {
        Names arguments = {"classify", "--expression", "expr.tsv", "--clinical", "clinical.tsv", "-o", "out"};
        append(arguments, flags);
        return run_program(temp_directory, arguments);
    }
    void expect_classify_succeeds(const Names& flags) const {
        const testing::ProgramResult result = run_classify(flags);
        ASSERT_EQ(result.exit_code, 0) << result.error_output;
    }
    [[nodiscard]] TextTable read_output_table(const std::string& name) const {
        return read_text_table(temp_directory.get_path("out/tables/" + name + ".tsv"));
    }
    [[nodiscard]] double read_auc(const std::string& classifier, const std::string& basis) const {
        const TextTable auc_table = read_output_table("classifiers");
        for (size_t i = 0; i < auc_table.row_count(); ++i)
            if (auc_table.get_cells("classifier")[i] == classifier && auc_table.get_cells("basis")[i] == basis)
                return auc_table.parse_numbers("auc")[i];
        return missing;
    }
    [[nodiscard]] TextTable run_predict(Names arguments) const {
        arguments.insert(arguments.begin(), {"predict", "out/model.json"});
        const testing::ProgramResult result = run_program(temp_directory, arguments);
        EXPECT_EQ(result.exit_code, 0) << result.error_output;
        return parse_text_table(result.output, "output");
    }

    testing::TemporaryDirectory temp_directory;

private:
    Matrix x_ = testing::simulate_normal_matrix(200, 300, 1);
};

TEST_F(Classify, EveryClassifierRecoversSimulatedGenesAndPredictReproducesScores) {
    for (const std::string name : {"lasso", "logistic", "tree", "forest", "svm", "network"}) {
        SCOPED_TRACE(name);
        expect_classify_succeeds(
            {"--outcome", "response", "--classifiers", name, "--screen-max", "8", "--outer-folds", "4"});
        EXPECT_GT(std::ranges::min(read_output_table("classifiers").parse_numbers("lower")), 0.5);
        EXPECT_EQ(read_output_table("classifier_importance").get_cells("feature").front(), "g0");
        const TextTable predictions = run_predict({"expr.tsv"});
        EXPECT_TRUE(testing::are_all_near(predictions.parse_numbers("score"),
                                          read_output_table("classifier_scores").parse_numbers("score"), 1e-8));
        EXPECT_EQ(predictions.get_cells("group"), read_output_table("classifier_scores").get_cells("group"));
    }
}

TEST_F(Classify, PerFoldScreeningGivesChanceAucForNullOutcome) {
    expect_classify_succeeds({"--outcome", "coin", "--classifiers", "logistic"});
    EXPECT_GT(read_auc("logistic", "training"), 0.72);
    EXPECT_NEAR(read_auc("logistic", "held-out"), 0.5, 0.12);
}

TEST_F(Classify, OutputIsIndependentOfThreadCount) {
    Names outputs;
    for (const char* threads : {"1", "2"}) {
        expect_classify_succeeds(
            {"--outcome", "burden", "--cases-from", "1", "--split", "0.7", "--outer-folds", "3", "--threads", threads});
        outputs.push_back(testing::read_file_text(temp_directory.get_path("out/model.json")) +
                          testing::read_file_text(temp_directory.get_path("out/tables/classifier_importance.tsv")));
    }
    EXPECT_EQ(outputs[0], outputs[1]);
    EXPECT_THAT(read_output_table("classifiers").get_cells("basis"), ::testing::Contains("untouched").Times(1));
    EXPECT_THAT(testing::read_file_text(temp_directory.get_path("out/report.html")),
                HasSubstr("ROC curves of each classifier"));
}

TEST_F(Classify, ScoresSinglePatientFromGenesAndClinicalVariables) {
    expect_classify_succeeds(
        {"--outcome", "response", "--genes", "g0,g1", "--traits", "stage", "--classifiers", "logistic"});
    EXPECT_THAT(read_output_table("classifier_coefficients").get_cells("feature"),
                ::testing::Contains("trait:stage=III"));
    write_expression("one.tsv", 1);
    for (const char* reference : {"cohort", "expr.tsv"}) {
        const TextTable prediction = run_predict({"one.tsv", "--clinical", "clinical.tsv", "--reference", reference});
        EXPECT_NEAR(prediction.parse_numbers("probability").at(0),
                    read_output_table("classifier_scores").parse_numbers("probability")[0], 1e-8);
    }
    const testing::ProgramResult without_clinical =
        run_program(temp_directory, {"predict", "out/model.json", "expr.tsv"});
    EXPECT_EQ(without_clinical.exit_code, 2);
    EXPECT_THAT(without_clinical.error_output, HasSubstr("also reads stage"));
}

TEST_F(Classify, HorizonProbabilitiesAreUnbiasedUnderCensoring) {
    expect_classify_succeeds({"--horizon", "4", "--genes", "g0,g1", "--classifiers", "logistic"});
    EXPECT_GT(read_auc("logistic", "held-out"), 0.8);
    const TextTable scores = read_output_table("classifier_scores");
    const Matrix x = testing::simulate_normal_matrix(200, 300, 1);
    double expected_probability = 0;
    for (const double gene : x.column(0)) expected_probability += (1 - std::exp(-4 * std::exp(1.5 * gene) / 3)) / 200;
    const double uncensored_case_fraction = compute_mean(remove_missing_values(scores.parse_numbers("case")));
    EXPECT_GT(uncensored_case_fraction, expected_probability + 0.06);
    EXPECT_NEAR(compute_mean(scores.parse_numbers("probability")), expected_probability, 0.05);
}

TEST_F(Classify, RepeatsOutcomeDependentDiscoveryInEachFold) {
    temp_directory.write_file("study.toml", R"(
        [[cohort]]
        name = "all"
        role = "train"
        expression = "expr.tsv"
        clinical = "clinical.tsv"
        traits = ["coin"]
        [[discover]]
        method = "diffexp"
        by = "coin"
        fdr = 1
        log2_fold_change = 0
        max = 15
        [model]
        outcome = "coin"
        classifiers = "logistic"
    )");
    const testing::ProgramResult result = run_program(temp_directory, {"run", "study.toml", "-o", "out"});
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    EXPECT_GT(read_auc("logistic", "training"), 0.72);
    EXPECT_NEAR(read_auc("logistic", "held-out"), 0.5, 0.12);
    EXPECT_EQ(run_predict({"expr.tsv"}).get_cells("group"), read_output_table("classifier_scores").get_cells("group"));
}

TEST_F(Classify, LaterModelUsesGroupsOfEarlierClassifier) {
    temp_directory.write_file("study.toml", R"(
        [[cohort]]
        name = "all"
        role = "train"
        expression = "expr.tsv"
        clinical = "clinical.tsv"
        time = "os_years"
        event = "os_event"
        [[discover]]
        method = "diffexp"
        by = "early"
        fdr = 1
        log2_fold_change = 0
        max = 15
        [[model]]
        name = "early"
        horizon = 2
        classifiers = "lasso"
        outer_folds = 3
        [[model]]
        grid = "lasso"
        outer_folds = 3
    )");
    const testing::ProgramResult result = run_program(temp_directory, {"train", "study.toml", "-o", "out"});
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    EXPECT_THAT(testing::read_file_text(temp_directory.get_path("out/model1.json")), HasSubstr("os event by year 2"));
    EXPECT_EQ(read_output_table("coefficients").get_cells("feature").front(), "g0");
}

TEST_F(Classify, RejectsInvalidOptionsWithSpecificErrors) {
    const std::vector<std::pair<Names, std::string>> cases = {
        {{}, "either --outcome"},
        {{"--outcome", "respons"}, "Did you mean 'response'"},
        {{"--outcome", "stage"}, "needs two levels"},
        {{"--outcome", "burden"}, "cases_from"},
        {{"--outcome", "response", "--cases-from", "1"}, "needs numbers"},
        {{"--outcome", "burden", "--cases-from", "1e9"}, "at least 5 of each"},
        {{"--outcome", "response", "--traits", "response"}, "is the outcome"},
        {{"--outcome", "response", "--classifiers", "forrest"}, "Did you mean 'forest'"},
        {{"--outcome", "coin", "--screen-p", "1e-9"}, "left none of 300"},
        {{"--horizon", "50"}, "beyond the horizon"}};
    for (const auto& [flags, expected_message] : cases) {
        const testing::ProgramResult result = run_classify(flags);
        EXPECT_EQ(result.exit_code, 2) << expected_message;
        EXPECT_THAT(result.error_output, HasSubstr(expected_message));
    }
}

TEST_F(Classify, ClassifiesHighTmbFromMirnasInTcgaUcec) {
    NEEDS_REAL_DATA();
    const std::string directory = testing::get_data_path("omics/tcga-ucec-mirna");
    const testing::ProgramResult result =
        run_program(temp_directory, {"classify", "--expression", directory + "/mirna_precursor_counts.tsv.gz",
                                     "--clinical", directory + "/tmb.tsv", "--outcome", "tmb_per_mb", "--cases-from",
                                     "10", "--classifiers", "lasso", "--split", "0.6", "-o", "out"});
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    EXPECT_GT(read_auc("lasso", "untouched"), 0.827);  // the published test AUC
}
}  // namespace
}  // namespace progsig
