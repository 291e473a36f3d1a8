#include "cli/study_fixture.hpp"

namespace progsig::testing {
namespace {
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const Names regulator_simulation_flags = {"--patients",   "90", "--genes",           "120", "--lncrnas",     "2100",
                                          "--regulators", "12", "--immune-pathways", "2",   "--effect-size", "0.5"};

TEST(Shards, MergeAfterTwoRoundsIsByteIdenticalToSingleRun) {
    const StudyDirectory directory;
    directory.write_simulated_study(
        regulator_simulation_flags, "s.toml",
        "[[discover]]\nmethod = 'regulators'\nbiotype = 'lncrna'\ngene_biotype = 'protein_coding'\nannotation = "
        "'genes.tsv'\n"
        "sets = 'pathways.gmt'\npurity = 'none'\n[model]\ngrid = ['lasso', 'ridge']\n[validate]\nnull_refits = 3\n");
    directory.run_command({"run", "sim/s.toml", "-o", "single", "--seed", "5"});
    for (const std::string shard_number : {"1", "2"})
        directory.run_command(
            {"run", "sim/s.toml", "--seed", "5", "--shard", shard_number + "/2", "-o", "a" + shard_number});
    for (const std::string shard_number : {"1", "2", "3"})
        directory.run_command({"run", "sim/s.toml", "--seed", "5", "--shard", shard_number + "/3", "--after", "a1,a2",
                               "-o", "b" + shard_number});
    // Two regulator batches, then the step, the grid, ten folds and three refits on permuted outcomes.
    EXPECT_THAT(directory.run_command({"merge", "a1", "a2", "-o", "early"}).error_output,
                HasSubstr("Reused 2 cached results"));
    EXPECT_THAT(directory.run_command({"merge", "b3", "b1", "b2", "-o", "merged"}).error_output,
                HasSubstr("Reused 15 cached results"));
    EXPECT_THAT(directory.find_differing_files("single", "early"), IsEmpty());
    EXPECT_THAT(directory.find_differing_files("single", "merged"), IsEmpty());
}

TEST(Shards, MergedRegulatorScreenMatchesUnshardedOutput) {
    const StudyDirectory directory;
    directory.write_simulated_study(regulator_simulation_flags, "s.toml", "");
    const auto run_screen = [&](const Names& extra_arguments) {
        Names arguments = {"regulators",
                           "--regulators",
                           "sim/Sim1.expression.tsv",
                           "--genes",
                           "sim/Sim1.expression.tsv",
                           "--sets",
                           "sim/pathways.gmt",
                           "--purity",
                           "none",
                           "--permutations",
                           "200"};
        append(arguments, extra_arguments);
        return directory.run_command(arguments).output;
    };
    run_screen({"--shard", "1/2", "-o", "1"});
    run_screen({"--shard", "2/2", "-o", "2"});
    EXPECT_TRUE(directory.run_command({"merge", "1", "2"}).output == run_screen({}));
}

TEST(Shards, RejectsIncompleteOrMismatchedShards) {
    const StudyDirectory directory;
    directory.write_simulated_study({"--patients", "80", "--genes", "10"}, "s.toml",
                                    "[model]\ngrid = ['ridge']\n[screen]\np = 1\n");
    directory.run_command({"train", "sim/s.toml", "--shard", "1/2", "-o", "1"});
    directory.run_command({"train", "sim/s.toml", "--shard", "2/2", "-o", "2"});
    directory.run_command({"train", "sim/s.toml", "--shard", "2/2", "-o", "other", "--seed", "9"});
    directory.write_file("short", read_file_text(directory.get_path("2")).substr(0, 400));
    EXPECT_THAT(directory.run_rejected_command({"merge", "1", "-o", "out"}), HasSubstr("missing: 2/2"));
    EXPECT_THAT(directory.run_rejected_command({"merge", "1", "1", "2", "-o", "out"}), HasSubstr("both shard 1"));
    EXPECT_THAT(directory.run_rejected_command({"merge", "1", "other", "-o", "out"}), HasSubstr("different jobs"));
    EXPECT_THAT(directory.run_rejected_command({"merge", "1", "short", "-o", "out"}), HasSubstr("truncated"));
    EXPECT_THAT(directory.run_rejected_command({"merge", "1", "sim/s.toml", "-o", "out"}), HasSubstr("not a shard"));
    EXPECT_THAT(directory.run_rejected_command({"train", "sim/s.toml", "--shard", "3/2", "-o", "3"}),
                HasSubstr("i from 1 to n"));
    directory.write_file("sim/Sim1.clinical.tsv", read_file_text(directory.get_path("sim/Sim1.clinical.tsv")) + "\n");
    EXPECT_THAT(directory.run_rejected_command({"merge", "1", "2", "-o", "out"}), HasSubstr("has changed"));
    EXPECT_FALSE(std::filesystem::exists(directory.get_path("out")));
}
}  // namespace
}  // namespace progsig::testing
