#include <map>

#include "io/text_table.hpp"
#include "stats/summary.hpp"
#include "support/program.hpp"

namespace progsig {
namespace {
/// Returns each model's C-indices in the validation cohorts.
std::map<std::string, Vector> read_validation_c_indices(const std::string& path) {
    const TextTable table = read_text_table(path);
    const Vector c_index = table.parse_numbers("c_index");
    std::map<std::string, Vector> by_model;
    for (size_t i = 0; i < table.row_count(); ++i)
        if (table.get_cells("cohort")[i] != "train") by_model[table.get_cells("model")[i]].push_back(c_index[i]);
    return by_model;
}

// The reference is the script of Liu et al. (2022). Its forward stepwise search performs no selection and its forest's
// selection is a single random draw, so the models that depend on either are excluded.
TEST(GridAgreement, MeanValidationCIndexMatchesReferenceScript) {
    NEEDS_REAL_DATA();
    const testing::TemporaryDirectory temp_directory;
    const testing::ProgramResult result =
        run_program(temp_directory, {"train", testing::get_data_path("bench/study.toml"), "-o", "out"});
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    const auto actual = read_validation_c_indices(temp_directory.get_path("out/tables/models.tsv"));
    ASSERT_EQ(actual.size(), 101);
    Vector absolute_differences;
    for (const auto& [model, c_indices] :
         read_validation_c_indices(testing::get_data_path("expected/grid/bench.tsv"))) {
        ASSERT_EQ(actual.at(model).size(), c_indices.size()) << model;
        if (model.starts_with("rsf+") || model.ends_with("stepcox-forward")) continue;
        absolute_differences.push_back(std::abs(compute_mean(actual.at(model)) - compute_mean(c_indices)));
    }
    EXPECT_EQ(absolute_differences.size(), 79);
    EXPECT_LT(compute_mean(absolute_differences), 0.01);
}
}  // namespace
}  // namespace progsig
