#include <cstdlib>

#include "cli/study_fixture.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "stats/summary.hpp"

namespace progsig::testing {
namespace {
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// Returns a study file of real cohorts, each specified as "set/cohort"; the first is the train cohort.
std::string format_real_study(const Names& cohorts) {
    std::string text;
    for (const std::string& cohort : cohorts) {
        const std::string stem = get_data_path("cohorts/" + cohort);
        const TextTable clinical = read_text_table(stem + ".clin.tsv");
        text += format_text(
            "[[cohort]]\nname = '{0}'\nrole = '{1}'\nexpression = '{2}.expr.tsv.gz'\nclinical = '{2}.clin.tsv'\ntime = "
            "'{3}'\nevent = '{4}'\n",
            cohort.substr(cohort.find('/') + 1), text.empty() ? "train" : "validate", stem, clinical.columns[1].name,
            clinical.columns[2].name);
        if (cohort == "crc/GSE16125") text += "event_value = 0\n";  // see Cohorts.LoadsEveryRealCohort
    }
    return text;
}

Names run_and_read_summary_answers(const StudyDirectory& directory, const Names& cohorts) {
    directory.write_file("study.toml", format_real_study(cohorts));
    directory.run_command({"run", "study.toml", "-o", "out"});
    EXPECT_THAT(read_file_text(directory.get_path("out/report.html")), Not(HasSubstr("could not be drawn")));
    return directory.read_column("out/tables/verdict.tsv", "answer").cells;
}

TEST(Run, WritesAllOutputsIndependentlyOfThreadCount) {
    const StudyDirectory directory;
    directory.write_simulated_study(
        {"--patients", "160,90,90", "--genes", "30", "--effects", "4", "--effect-size", "0.5"}, "s.toml", "");
    directory.run_command({"run", "sim/s.toml", "-o", "one", "--threads", "1"});
    directory.run_command({"run", "sim/s.toml", "-o", "two", "--threads", "2"});
    EXPECT_THAT(directory.find_differing_files("one", "two"), IsEmpty());
    const auto files = directory.read_files("one");
    for (const char* name : {"report.html", "model.json", "methods.md", "study.resolved.toml", "tables/excluded.tsv",
                             "tables/tripod.tsv", "figures/kaplan_meier.svg", "figures/kaplan_meier.pdf"})
        EXPECT_TRUE(files.contains(name)) << name;
    EXPECT_THAT(files.at("report.html"), HasSubstr("imulated"));
    const std::string& methods = files.at("methods.md");
    for (const std::string& line : split_string(trim_whitespace(methods.substr(methods.find("\n1. "))), '\n'))
        EXPECT_THAT(line, ::testing::MatchesRegex("[0-9]+\\. [A-Z][^,]+ [0-9]{4}, [A-Za-z ]+ [0-9]+:[A-Za-z]?[0-9]+"));
    EXPECT_THAT(files.at("model.json"), Not(HasSubstr("-P0")));
    EXPECT_EQ(directory.read_column("one/tables/models.tsv", "model").cells.size(), 3 * 102);
    const Names answers = directory.read_column("one/tables/verdict.tsv", "answer").cells;
    EXPECT_EQ((Names{answers[0], answers[1], answers[3]}), Names(3, "yes"));
}

TEST(Run, MethodsCountOnlyMeasuredSamplesAsExcluded) {
    const StudyDirectory directory;
    std::string expression = "sample\tA\tB\tC\n";
    std::string clinical = "sample\tos_days\tos_event\n";
    for (int i = 0; i < 80; ++i) {
        if (i < 60)
            expression += format_text("P{}\t{}\t{}\t{}\n", i, 9 - 0.05 * i + i % 3, 5.5 + i * 7 % 5, 4.2 + i * 5 % 7);
        clinical += format_text("P{}\t{}\t{}\n", i, i < 2 ? 0 : 30 * i, i % 4 > 0 ? 1 : 0);
    }
    directory.write_file("e.tsv", expression);
    directory.write_file("c.tsv", clinical);
    directory.write_file("s.toml",
                         "[[cohort]]\nname = 'A'\nrole = 'train'\nexpression = 'e.tsv'\nclinical = 'c.tsv'\n"
                         "time = 'os_days'\nevent = 'os_event'\n[model]\ngrid = []\n");
    directory.run_command({"run", "s.toml", "-o", "out"});
    EXPECT_THAT(read_file_text(directory.get_path("out/methods.md")), HasSubstr("We left out 2 measured samples;"));
}

TEST(Run, RerunReusesValidCacheAndGivesIdenticalResults) {
    const StudyDirectory directory;
    const std::string model = "[model]\ngrid = ['lasso', 'rsf']\n";
    directory.write_simulated_study({"--patients", "120,60", "--genes", "20"}, "s.toml", model);
    EXPECT_THAT(directory.run_command({"run", "sim/s.toml", "-o", "out"}).error_output, Not(HasSubstr("Reused")));
    const std::string cache_contents = read_file_text(directory.get_path("out/.progsig-work"));
    directory.write_file("sim/s.toml",
                         read_file_text(directory.get_path("sim/s.toml")) + "[report]\nhigh_colour = '#aa00aa'\n");
    EXPECT_THAT(directory.run_command({"run", "sim/s.toml", "-o", "out"}).error_output, HasSubstr("Reused"));
    EXPECT_TRUE(read_file_text(directory.get_path("out/.progsig-work")) == cache_contents);
    EXPECT_THAT(read_file_text(directory.get_path("out/figures/kaplan_meier.svg")), HasSubstr("#aa00aa"));
    directory.run_command({"run", "sim/s.toml", "-o", "fresh"});
    EXPECT_THAT(directory.find_differing_files("out", "fresh"), IsEmpty());

    directory.write_simulated_study({"--patients", "120,60", "--genes", "20", "--seed", "2"}, "s.toml", model);
    EXPECT_THAT(directory.run_command({"run", "sim/s.toml", "-o", "out"}).error_output, Not(HasSubstr("Reused")));
}

TEST(Run, FailedRunPreservesPreviousResults) {
    const StudyDirectory directory;
    directory.write_simulated_study({"--patients", "100,50", "--genes", "20"}, "s.toml", "[model]\ngrid = ['ridge']\n");
    directory.run_command({"train", "sim/s.toml", "-o", "out"});
    const auto original_files = directory.read_files("out");
    directory.write_file("sim/s.toml", read_file_text(directory.get_path("sim/s.toml")) + "[screen]\np = 1e-30\n");
    EXPECT_THAT(directory.run_rejected_command({"train", "sim/s.toml", "-o", "out"}),
                HasSubstr("the screen's p = 1e-30 left none"));
    EXPECT_TRUE(directory.read_files("out") == original_files);
    EXPECT_THAT(directory.run_rejected_command({"check", "sim/s.toml", "-o", "sim/Sim1.clinical.tsv"}),
                HasSubstr("is an input"));
}

TEST(Run, OutputIsAtomicUnderSignalOrWriteFailure) {
    const StudyDirectory directory;
    directory.write_simulated_study({"--patients", "100,50", "--genes", "20"}, "s.toml",
                                    "[model]\ngrid = ['ridge']\n[screen]\np = 1\n");
    directory.run_command({"train", "sim/s.toml", "-o", "second", "--seed", "2"});
    directory.run_command({"train", "sim/s.toml", "-o", "out"});
    const auto original_files = directory.read_files("out");
    const auto run_with_shell_prefix = [&](const std::string& prefix) {
        return testing::run_shell_command(format_text("cd '{}' && {} '{}' train sim/s.toml -o out --seed 2 2>/dev/null",
                                                      directory.get_path(), prefix, get_program_path()));
    };
    EXPECT_NE(run_with_shell_prefix("trap '' XFSZ && ulimit -f 4 &&"), 0);
    EXPECT_TRUE(directory.read_files("out") == original_files);
    for (int milliseconds = 10; milliseconds < 120; milliseconds += 7) {
        run_with_shell_prefix(
            format_text("exec timeout -s {} {}", milliseconds % 2 == 0 ? "KILL" : "INT", milliseconds / 1000.0));
        EXPECT_TRUE(directory.read_files("out") == original_files ||
                    directory.read_files("out") == directory.read_files("second"))
            << milliseconds;
    }
}

TEST(Predict, ReproducesTrainingScoresForEachModelType) {
    for (const char* model : {"lasso", "rsf", "gbm"}) {
        const StudyDirectory directory;
        directory.write_simulated_study({"--patients", "120,50", "--genes", "15", "--effect-size", "0.5"}, "s.toml",
                                        format_text("[model]\ngrid = ['ridge']\nsave = '{}'\n", model));
        directory.run_command({"train", "sim/s.toml", "-o", "out"});
        directory.run_command({"predict", "out/model.json", "sim/Sim2.expression.tsv", "-o", "scores.tsv"});
        const Names training_scores = directory.read_column("out/tables/scores.tsv", "score").cells;
        EXPECT_EQ(directory.read_column("scores.tsv", "score").cells,
                  Names(training_scores.end() - 50, training_scores.end()))
            << model;
    }
}

TEST(Predict, RequiresReferenceForSinglePatientAndLimitsMissingWeight) {
    const StudyDirectory directory;
    directory.write_file("m.json", R"({"format_version": 1, "model": "lasso", "genes": ["A", "B", "C"], "cut_off": 1,
        "score": {"kind": "linear", "coefficients": [1, -0.5, 0.25]},
        "baseline": {"slope": 1, "centre": 0, "years": [0, 1], "cumulative_hazard": [0, 0.1]},
        "references": [{"name": "TCGA", "patients": 30, "mean": [5, 6, 7], "sd": [2, 1, 1]}]})");
    directory.write_file("one.tsv", "gene\tP1\nB\t5.5\nA\t7.5\n");
    EXPECT_THAT(directory.run_rejected_command({"predict", "m.json", "one.tsv"}), HasSubstr("--reference"));
    const ProgramResult result =
        directory.run_command({"predict", "m.json", "one.tsv", "--reference", "TCGA", "--horizons", "1"});
    // 1.25 + 0.25, and exp(-0.1 exp(1.5)).
    EXPECT_THAT(result.output, HasSubstr("P1\t1.5\thigh\t0.638"));
    EXPECT_THAT(result.error_output, HasSubstr("C (14%)"));
    directory.write_file("few.tsv", "gene\tP1\nB\t5.5\nC\t7.5\n");
    EXPECT_THAT(directory.run_rejected_command({"predict", "m.json", "few.tsv", "--reference", "TCGA"}),
                HasSubstr("57.1% of its weight"));
    directory.write_file("ids.tsv", "gene\tP1\nX\t5.5\nY\t7.5\n");
    EXPECT_THAT(directory.run_rejected_command({"predict", "m.json", "ids.tsv", "--reference", "TCGA"}),
                HasSubstr("id_map"));
}

TEST(Check, SummarisesStudyGeneratedByInit) {
    const StudyDirectory directory;
    for (const char* name : {"tcga", "geo"}) {
        directory.write_file(format_text("{}.expr.tsv.gz", name),
                             "gene\ta\tb\tc\nA\t1.5\t2.5\t3.5\nB\t2.5\t1.5\t0.5\n");
        directory.write_file(format_text("{}.clin.tsv", name),
                             "id\tos_days\tos_months\tos_event\na\t300\t10\t1\nb\t600\t20\t0\nc\tNA\tNA\t1\n");
    }
    directory.run_command({"init", "-o", "study.toml"});
    const std::string text = directory.run_command({"check", "study.toml"}).output;
    EXPECT_THAT(text, HasSubstr("GEO: 1 sample"));
    EXPECT_THAT(text, HasSubstr("candidates: 2; a grid of 101 models"));
    EXPECT_THAT(text, HasSubstr("\nInterpretation\n  input"));
    EXPECT_THAT(text, HasSubstr("the convention for 'os_event'"));
    directory.run_command({"init", "--recipe", "tmb-mirna", "tcga.expr.tsv.gz", "tcga.clin.tsv", "-o", "tmb.toml"});
    EXPECT_THAT(directory.run_rejected_command({"check", "tmb.toml"}),
                HasSubstr("which no train or validate cohort has"));
    EXPECT_THAT(directory.run_command({"init", "--recipe", "irls"}).output, HasSubstr("recipe = \"irls\""));
}

TEST(Screen, StudyFileAndDataFilesGiveEqualStatistics) {
    const StudyDirectory directory;
    directory.write_simulated_study({"--genes", "25"}, "s.toml", "");
    directory.run_command({"screen", "sim/s.toml", "-o", "a.tsv"});
    directory.run_command({"screen", "sim/Sim1.expression.tsv", "sim/Sim1.clinical.tsv", "-o", "b.tsv"});
    EXPECT_EQ(directory.read_column("a.tsv", "feature").cells, directory.read_column("b.tsv", "feature").cells);
    EXPECT_TRUE(are_all_near(directory.read_column("a.tsv", "z").parse_numbers(),
                             directory.read_column("b.tsv", "z").parse_numbers(), 1e-6));
}

TEST(RealStudies, IrlsExampleValidatesAndReusedIdsAreNotDuplicates) {
    NEEDS_REAL_DATA();
    const StudyDirectory directory;
    EXPECT_EQ(
        run_and_read_summary_answers(directory, {"irls-example/Training_Dataset", "irls-example/Testing_Dataset1",
                                                 "irls-example/Testing_Dataset2", "irls-example/Testing_Dataset3"})[0],
        "yes");
    EXPECT_EQ(directory.read_column("out/tables/cohorts.tsv", "patients").parse_numbers(),
              (Vector{300, 100, 100, 100}));
}

TEST(RealStudies, GliomaModelGeneralisesFromRnaSeqToArrays) {
    NEEDS_REAL_DATA();
    const StudyDirectory directory;
    EXPECT_EQ(run_and_read_summary_answers(directory,
                                           {"glioma/TCGA-GBM", "glioma/Freije", "glioma/Phillips", "glioma/Nutt"})[0],
              "yes");
    EXPECT_THAT(read_file_text(directory.get_path("out/tables/excluded.tsv")),
                HasSubstr("not measured in this cohort"));
}

TEST(RealStudies, WeakColorectalSignalFailsValidation) {
    NEEDS_REAL_DATA();
    const StudyDirectory directory;
    EXPECT_NE(run_and_read_summary_answers(directory,
                                           {"crc/TCGA-COADREAD", "crc/GSE24549", "crc/GSE24550", "crc/GSE16125"})[0],
              "yes");
}

TEST(RealStudies, DetectsDuplicatePatientsAcrossCohorts) {
    NEEDS_REAL_DATA();
    const StudyDirectory directory;
    directory.write_file("study.toml", format_real_study({"crc/GSE24549", "crc-738/GSE30378"}));
    EXPECT_THAT(directory.run_command({"check", "study.toml"}).output,
                HasSubstr("GSE30378 shares 83 patients with GSE24549"));
    // Distinct patients in these cohorts are highly correlated because of unexpressed genes.
    directory.write_file("study.toml",
                         format_real_study({"melanoma-ici/Hugo", "melanoma-ici/Nathanson", "melanoma-ici/Van_Allen"}));
    EXPECT_THAT(directory.run_command({"check", "study.toml"}).output, Not(HasSubstr("shares")));
}

TEST(Init, TrainsOnLargestCohortAndDetectsSurvivalOnlyClinicalTable) {
    NEEDS_REAL_DATA();
    Names arguments = {"init"};
    for (const std::string name : {"GSE58644", "GSE86166"})
        for (const char* suffix : {".clin.tsv", ".expr.tsv.gz"})
            arguments.push_back(get_data_path("cohorts/breast-17/" + name) + suffix);
    const std::string study = StudyDirectory().run_command(arguments).output;
    EXPECT_THAT(study, HasSubstr("name = \"GSE86166\"\nrole = \"train\""));
    EXPECT_THAT(study, HasSubstr("GSE58644.clin.tsv\"\ntime = \"surv_months\""));
}

TEST(Example, ReportsInstallCommandForMissingData) {
    EXPECT_THAT(StudyDirectory().run_rejected_command({"example", "irls"}),
                HasSubstr("progsig resources get example_irls"));
}
}  // namespace
}  // namespace progsig::testing
