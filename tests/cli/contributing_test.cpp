// Runs the snippets of CONTRIBUTING.md, which tests/CMakeLists.txt extracts and compiles.
#include "io/formats/formats.hpp"
#include "learn/grid.hpp"
#include "report/section.hpp"
#include "support/data.hpp"
#include "support/simulated.hpp"

namespace progsig {
Fit fit_votes(const TrainingSet& data, const LearnOptions& options);
bool is_panel_export(std::string_view text);
Measurements parse_panel_export(const TableText& text, const AssayOptions& options);
Section follow_up_section(const Results& results);

namespace {
TEST(Contributing, LearnerSnippetRecoversSignsOfEffects) {
    const FitResult fit =
        fit_learner({"votes", fit_votes}, testing::simulate_training_set(200, 2, {1, -1}, 1), {0, 1}, {});
    EXPECT_EQ(std::get<LinearScorer>(fit.value().scorer).coefficients, (Vector{1, -1}));
}

TEST(Contributing, ReaderSnippetParsesItsFormat) {
    const testing::TemporaryDirectory directory;
    const FileSet files(
        directory.write_file("panel.txt", "[Panel] run 7\ngene\tA\tB\tC\nCD8A\t1.5\t2\t3\nGZMB\t4\t5\t6\n"));
    const TableText text = read_table_text(files, "", Decimal::detect);
    ASSERT_TRUE(is_panel_export(text.bytes.view));
    const Measurements measurements = parse_panel_export(text, {});
    const Assay& assay = measurements.assay;
    EXPECT_EQ(assay.features, (Names{"CD8A", "GZMB"}));
    EXPECT_EQ(assay.values, Matrix(3, 2, {1.5, 2, 3, 4, 5, 6}));
    EXPECT_EQ(measurements.metadata.scale, Scale::linear);
}

TEST(Contributing, FigureSnippetDrawsHistogram) {
    Table scores(Names{"time"});
    for (int years = 1; years <= 20; ++years) scores.add_row({years});
    Results results;
    results.tables.push_back({"scores", scores});
    const Figure figure = follow_up_section(results).figures.at(0);
    EXPECT_EQ(figure.name, "follow_up");
    EXPECT_GT(figure.draw(results).shapes.size(), 5);
}
}  // namespace
}  // namespace progsig
