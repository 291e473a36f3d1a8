// Degenerate data: each fit failure is reported with a reason and affects only the model or figure concerned.
#include <map>

#include "cli/study_fixture.hpp"
#include "core/format.hpp"
#include "io/text_table.hpp"
#include "omics/gsea.hpp"
#include "stats/summary.hpp"
#include "support/program.hpp"
#include "support/simulated.hpp"
#include "survival/time_roc.hpp"

namespace progsig {
namespace {
using ::testing::HasSubstr;
using testing::ProgramResult;
using testing::simulate_training_set;

class DegenerateFits : public ::testing::Test {
protected:
    void write_matrix(const std::string& name, const Matrix& x) const {
        std::string text = "gene";
        for (size_t i = 0; i < x.row_count(); ++i) text += format_text("\t{}{}", name, i);
        for (size_t j = 0; j < x.column_count(); ++j) {
            text += format_text("\ng{}", j);
            for (const double value : x.column(j)) text += format_text("\t{:.4f}", 8 + value);
        }
        temp_directory.write_file(name + ".tsv", text + "\n");
    }

    /// Runs a study with the train cohort `a`, the validate cohort `b` and additional `settings`.
    [[nodiscard]] ProgramResult run_study(const char* command, const TrainingSet& a, const TrainingSet& b,
                                          const std::string& settings) const {
        std::string text;
        for (const auto& [name, data] : {std::pair("a", &a), std::pair("b", &b)}) {
            write_matrix(name, data->x);
            std::string clinical = "id\tyears\tevent\n";
            for (size_t i = 0; i < data->y.size(); ++i)
                clinical += format_text("{}{}\t{}\t{}\n", name, i, data->y.time[i], data->y.event[i]);
            temp_directory.write_file(format_text("{}.clinical.tsv", name), clinical);
            text += format_text(
                "[[cohort]]\nname = '{0}'\nrole = '{1}'\nexpression = '{0}.tsv'\nclinical = '{0}.clinical.tsv'\n"
                "time = 'years'\nevent = 'event'\n",
                name, data == &a ? "train" : "validate");
        }
        temp_directory.write_file("study.toml", text + settings);
        return run_program(temp_directory, {command, "study.toml", "-o", "out"});
    }

    [[nodiscard]] TextTable read_output_table(const std::string& name) const {
        return read_text_table(temp_directory.get_path("out/tables/" + name + ".tsv"));
    }

    /// Fits the grid on all genes and returns the status of each model.
    [[nodiscard]] std::map<std::string, std::string> fit_grid_statuses(const TrainingSet& data,
                                                                       const std::string& model) const {
        const ProgramResult result = run_study("train", data, simulate_training_set(60, data.x.column_count(), {1}, 99),
                                               "[screen]\np = 1\n[model]\nchoose = 'best-validation'\n" + model);
        EXPECT_EQ(result.exit_code, 0) << result.error_output;
        const TextTable models = read_output_table("models");
        std::map<std::string, std::string> status_by_model;
        for (size_t i = 0; i < models.row_count(); ++i) {
            const std::string& status = status_by_model[models.get_cells("model")[i]] = models.get_cells("status")[i];
            EXPECT_EQ(models.get_column("c_index").is_missing(i), status != "ok") << models.get_cells("model")[i];
        }
        return status_by_model;
    }

    testing::TemporaryDirectory temp_directory;
};

TEST_F(DegenerateFits, DivergingCoxFitFailsOnlyDependentModels) {
    TrainingSet data = simulate_training_set(80, 4, {1}, 1);
    for (size_t i = 0; i < data.y.size(); ++i) data.x(i, 1) = data.y.event[i];
    const auto status =
        fit_grid_statuses(data, "grid = ['stepcox-both', 'stepcox-both+ridge', 'lasso+stepcox-both', 'lasso', 'rsf']");
    EXPECT_THAT(status.at("stepcox-both"), HasSubstr("diverges"));
    EXPECT_THAT(status.at("stepcox-both+ridge"), ::testing::StartsWith("stepcox-both: the fit diverges"));
    EXPECT_THAT(status.at("lasso+stepcox-both"), HasSubstr("diverges"));
    EXPECT_EQ(status.at("lasso"), "ok");
    EXPECT_EQ(status.at("rsf"), "ok");
    EXPECT_EQ(run_program(temp_directory, {"predict", "out/model.json", "b.tsv"}).exit_code, 0);
}

TEST_F(DegenerateFits, ReportsEveryModelStatusWithMoreGenesThanEvents) {
    for (const auto& [grid, expected_count] : {std::pair("irls-101", 101U), std::pair("mime-117", 117U)}) {
        const auto status =
            fit_grid_statuses(simulate_training_set(50, 60, {1.5}, 2), format_text("grid = '{}'", grid));
        EXPECT_EQ(status.size(), expected_count);
        EXPECT_THAT(status.at("stepcox-backward"), HasSubstr("too many genes for an unpenalised model: 60 features"));
        EXPECT_THAT(status.at("stepcox-backward+gbm"), HasSubstr("too many genes"));
        EXPECT_EQ(status.at("lasso+gbm"), "ok");
    }
}

TEST_F(DegenerateFits, AllModelsFitSingleGene) {
    const auto status = fit_grid_statuses(simulate_training_set(100, 1, {1}, 3), "grid = 'irls-101'");
    EXPECT_EQ(status.size(), 101);
    for (const auto& [model, reason] : status) EXPECT_EQ(reason, "ok") << model;
    EXPECT_THAT(read_output_table("models").parse_numbers("c_index"), ::testing::Each(::testing::Gt(0.6)));
}

TEST_F(DegenerateFits, EmptyLassoFailsWithoutChangingLambdaRule) {
    const TrainingSet weak = simulate_training_set(120, 20, {0.35, 0.3}, 4);
    EXPECT_EQ(fit_grid_statuses(weak, "grid = ['lasso', 'superpc']\nlambda = 'min'").at("lasso"), "ok");
    const auto status = fit_grid_statuses(weak, "grid = ['lasso', 'lasso+gbm', 'superpc']\nlambda = '1se'");
    EXPECT_THAT(status.at("lasso"), HasSubstr("selects no gene: the evidence for any of them is weak"));
    EXPECT_THAT(status.at("lasso+gbm"), ::testing::StartsWith("lasso: the chosen penalty selects no gene"));
}

TEST_F(DegenerateFits, EmptyScreenReportsThresholdAndCandidateCount) {
    const ProgramResult result =
        run_study("train", simulate_training_set(60, 30, {}, 5), simulate_training_set(60, 30, {}, 6),
                  "[[discover]]\nmethod = 'list'\nname = 'mine'\ngenes = ['g1', 'g2', 'g3']\n[screen]\np = 0.0001\n"
                  "[model]\nchoose = 'best-validation'");
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.error_output, HasSubstr("mine: 3 features"));
    EXPECT_THAT(result.error_output, HasSubstr("p = 0.0001 left none of 3 candidates"));
}

TEST_F(DegenerateFits, AucIsMissingOnlyForHorizonBeyondCohortFollowUp) {
    const TrainingSet a = simulate_training_set(150, 3, {1}, 7);
    TrainingSet b = simulate_training_set(150, 3, {1}, 8);
    for (size_t i = 0; i < b.y.size(); ++i)
        if (b.y.time[i] > 0.5) {
            b.y.time[i] = 0.5;
            b.y.event[i] = 0;
        }
    const ProgramResult result = run_study("run", a, b, "[model]\ngrid = 'ridge'\n[validate]\nhorizons = [0.3, 0.8]");
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    const TextTable auc_table = read_output_table("time_auc");
    size_t missing_count = 0;
    for (size_t i = 0; i < auc_table.row_count(); ++i) {
        const bool is_beyond_follow_up =
            auc_table.get_cells("cohort")[i] == "b" && auc_table.parse_numbers("years")[i] == 0.8;
        EXPECT_EQ(auc_table.get_column("auc").is_missing(i), is_beyond_follow_up);
        EXPECT_EQ(auc_table.get_cells("status")[i], is_beyond_follow_up ? "nobody is followed beyond year 0.8" : "ok");
        missing_count += is_beyond_follow_up ? 1 : 0;
    }
    EXPECT_EQ(missing_count, 1);
}

TEST_F(DegenerateFits, AucIntervalIsWithinUnitRangeUnderHeavyCensoring) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        TrainingSet data = simulate_training_set(25, 1, {3}, seed);
        const Indices order = argsort_ascending(data.y.time);
        for (size_t k = 0; k < order.size(); ++k) data.y.event[order[k]] = k % 5 == 0 ? 1 : 0;
        const Accuracy auc = compute_time_dependent_auc(data.x.column(0), Horizon(data.y, data.y.time[order[21]]));
        EXPECT_THAT((Vector{0, auc.get_lower_limit(), auc.value, auc.get_upper_limit(), 1}),
                    ::testing::WhenSorted(
                        ::testing::ElementsAre(0, auc.get_lower_limit(), auc.value, auc.get_upper_limit(), 1)))
            << seed;
    }
}

TEST_F(DegenerateFits, GseaGivesFiniteStatisticsAndStableTiesForZeroVariance) {
    Assay assay{.values = testing::simulate_normal_matrix(8, 40, 9)};
    for (size_t j = 0; j < 40; ++j) assay.features.push_back(format_text("g{}", 40 - j));
    for (size_t i = 0; i < 8; ++i) {
        assay.samples.push_back(format_text("s{}", i));
        for (size_t j = 0; j < 3; ++j) assay.values(i, j) = i < 4 ? 50 : 0;  // t would be infinite
    }
    const GeneSets sets = {{"first", select_elements(assay.features, make_index_range(5))}};
    for (const GseaMetric metric : {GseaMetric::signal_to_noise, GseaMetric::t}) {
        const GseaResult result = run_two_group_gsea(assay, {0, 1, 2, 3}, sets, {.min_genes = 5, .metric = metric}, 1);
        for (const double statistic : result.statistic) EXPECT_TRUE(std::isfinite(statistic));
        EXPECT_EQ(select_elements(result.genes, {0, 1, 2}), (Names{"g40", "g39", "g38"}));
        EXPECT_GT(result.sets.at(0).es, 0.5);
    }
}

TEST_F(DegenerateFits, ModulesWarnsWithoutScaleFreeFitUnlessPowerIsSet) {
    Matrix x = testing::simulate_normal_matrix(60, 120, 10);
    const Matrix factors = testing::simulate_normal_matrix(60, 2, 11);
    for (size_t j = 0; j < x.column_count(); ++j)
        for (size_t i = 0; i < x.row_count(); ++i) x(i, j) = (x(i, j) + 1.5 * factors(i, j % 2)) / 2;
    write_matrix("genes", x);
    const ProgramResult fallback =
        run_program(temp_directory, {"modules", "genes.tsv", "--scale-free", "1", "-o", "out"});
    EXPECT_EQ(fallback.exit_code, 0);
    EXPECT_THAT(fallback.error_output, HasSubstr("No power reaches a scale-free fit of 1"));
    const ProgramResult with_power = run_program(temp_directory, {"modules", "genes.tsv", "--power", "4", "-o", "out"});
    EXPECT_THAT(with_power.error_output, HasSubstr("at power 4"));
    EXPECT_THAT(with_power.error_output, ::testing::Not(HasSubstr("No power")));
}

TEST(ChainedModels, SavesEarlierModelWhenLastModelFails) {
    const testing::StudyDirectory directory;
    const std::string models =
        "[[model]]\nname = 'first'\ngrid = []\nouter_folds = 2\n[[model]]\nname = 'last'\ngrid = []\nouter_folds = 2\n";
    directory.write_simulated_study({"--patients", "80", "--genes", "20"}, "works.toml", models);
    directory.write_file("sim/fails.toml",
                         testing::read_file_text(directory.get_path("sim/works.toml")) + "genes = ['unmeasured']\n");
    EXPECT_THAT(directory.run_rejected_command({"run", "sim/fails.toml", "-o", "out"}), HasSubstr("out/model1.json"));
    const auto partial = directory.read_files("out");
    EXPECT_FALSE(partial.contains("model.json"));
    EXPECT_TRUE(partial.contains("tables/model1_performance.tsv"));

    directory.run_command({"run", "sim/works.toml", "-o", "out"});
    const auto finished = directory.read_files("out");
    EXPECT_EQ(finished.at("model1.json"), partial.at("model1.json"));
    EXPECT_THAT(directory.run_rejected_command({"run", "sim/fails.toml", "-o", "out"}),
                HasSubstr("holds a completed run"));
    EXPECT_TRUE(directory.read_files("out") == finished);
}
}  // namespace
}  // namespace progsig
