// End-to-end tests of the recipes pairs, mem-ipm and tmb-mirna.
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/assay_reader.hpp"
#include "io/output.hpp"
#include "io/text_table.hpp"
#include "support/program.hpp"

namespace progsig {
namespace {
using ::testing::HasSubstr;
using ::testing::IsSubsetOf;
using ::testing::IsSupersetOf;

class RecipeRun : public ::testing::Test {
protected:
    /// Expects exit code 0, stores standard output in `last_output` and returns standard error.
    std::string run_command(const Names& arguments) {
        const auto result = testing::run_program(temp_directory, arguments);
        EXPECT_EQ(result.exit_code, 0) << result.error_output;
        last_output = result.output;
        return result.error_output;
    }
    [[nodiscard]] TextTable read_output_table(const std::string& name) const {
        return read_text_table(temp_directory.get_path("out/tables/" + name + ".tsv"));
    }
    [[nodiscard]] static TextTable filter_rows(const TextTable& source_table, const char* column,
                                               std::string_view value) {
        return source_table.select_rows(find_indices(
            source_table.row_count(), [&](size_t i) { return source_table.get_cells(column)[i] == value; }));
    }
    [[nodiscard]] Names read_step_features(std::string_view step) const {
        return filter_rows(read_output_table("step_features"), "step", step).get_cells("feature");
    }
    [[nodiscard]] double read_expected_c_index() const {
        return filter_rows(read_output_table("performance"), "estimate", "expected").parse_numbers("c_index").at(0);
    }
    [[nodiscard]] double read_test_auc() const {
        return filter_rows(read_output_table("model1_classifiers"), "basis", "untouched").parse_numbers("auc").at(0);
    }
    [[nodiscard]] Names read_simulated_features(std::string_view part) const {
        return filter_rows(read_ground_truth(), "part", part).get_cells("feature");
    }
    /// Returns the features whose simulated log hazard ratio has the sign of `sign`.
    [[nodiscard]] Names read_features_with_effect(double sign) const {
        const TextTable source_table = read_ground_truth();
        const Vector effects = source_table.parse_numbers("effect");
        return select_elements(source_table.get_cells("feature"),
                               find_indices(source_table.row_count(), [&](size_t i) { return sign * effects[i] > 0; }));
    }
    [[nodiscard]] std::string read_report() const {
        return testing::read_file_text(temp_directory.get_path("out/report.html"));
    }
    [[nodiscard]] TextTable read_ground_truth() const {
        return read_text_table(temp_directory.get_path("out/data/truth.tsv"));
    }

    /// Writes a study of one real TCGA cohort, with `extra_settings` appended.
    void write_tcga_study(const char* recipe, const std::string& directory, const std::string& extra_settings) const {
        temp_directory.write_file("study.toml",
                                  format_text("recipe = '{}'\n[[cohort]]\nname = 'TCGA'\nrole = 'train'\n"
                                              "clinical = '{}/clinical.tsv'\ntime = 'OS.time'\ntime_unit = 'days'\n"
                                              "event = 'OS'\n{}\n",
                                              recipe, directory, extra_settings));
    }

    testing::TemporaryDirectory temp_directory;
    std::string last_output;
};

TEST_F(RecipeRun, PairsRecoversSimulatedLncRnasAndScoreIsScaleInvariant) {
    EXPECT_THAT(run_command({"demo", "--recipe", "pairs", "-o", "out"}), HasSubstr("Sim2: the prevalence of"));
    EXPECT_THAT(read_step_features("immune-lncrnas"),
                ::testing::UnorderedElementsAreArray(read_simulated_features("regulator")));
    EXPECT_GT(read_expected_c_index(), 0.62);
    EXPECT_THAT(read_report(), HasSubstr("Lasso selection frequencies"));

    const Assay training = read_assay(temp_directory.get_path("out/data/Sim1.expression.tsv"));
    const NameIndex genes(training.features);
    const TextTable screened = read_output_table("stability");
    for (const std::string& pair : screened.get_cells("feature")) {
        const Indices gene_indices = genes.find_each(split_string(pair, '>'));
        const auto row_indices = find_indices(400, [&](size_t i) {
            return training.values(i, gene_indices.at(0)) > training.values(i, gene_indices.at(1));
        });
        EXPECT_THAT(row_indices.size(), ::testing::AllOf(::testing::Gt(80), ::testing::Lt(320))) << pair;
    }

    const TextTable scores = filter_rows(read_output_table("scores"), "cohort", "Sim2");
    Assay patient = read_assay(temp_directory.get_path("out/data/Sim2.expression.tsv")).select_samples({7});
    for (double& value : patient.values.values()) value = 3.7 * std::exp(value / 2);
    temp_directory.write_file("patient.tsv", format_assay(patient));
    run_command({"predict", "out/model.json", "patient.tsv"});
    const TextTable single_prediction = parse_text_table(last_output, "output");
    EXPECT_EQ(single_prediction.get_cells("score"), Names{scores.get_cells("score")[7]});
    EXPECT_EQ(single_prediction.get_cells("group"), Names{scores.get_cells("group")[7]});
    EXPECT_GT(single_prediction.parse_numbers("survival_1y").at(0),
              single_prediction.parse_numbers("survival_3y").at(0));
}

TEST_F(RecipeRun, MemIpmRecoversMetastasisGenesThenImmuneGenes) {
    run_command({"demo", "--recipe", "mem-ipm", "-o", "out"});
    EXPECT_THAT(read_step_features("metastasis-genes"),
                ::testing::UnorderedElementsAreArray(read_simulated_features("metastasis")));
    EXPECT_THAT(read_output_table("model1_coefficients").get_cells("feature"),
                IsSupersetOf(read_features_with_effect(1)));
    EXPECT_THAT(read_output_table("coefficients").get_cells("feature"), IsSupersetOf(read_features_with_effect(-1)));
    EXPECT_THAT(read_output_table("coefficients").get_cells("feature"), IsSubsetOf(read_step_features("immune-genes")));
    EXPECT_GT(read_expected_c_index(), 0.68);
    EXPECT_THAT(read_report(), HasSubstr("Earlier model 1: MEM"));

    run_command({"predict", "out/model1.json", "out/data/Sim4.expression.tsv"});
    EXPECT_EQ(parse_text_table(last_output, "output").get_cells("score"),
              filter_rows(read_output_table("model1_scores"), "cohort", "Sim4").get_cells("score"));
}

TEST_F(RecipeRun, TmbMirnaClassifiesTmbAndPredictsSurvival) {
    run_command({"demo", "--recipe", "tmb-mirna", "-o", "out"});
    const TextTable mirnas = filter_rows(read_ground_truth(), "type", "miRNA");
    const Names drivers = intersect_names(
        compute_name_union(read_features_with_effect(1), read_features_with_effect(-1)), mirnas.get_cells("feature"));
    EXPECT_GE(intersect_names(read_step_features("tmb-mirnas"), drivers).size(), 4U);  // of 5
    EXPECT_GT(read_test_auc(), 0.85);
    EXPECT_GT(read_expected_c_index(), 0.62);
    run_command({"check", "out/data/study.toml"});
    EXPECT_THAT(last_output, ::testing::ContainsRegex("model TMB: .* classifies tmb_class.* by lasso"));
}

TEST_F(RecipeRun, YoudenRuleWarnsOfMedianFallbackWithoutEarlyEvents) {
    run_command({"simulate", "--patients", "60", "--genes", "20", "--effect-size", "0.5", "-o", "data"});
    const std::string study = testing::read_file_text(temp_directory.get_path("data/study.toml")) +
                              "[model]\ngrid = ['ridge']\ncut_off = 'youden'\n";
    temp_directory.write_file("data/late.toml", study + "cut_off_years = 3\n");
    temp_directory.write_file("data/early.toml", study + "cut_off_years = 0.01\n");
    const auto warning = HasSubstr("The youden rule found no cut-off");
    EXPECT_THAT(run_command({"train", "data/late.toml", "-o", "late"}), ::testing::Not(warning));
    EXPECT_THAT(run_command({"train", "data/early.toml", "-o", "early"}), warning);
}

TEST_F(RecipeRun, PairsRunsOnTcgaChol) {
    NEEDS_REAL_DATA();
    const std::string directory = testing::get_data_path("omics/tcga-chol-matched");
    const std::string matrix = format_text("expression = '{}/mrna_rsem.tsv.gz'\n", directory);
    write_tcga_study("pairs", directory, matrix + "[[discover]]\nname = 'lasso-pairs'\nrounds = 50");
    run_command({"run", "study.toml", "-o", "out"});
    EXPECT_THAT(read_output_table("coefficients").get_cells("feature"), ::testing::Each(HasSubstr(">")));
    EXPECT_THAT(read_report(), HasSubstr("no external cohort"));

    write_tcga_study("pairs", directory, matrix + "[[discover]]\nname = 'tumour-normal'\nlog2_fold_change = 20");
    EXPECT_THAT(testing::run_program(temp_directory, {"train", "study.toml", "-o", "none"}).error_output,
                HasSubstr("step 'tumour-normal': log2_fold_change = 20 excludes all"));
}

TEST_F(RecipeRun, TmbMirnaReachesPublishedAucOnTcgaUcec) {
    NEEDS_REAL_DATA();
    const std::string directory = testing::get_data_path("omics/tcga-ucec-mirna");
    write_tcga_study("tmb-mirna", directory,
                     format_text("mirna = '{0}/mirna_precursor_counts.tsv.gz'\nmutations = '{0}/tmb.tsv'\n"
                                 "split = 0.6\nsplit_by = 'tmb_class'",
                                 directory));
    run_command({"run", "study.toml", "-o", "out"});
    EXPECT_GT(read_test_auc(), 0.827);
    const TextTable classifiers = read_output_table("model1_classifiers");
    const Vector cases = classifiers.parse_numbers("cases");  // training first, test last
    EXPECT_NEAR(cases.front() / (cases.front() + cases.back()), 0.6, 0.015);
    EXPECT_THAT(read_report(), HasSubstr("Earlier model 1: TMB"));
}

// No available real data set records metastasis, so grade IV is used as a proxy.
TEST_F(RecipeRun, MemIpmChainsModelsOnGliomaCohorts) {
    NEEDS_REAL_DATA();
    std::string study =
        "recipe = 'mem-ipm'\n[[discover]]\nname = 'metastasis-genes'\nby = 'grade'\ncases = 'G4'\n"
        "[[discover]]\nname = 'stable-genes'\nmin_frequency = 0.5\nrounds = 50\n"
        "[[model]]\nname = 'MEM'\nouter_folds = 2\n[[model]]\nname = 'IPM'\nouter_folds = 2\n";
    for (const auto& [name, role] :
         {std::pair("Freije", "train"), {"Phillips", "validate"}, {"Vital", "validate"}, {"Nutt", "test"}})
        study += format_text(
            "[[cohort]]\nname = '{0}'\nrole = '{1}'\nexpression = '{2}/{0}.expr.tsv.gz'\n"
            "clinical = '{2}/{0}.clin.tsv'\ntime = 'os_months'\nevent = 'os_event'\n",
            name, role, testing::get_data_path("cohorts/glioma"));
    temp_directory.write_file("study.toml", study);
    run_command({"train", "study.toml", "-o", "out"});
    EXPECT_THAT(read_step_features("metastasis-genes"),
                IsSupersetOf({"CHI3L1", "IGFBP2"}));  // known markers of glioblastoma
    EXPECT_GT(filter_rows(read_output_table("model1_performance"), "estimate", "expected").parse_numbers("lower").at(0),
              0.5);
    EXPECT_THAT(read_output_table("coefficients").get_cells("feature"),
                IsSubsetOf(read_step_features("immune-pathways")));
}
}  // namespace
}  // namespace progsig
