#include "run/job.hpp"

#include <future>

#include "core/errors.hpp"
#include "io/model_file.hpp"
#include "results/schema.hpp"
#include "run/result_files.hpp"
#include "study/simulate/simulate.hpp"
#include "support/program.hpp"
#include "support/threads.hpp"

namespace progsig::testing {
namespace {
/// Writes a simulated study with `settings` to `directory`/`name`, and returns the path of its study file.
std::string write_simulated_study(const TemporaryDirectory& directory, const std::string& name,
                                  const SimulateOptions& options, std::uint64_t seed, const std::string& settings) {
    write_output_directory({directory.get_path(name), "simulate"},
                           make_simulated_files(simulate_study(options, seed), ""));
    return directory.write_file(name + "/study.toml",
                                read_file_text(directory.get_path(name + "/study.toml")) + settings);
}

/// Returns the model, tables, figures and report of a run.
std::string run_and_serialise(const std::string& path, size_t thread_count) {
    return call_with_threads(thread_count, [&] {
        const TrainedStudy trained = run_job(read_study(path), Job::run);
        std::string bytes = format_model(trained.last.signature);
        for (const OutputFile& file : make_report_files(trained.last.results)) bytes += file.path + file.bytes;
        return bytes;
    });
}

Names get_warnings(const Results& results) {
    Names warnings;
    for (const Results::Note& note : results.notes)
        if (note.is_warning) warnings.push_back(note.text);
    return warnings;
}

TEST(RunJob, TwoConcurrentStudiesGiveSameBytesAsAlone) {
    const TemporaryDirectory directory;
    const std::string first = write_simulated_study(directory, "first", {.gene_count = 60}, 1,
                                                    "[model]\ngrid = ['lasso', 'rsf', 'coxboost']\nrsf_trees = 50\n");
    const std::string second =
        write_simulated_study(directory, "second", {.gene_count = 40}, 2,
                              "[model]\ngrid = ['ridge', 'superpc']\nchoose = 'best-validation'\n");
    std::future<std::string> first_run = std::async(std::launch::async, run_and_serialise, first, 2);
    const std::string second_bytes = run_and_serialise(second, 1);
    const std::string first_bytes = first_run.get();
    EXPECT_TRUE(first_bytes == run_and_serialise(first, 1));
    EXPECT_TRUE(second_bytes == run_and_serialise(second, 2));
    EXPECT_FALSE(first_bytes == second_bytes);
}

TEST(RunJob, SummaryEqualsTables) {
    const TemporaryDirectory directory;
    const TrainedStudy trained = run_job(
        read_study(write_simulated_study(directory, "study", {.gene_count = 40}, 3, "[model]\ngrid = []\n")), Job::run);
    const auto& [signature, results, summary] = trained.last;
    const Table expected = results.table("performance").filter_rows("estimate", "expected");
    EXPECT_EQ(summary.expected_c_index.value, expected.numbers("c_index").at(0));
    EXPECT_EQ(summary.expected_c_index.basis, Basis::held_out);
    ASSERT_EQ(summary.permutation_tests.size(), 2);
    EXPECT_EQ(summary.find_permutation_test(NullModel::random_genes)->p,
              results.table("null_tests").numbers("p").at(1));
    const Table stage = results.table("added_value").filter_rows("cohort", "pooled").filter_rows("trait", "stage");
    EXPECT_EQ(summary.added_value_over_stage.value_or(AddedValue{}).lower, stage.numbers("hazard_ratio_lower").at(0));
    EXPECT_EQ(summary.failed_fit_count, 0);
}

TEST(RunJob, CountsExcludedSamplesAndGivesEveryTableASchema) {
    const TemporaryDirectory directory;
    // The condition belongs to the last cohort.
    const std::string settings = "keep = ['age >= 60']\n[model]\ngrid = ['lasso']\n";
    const TrainedStudy trained =
        run_job(read_study(write_simulated_study(directory, "study", {.gene_count = 40}, 3, settings)), Job::run);
    const Results& results = trained.last.results;
    EXPECT_GT(trained.last.summary.excluded_sample_count, 0);
    EXPECT_EQ(trained.last.summary.excluded_sample_count, 150 - results.table("cohorts").numbers("patients").back());
    for (const Results::NamedTable& entry : results.tables) EXPECT_NE(find_schema(entry.name), nullptr) << entry.name;
}

TEST(RunJob, CountsAndReportsFailedPermutationRefits) {
    const TemporaryDirectory directory;
    // No gene passes this screen once the outcomes are permuted.
    const std::string path =
        write_simulated_study(directory, "study", {.gene_count = 20, .effect_count = 2, .effect_size = 1}, 4,
                              "[screen]\np = 1e-6\n[model]\ngrid = ['ridge']\nchoose = "
                              "'best-validation'\n[validate]\nnull_refits = 5\nrandom_sets = 0\n");
    const TrainedStudy trained = run_job(read_study(path), Job::run);
    EXPECT_EQ(trained.last.summary.failed_fit_count, 5);
    EXPECT_EQ(trained.last.summary.find_permutation_test(NullModel::permuted_refits)->null_mean, 0.5);
    EXPECT_THAT(get_warnings(trained.last.results),
                ::testing::Contains(::testing::HasSubstr("failed in 5 of 5 replicates")));
}

TEST(RunJob, CountsAndReportsFailedCrossValidationRefits) {
    const TemporaryDirectory directory;
    const std::string path =
        write_simulated_study(directory, "study", {.gene_count = 20, .effect_count = 2, .effect_size = 1}, 4, "");
    // A threshold just above the smallest p of all training patients, which half of them cannot reach.
    const std::string model = "[model]\ngrid = ['ridge']\nchoose = 'best-validation'\nouter_folds = 2\n";
    const std::string cohorts = read_file_text(path);
    const TrainedStudy unscreened =
        run_job(read_study(directory.write_file("study/study.toml", cohorts + model)), Job::train);
    const std::string screen =
        format_text("[screen]\np = {}\n", 2 * unscreened.last.results.table("screen").numbers("p").at(0));
    const TrainedStudy trained =
        run_job(read_study(directory.write_file("study/study.toml", cohorts + model + screen)), Job::train);
    EXPECT_EQ(trained.last.summary.failed_fit_count, 2);
    EXPECT_THAT(get_warnings(trained.last.results),
                ::testing::Contains(::testing::HasSubstr("2 of 2 cross-validation refits of ridge failed")));
}

TEST(RunJob, AnotherCommandLeavesStudyResultsUnchanged) {
    const TemporaryDirectory directory;
    write_simulated_study(directory, "study", {.gene_count = 20}, 5, "[model]\ngrid = []\n");
    ASSERT_EQ(run_program(directory, {"train", "study/study.toml", "-o", "results"}).exit_code, 0);
    const std::string model = read_file_text(directory.get_path("results/model.json"));
    for (const Names& arguments :
         std::vector<Names>{{"evaluate", "--expression", "study/Sim2.expression.tsv", "--clinical",
                             "study/Sim2.clinical.tsv", "--score", "GENE0001", "--report", "results"},
                            {"classify", "--expression", "study/Sim2.expression.tsv", "--clinical",
                             "study/Sim2.clinical.tsv", "--outcome", "response", "-o", "results"},
                            {"simulate", "-o", "results"},
                            {"demo", "-o", "results"}}) {
        const ProgramResult result = run_program(directory, arguments);
        EXPECT_EQ(result.exit_code, 2) << arguments[0];
        EXPECT_THAT(result.error_output, ::testing::HasSubstr("holds the results of 'progsig train'"));
        EXPECT_EQ(read_file_text(directory.get_path("results/model.json")), model);
    }
}
}  // namespace
}  // namespace progsig::testing
