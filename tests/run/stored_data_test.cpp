// Files that a released version saved must open, whole, in this one. See tests/fixtures/format-1/README.md.
#include <toml++/toml.h>

#include <nlohmann/json.hpp>
#include <ranges>
#include <sstream>

#include "core/text.hpp"
#include "io/model_file.hpp"
#include "run/demo.hpp"
#include "study/spec/study.hpp"
#include "support/program.hpp"

namespace progsig::testing {
namespace {
std::string get_fixture_path(const std::string& name) {
    return get_source_path("tests/fixtures/format-1/" + name);
}

/// Returns a stored study file whose inputs are below `directory`.
std::string relocate_study(const std::string& name, const std::string& directory) {
    const std::string text = read_file_text(get_fixture_path(name));
    return text | std::views::split(std::string_view("/study/")) | std::views::join_with(directory) |
           std::ranges::to<std::string>();
}

nlohmann::json convert_toml_to_json(const std::string& text) {
    std::stringstream stream;
    stream << toml::json_formatter(toml::parse(text));
    return nlohmann::json::parse(stream);
}

/// `actual` may have further fields.
void expect_contains_fields(const nlohmann::json& actual, const nlohmann::json& expected) {
    const nlohmann::json actual_fields = actual.flatten();
    const nlohmann::json expected_fields = expected.flatten();
    ASSERT_GT(expected_fields.size(), 20);
    for (const auto& [pointer, value] : expected_fields.items())
        EXPECT_EQ(actual_fields.value(pointer, nlohmann::json("no such field")), value) << pointer;
}

/// Numbers are printed to 10 digits, and agree to rounding between instruction sets.
void expect_equal_predictions(const std::string& actual, const std::string& expected) {
    const Names actual_lines = split_string(actual, '\n');
    const Names expected_lines = split_string(expected, '\n');
    ASSERT_EQ(actual_lines.size(), expected_lines.size());
    ASSERT_EQ(actual_lines[0], expected_lines[0]);
    for (size_t row = 1; row + 1 < expected_lines.size(); ++row) {
        const Names actual_cells = split_string(actual_lines[row], '\t');
        const Names expected_cells = split_string(expected_lines[row], '\t');
        for (size_t column = 0; column < expected_cells.size(); ++column) {
            const bool is_text = column == 0 || column == 2;  // sample, group
            if (is_text)
                EXPECT_EQ(actual_cells.at(column), expected_cells[column]);
            else
                EXPECT_NEAR(std::stod(actual_cells.at(column)), std::stod(expected_cells[column]), 1e-8);
        }
    }
}

class StoredModel : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Format1, StoredModel,
                         ::testing::Values("linear", "trees", "logistic-units", "radial-units", "pairs"));

TEST_P(StoredModel, GivesStoredScoresAgainstStoredReference) {
    const ProgramResult result =
        run_program(TemporaryDirectory(), {"predict", get_fixture_path("models/" + GetParam() + ".json"),
                                           get_fixture_path("Sim2.expression.tsv"), "--reference", "Sim1"});
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    expect_equal_predictions(result.output, read_file_text(get_fixture_path("models/" + GetParam() + ".scores.tsv")));
}

TEST_P(StoredModel, KeepsEveryFieldWhenReadAndWritten) {
    const std::string text = read_file_text(get_fixture_path("models/" + GetParam() + ".json"));
    nlohmann::json expected = nlohmann::json::parse(text);
    expected.erase("format_version");
    expect_contains_fields(nlohmann::json::parse(format_model(parse_model(text, GetParam()))), expected);
}

TEST(StoredStudy, TrainsWithEveryStoredSetting) {
    const TemporaryDirectory directory;
    const std::string text = relocate_study("study.resolved.toml", get_fixture_path(""));
    const ProgramResult result =
        run_program(directory, {"train", directory.write_file("study.toml", text), "-o", "out"});
    ASSERT_EQ(result.exit_code, 0) << result.error_output;
    expect_contains_fields(convert_toml_to_json(read_file_text(directory.get_path("out/study.resolved.toml"))),
                           convert_toml_to_json(text));
    const ProgramResult predictions = run_program(
        directory, {"predict", "out/model.json", get_fixture_path("Sim2.expression.tsv"), "--reference", "Sim1"});
    expect_equal_predictions(predictions.output, read_file_text(get_fixture_path("models/linear.scores.tsv")));
}

TEST(StoredStudy, KeepsEverySettingOfEachRecipe) {
    for (const std::string recipe : {"irls", "iamips", "pairs", "mem-ipm", "tmb-mirna"}) {
        SCOPED_TRACE(recipe);
        const TemporaryDirectory directory;
        const std::string path = write_demo_study(recipe, directory.get_path(recipe + "/data"), 1);
        const std::string text = relocate_study("recipes/" + recipe + ".resolved.toml", directory.get_path());
        expect_contains_fields(convert_toml_to_json(read_study_spec(Settings::parse_toml(text, path)).resolved_toml),
                               convert_toml_to_json(text));
    }
}
}  // namespace
}  // namespace progsig::testing
