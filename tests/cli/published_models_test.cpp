// The model files under models/. Expected scores: the published formulas evaluated in R 4.2.2.
#include "core/names.hpp"
#include "io/text_table.hpp"
#include "stats/roc.hpp"
#include "support/program.hpp"

namespace progsig {
namespace {
using testing::are_all_near;

testing::ProgramResult run_published_model(const std::string& model, const std::string& matrix) {
    return testing::run_program(testing::TemporaryDirectory(),
                                {"predict", testing::get_source_path("models/" + model + ".json"), matrix});
}

TextTable read_published_model_scores(const std::string& model, const std::string& matrix) {
    const auto result = run_published_model(model, matrix);
    EXPECT_EQ(result.exit_code, 0) << result.error_output;
    return parse_text_table(result.output, "output");
}

Vector get_first_three_scores(const TextTable& table) {
    return select_elements(table.parse_numbers("score"), {0, 1, 2});
}

TEST(PublishedModels, ScoresSinglePatientFromUnscaledValues) {
    const testing::TemporaryDirectory temp_directory;
    const std::string patient = temp_directory.write_file(
        "one.tsv", "mirna\tP\nhsa-miR-1301-3p\t2.5\nhsa-miR-139-5p\t4\nhsa-miR-146a-5p\t10\n");
    EXPECT_TRUE(
        are_all_near(read_published_model_scores("ucec-prs", patient).parse_numbers("score"), {-1.453445128}, 1e-8));
}

// Nine tumours at 8, nine at 10 and one pair at 8.5 and 9.5 in every gene: the z-scores are -+1 and -+0.5 over the
// standard deviation, so a score is that times the sum of the coefficients.
TEST(PublishedModels, StandardisesGenesWithinInputFile) {
    std::string matrix = "gene";
    for (int i = 0; i < 20; ++i) matrix += "\tS" + std::to_string(i);
    for (const char* gene : {"BAMBI", "F13A1", "LCN2", "CDKN2A", "SLIT2", "CLU"}) {
        matrix += std::string("\n") + gene;
        for (int i = 0; i < 9; ++i) matrix += "\t10\t8";
        matrix += "\t9.5\t8.5";
    }
    const testing::TemporaryDirectory temp_directory;
    const std::string path = temp_directory.write_file("expr.tsv", matrix + "\n");
    const double z = 1 / std::sqrt(18.5 / 19);
    const TextTable mem = read_published_model_scores("mem", path);
    EXPECT_TRUE(are_all_near(get_first_three_scores(mem), {0.2138 * z, -0.2138 * z, 0.2138 * z}, 1e-8));
    EXPECT_THAT(mem.get_cells("group"), ::testing::Contains("high").Times(9));
    EXPECT_NEAR(read_published_model_scores("ipm", path).parse_numbers("score").front(), -0.3759 * z, 1e-8);
}

TEST(PublishedModels, MatchesReferenceScoresOnCptacColon) {
    NEEDS_REAL_DATA();
    const TextTable iamips =
        read_published_model_scores("iamips", testing::get_data_path("omics/cptac-colon/mirna_mature_log2.tsv.gz"));
    ASSERT_EQ(iamips.row_count(), 105U);
    EXPECT_TRUE(are_all_near(get_first_three_scores(iamips), {-0.423143594, 0.136255210, -0.105020257}, 1e-8));
    EXPECT_THAT(iamips.get_cells("group"), ::testing::Contains("high").Times(40));

    const std::string genes = testing::get_data_path("omics/cptac-colon/mrna_log2.tsv.gz");
    EXPECT_TRUE(are_all_near(get_first_three_scores(read_published_model_scores("mem", genes)),
                             {0.893959408, 0.329978662, -0.386300023}, 1e-8));
    EXPECT_THAT(run_published_model("ipm", genes).error_output,
                ::testing::HasSubstr("SLIT2 (24%)"));  // not measured there
}

TEST(PublishedModels, MatchesReferenceScoresOnCptacUcec) {
    NEEDS_REAL_DATA();
    const std::string matrix = testing::get_data_path("omics/cptac-ucec/mirna_mature_log2.tsv.gz");
    EXPECT_TRUE(are_all_near(get_first_three_scores(read_published_model_scores("ucec-prs", matrix)),
                             {0.348952048, 0.526146200, -0.106269157}, 1e-8));
    const TextTable tmb_scores = read_published_model_scores("ucec-tmb", matrix);
    EXPECT_TRUE(are_all_near(get_first_three_scores(tmb_scores), {-3.04544188, -0.42036899, -0.73521769}, 1e-7));

    TextTable clinical = read_text_table(testing::get_data_path("omics/cptac-ucec/clinical.tsv"));
    clinical = clinical.select_rows(NameIndex(clinical.get_cells("sample")).find_each(tmb_scores.get_cells("sample")));
    Vector is_high_tmb = clinical.parse_numbers("Log2_variant_per_Mbp");
    const Indices tumour_indices =
        find_indices(is_high_tmb.size(), [&](size_t i) { return !std::isnan(is_high_tmb[i]); });
    for (double& burden : is_high_tmb) burden = burden >= std::log2(10) ? 1 : 0;
    ASSERT_EQ(tumour_indices.size(), 90U);
    EXPECT_NEAR(compute_auc(select_elements(tmb_scores.parse_numbers("score"), tumour_indices),
                            select_elements(is_high_tmb, tumour_indices))
                    .value,
                0.8009841, 1e-6);
}
}  // namespace
}  // namespace progsig
