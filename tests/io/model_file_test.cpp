#include "io/model_file.hpp"

#include "core/errors.hpp"
#include "io/checksum.hpp"
#include "io/output.hpp"
#include "support/data.hpp"

namespace progsig::testing {
namespace {
// Every later release must read this text unchanged.
constexpr const char* version_1_model =
    R"({"format_version": 1, "model": "lasso", "assay": "expression", "outcome": "os",
    "outcome_kind": "survival", "scaling": "z-scores", "cut_off": 0.25, "genes": ["A", "B"], "over": ["", "C"],
    "score": {"kind": "linear", "intercept": 0, "coefficients": [0.5, -2]}, "importance": [0.5, 2],
    "baseline": {"slope": 1, "centre": 0, "years": [0, 1, 2], "cumulative_hazard": [0, 0.1, 0.3]},
    "references": [{"name": "TCGA", "patients": 30, "mean": [5, 0.5], "sd": [2, 0.5]}], "provenance": {"seed": "1"}})";

std::string make_edited_model(const std::string& from, const std::string& to) {
    std::string text = version_1_model;
    return text.replace(text.find(from), from.size(), to);
}

TEST(ModelFile, RoundTripsFormatVersion1) {
    const Signature signature = parse_model(format_model(parse_model(version_1_model, "m")), "m");
    EXPECT_EQ(get_feature_names(signature.features), (Names{"A", "B>C"}));
    EXPECT_EQ(compute_scores(signature.scorer, Matrix(1, 2, Vector{2, 1})), Vector{-1});
    EXPECT_EQ(signature.cut_off, 0.25);
    EXPECT_NEAR(signature.risk.predict_survival(std::log(2.0), 2), std::exp(-0.6), 1e-12);
    EXPECT_EQ(signature.references.at(0).scaling.at(0).sd, 2);
    EXPECT_EQ(signature.provenance.at("seed"), "1");
}

TEST(ModelFile, RejectsInvalidModelWithCause) {
    EXPECT_ERROR(parse_model("{", "m.json"), InputError, "m.json");
    EXPECT_ERROR(parse_model(make_edited_model("[0.5, -2]", "[0.5]"), "m"), InputError, "coefficients");
    EXPECT_ERROR(parse_model(make_edited_model("version\": 1", "version\": 99"), "m"), InputError, "99");
    const std::string cyclic_tree = R"({"kind": "trees", "roots": [0], "feature": [0], "left": [0], "value": [1]})";
    EXPECT_THROW(
        (void)parse_model(
            make_edited_model(R"({"kind": "linear", "intercept": 0, "coefficients": [0.5, -2]})", cyclic_tree), "m"),
        InputError);
}

TEST(Output, EscapesSpreadsheetFormulas) {
    Table table({"sample", "score"});
    table.add_row({"=SUM(A1)", -1.5});
    EXPECT_EQ(table_text(table), "sample\tscore\n'=SUM(A1)\t-1.5\n");
}

// FIPS 180-2, appendix B.1.
TEST(Checksum, FileDigestMatchesTestVector) {
    const TemporaryDirectory temporary_directory;
    EXPECT_EQ(compute_input_sha256(temporary_directory.write_file("a", "abc")),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}
}  // namespace
}  // namespace progsig::testing
