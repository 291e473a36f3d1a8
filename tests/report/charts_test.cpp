#include <pugixml.hpp>

#include "core/format.hpp"
#include "core/random.hpp"
#include "report/charts/cohort_panels.hpp"
#include "report/charts/dendrogram.hpp"
#include "report/charts/heat_map.hpp"
#include "report/charts/sets.hpp"
#include "report/charts/survival_curves.hpp"
#include "report/figure_checks.hpp"

namespace progsig::testing {
namespace {
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

struct ChartCase {
    const char* name;
    size_t category_count;
    size_t group_count;
    std::string label_prefix;
    double scale = 1;  // of the values
};

PROGSIG_COLUMNS(ChartColumns, (text, category, group), (number, x, value, lower, upper), (p_value, p));

Table make_chart_table(const ChartCase& chart_case, size_t repeat_count) {
    Random random(1, "charts");
    TypedTable<ChartColumns> table;
    for (size_t c = 0; c < chart_case.category_count; ++c)
        for (size_t g = 0; g < chart_case.group_count; ++g)
            for (size_t r = 0; r < repeat_count; ++r) {
                const double value = chart_case.scale * std::exp(0.4 * random.draw_normal() + 0.2 * g);
                table.add_row({format_text("{} {}", chart_case.label_prefix, c),
                               format_text("{} group {}", chart_case.label_prefix, g), c + 0.03 * r, value, 0.8 * value,
                               1.3 * value, std::pow(random.draw_uniform(), 4)});
            }
    return table;
}

std::vector<Drawing> draw_all_charts(const ChartCase& chart_case) {
    const Table single_values = make_chart_table(chart_case, 1);
    const Table repeated_values = make_chart_table(chart_case, 30);
    const Table first_group = select_first_levels(single_values, ChartColumns::group, 1);
    const Axis value_axis{chart_case.label_prefix + " value"};
    Plot boxes = make_distribution_chart(
        repeated_values,
        {.category = ChartColumns::category, .value = ChartColumns::value, .group = ChartColumns::group}, value_axis);
    add_p_values(boxes, first_group, ChartColumns::category, ChartColumns::p);
    HeatMap map = make_heat_map(single_values, ChartColumns::category, ChartColumns::group, ChartColumns::value,
                                {chart_case.label_prefix});
    map.tracks = {{.name = chart_case.label_prefix, .levels = map.column_names}};
    for (size_t i = 1; i < chart_case.category_count; ++i) map.row_merge_heights.push_back(1.0 + i * 7 % 5);
    for (size_t j = 1; j < chart_case.group_count; ++j) map.column_merge_heights.push_back(1.0 + j * 7 % 5);
    return {
        arrange(make_line_chart(
            single_values,
            {ChartColumns::x, ChartColumns::value, ChartColumns::group, ChartColumns::lower, ChartColumns::upper},
            value_axis, value_axis)),
        arrange(make_scatter_chart(repeated_values,
                                   {ChartColumns::x, ChartColumns::value, ChartColumns::group, ChartColumns::category},
                                   value_axis, value_axis)
                    .add_note("r = 0.50")),
        arrange(make_bar_chart(single_values, {ChartColumns::category, ChartColumns::value, ChartColumns::group},
                               value_axis)),
        arrange(make_bar_chart(single_values,
                               {.category = ChartColumns::category,
                                .value = ChartColumns::value,
                                .group = ChartColumns::group,
                                .stacked = true},
                               value_axis)),
        arrange(make_bar_chart(first_group,
                               {.category = ChartColumns::category, .value = ChartColumns::value, .horizontal = true},
                               value_axis)),
        arrange(make_dot_chart(first_group,
                               {.category = ChartColumns::category,
                                .value = ChartColumns::value,
                                .colour_value = ChartColumns::p,
                                .size = ChartColumns::x,
                                .stem_origin = 0},
                               value_axis)),
        arrange(boxes),
        arrange(make_distribution_chart(
            repeated_values,
            {.category = ChartColumns::group, .value = ChartColumns::value, .violin = true, .strip = true},
            value_axis)),
        arrange(make_forest_plot(
            select_first_levels(single_values, ChartColumns::category, 8),
            {.label = ChartColumns::category, .estimate = ChartColumns::value, .group = ChartColumns::group})),
        arrange(map.show_values()),
        arrange(make_facet_panels(
            repeated_values, ChartColumns::group,
            [&](const Table& rows) { return histogram(rows.numbers(ChartColumns::value), value_axis); })),
    };
}

class EveryChart : public ::testing::TestWithParam<ChartCase> {};

TEST_P(EveryChart, IsLegibleAtAJournalWidthAndWellFormed) {
    size_t chart_number = 0;
    for (const Drawing& drawing : draw_all_charts(GetParam())) {
        SCOPED_TRACE(++chart_number);
        EXPECT_TRUE(is_legible(drawing));
        EXPECT_THAT(drawing.width, ::testing::AnyOf(single_column_width, wide_column_width, double_column_width));
        pugi::xml_document document;
        ASSERT_TRUE(document.load_string(render_svg(drawing).c_str()));
        EXPECT_TRUE(document.select_nodes("//script | //@onload").empty());
        EXPECT_EQ(document.select_nodes("//text").size(), get_drawing_texts(drawing).size());
    }
}

INSTANTIATE_TEST_SUITE_P(
    Charts, EveryChart,
    ::testing::Values(ChartCase{"plain", 6, 2, "Cell"}, ChartCase{"single", 1, 1, "Gene"},
                      ChartCase{"crowded", 90, 5, "Gene", 1e6}, ChartCase{"constant", 3, 2, "Gene", 0},
                      ChartCase{"missing", 3, 2, "Gene", missing},
                      ChartCase{"long_names", 9, 3, "GOBP_" + std::string(150, 'W') + " and so on", 1e-7},
                      ChartCase{"markup", 4, 2, "</text><script>\"&\n\xff μ 免疫"}),
    [](const auto& item) { return item.param.name; });

TEST(Charts, NumbersAtRiskCountPatientsFollowedToEachTick) {
    Table curve({"group", "years", "at_risk", "censored", "survival", "lower", "upper"});
    curve.add_row({"high", 0.5, 47, 0, 0.9, 0.8, 1});
    curve.add_row({"high", 2, 31, 1, 0.7, 0.6, 0.8});
    curve.add_row({"high", 4.5, 13, 1, 0.5, 0.4, 0.6});
    const Drawing drawing = arrange(make_kaplan_meier_chart(curve, {}, "Survival"));
    const Names texts = get_drawing_texts(drawing);
    // The ticks are at 0, 1, 2, 3 and 4 years.
    EXPECT_THAT(Names(texts.begin(), texts.begin() + 7),
                ElementsAre("Number at risk", "high", "47", "31", "31", "13", "13"));
    EXPECT_TRUE(is_legible(drawing));
}

TEST(Charts, VennCountsEachRegion) {
    Table table({"set", "member"});
    for (size_t member = 0; member < 10; ++member) table.add_row({"a", member});
    for (size_t member = 7; member < 15; ++member) table.add_row({"b", member});
    EXPECT_THAT(get_drawing_texts(draw_set_overlaps(table, ColumnSpec("set"), ColumnSpec("member"))),
                ElementsAre("7", "5", "3", "a (10)", "b (8)"));
    table.add_row({"c", 9});
    table.add_row({"d", 9});
    const Drawing upset = draw_set_overlaps(table, ColumnSpec("set"), ColumnSpec("member"));
    const Names texts = get_drawing_texts(upset);
    EXPECT_THAT(Names(texts.begin(), texts.begin() + 4), ElementsAre("1", "2", "7", "5"));
    EXPECT_TRUE(is_legible(upset));
}

TEST(Charts, DendrogramMergesClustersAtTheirMidpoints) {
    Drawing drawing;
    draw_dendrogram(drawing, Vector{1, 4}, {0, 0, 30, 40});
    Vector corners;
    const std::vector<Drawing::Path> paths = get_shapes<Drawing::Path>(drawing);
    for (const Point& corner : paths.at(0).subpaths.at(1)) append(corners, Vector{corner.x, corner.y});
    EXPECT_TRUE(are_all_near(corners, {10, 30, 10, 0, 25, 0, 25, 40}, 1e-9));
}

TEST(Charts, ForestPrintsIntervalsAndMarksThePooledRow) {
    Table table({"cohort", "basis", "hazard_ratio", "lower", "upper", "p"});
    table.add_row({"A", "untouched", 1.52, 1.1, 2.08, 0.0123});
    table.add_row({"B", "training", missing, missing, missing, missing});
    table.add_row({"pooled", "untouched", 2, 1e-9, 1e9, 1e-8});
    const ForestPlot forest = make_cohort_forest(table, {});
    EXPECT_EQ(forest.rows.at(2).kind, ForestRow::Kind::summary);
    EXPECT_THAT(get_drawing_texts(arrange(forest)),
                IsSupersetOf({"A (untouched)", "1.52 (1.10–2.08)", "0.012", "NA", "< 0.001"}));
}

TEST(Charts, ForestStyleDoesNotDependOnCohortLabel) {
    Table table({"cohort", "basis", "hazard_ratio", "lower", "upper", "p"});
    table.add_row({"Pooled (2019)", "untouched", 1.5, 1.1, 2, 0.01});
    table.add_row({"B", "training", 1.5, 1.1, 2, 0.01});
    const ForestPlot forest = make_cohort_forest(table, {});
    EXPECT_EQ(forest.rows.at(0).kind, ForestRow::Kind::estimate);
    EXPECT_EQ(forest.rows.at(0).colour, colours::blue);
    EXPECT_EQ(forest.rows.at(1).colour, colours::grey);
}

TEST(Charts, SvgSizeIsBoundedForLargeInputs) {
    Random random(2, "dots");
    Vector x(200000);
    Vector y(x.size());
    for (size_t i = 0; i < x.size(); ++i) x[i] = random.draw_normal(), y[i] = random.draw_normal();
    EXPECT_LT(render_svg(arrange(Plot().add_points(x, y))).size(), 700000);
    EXPECT_LT(render_svg(arrange(HeatMap{Matrix(100, 2000, x)})).size(), 700000);
}

TEST(PlotText, FormatsNumbersInJournalStyle) {
    EXPECT_EQ(format_fixed(-0.004), "0.00");
    EXPECT_EQ(format_display_number(-12345.6), "−12,346");
    EXPECT_EQ(format_display_number(0.012345), "0.0123");
    EXPECT_EQ(format_p_label(0.0004), "p < 0.001");
    EXPECT_EQ(format_p_label(missing), "p = NA");
    EXPECT_EQ(format_estimate_with_interval(-0.2, -0.45, 0.05), "−0.20 (−0.45 to 0.05)");
}

TEST(PlotText, TruncatesLongNamesInTheMiddleAndEscapesMarkup) {
    const std::string truncated = truncate_to_width("HALLMARK_INTERFERON_GAMMA_RESPONSE_UP", 60, small_font_size);
    EXPECT_LE(measure_text_width(truncated, small_font_size), 60);
    EXPECT_THAT(truncated, ::testing::MatchesRegex("HALL.*….*_UP"));
    EXPECT_EQ(escape_markup("<a b=\"c\">&\n"), "&lt;a b=&quot;c&quot;&gt;&amp; ");
}

TEST(PlotAxis, TicksAreDistinctAndWithinLimitsForRandomRanges) {
    Random random(3, "ranges");
    for (int trial = 0; trial < 500; ++trial) {
        const double magnitude = std::pow(10.0, 16 * random.draw_uniform() - 8);
        const bool log = trial % 2 == 0;
        const double low = log ? magnitude : magnitude * random.draw_normal();
        const AxisScale scale({.log = log},
                              Vector{low, low + magnitude * std::pow(10.0, 6 * random.draw_uniform() - 3)});
        const std::vector<Tick> ticks = scale.compute_ticks(5);
        ASSERT_GE(ticks.size(), 2);
        for (size_t i = 0; i < ticks.size(); ++i) {
            EXPECT_NEAR(scale.to_fraction(ticks[i].value), 0.5, 0.5 + 1e-6);
            if (i > 0) {
                ASSERT_NE(ticks[i].label, ticks[i - 1].label);
            }
        }
    }
}

TEST(PlotColour, ReservesRiskGroupColoursAndAssignsDistinctOthers) {
    EXPECT_THAT(assign_level_colours({"middle", "high", "low"}),
                ElementsAre(colours::green, colours::red, colours::blue));
}

TEST(PlotOutput, PdfIsDeterministicAndHasNoCreationDate) {
    const Drawing drawing = arrange(Plot({"Time"}, {"Share"}).add_line(Vector{0, 1}, Vector{0, 1}));
    EXPECT_THAT(get_drawing_texts(drawing), Contains("Time"));
    const std::string pdf = render_pdf(drawing);
    EXPECT_TRUE(pdf.starts_with("%PDF-"));
    EXPECT_EQ(pdf, render_pdf(drawing));
    EXPECT_EQ(pdf.find("CreationDate"), std::string::npos);
}

TEST(PlotOutput, PdfUsesFallbackFontForOtherScripts) {
    const std::vector<FontRun> runs = split_font_runs("A 免疫 b");
    ASSERT_EQ(runs.size(), 3);
    EXPECT_EQ(runs[1].text, "免疫");
    if (runs[1].font.empty()) GTEST_SKIP() << "no Chinese font is installed";
    const auto get_embedded_font = [](const char* text) {
        Drawing drawing{50, 20};
        drawing.draw_text({5, 10}, text);
        const std::string pdf = render_pdf(drawing);
        const size_t name_offset = pdf.find('+', pdf.find("/BaseFont"));
        return pdf.substr(name_offset, pdf.find('\n', name_offset) - name_offset);
    };
    EXPECT_NE(get_embedded_font("免疫"), get_embedded_font("A"));
}

TEST(PlotText, SentenceCasePreservesIdentifiers) {
    EXPECT_EQ(to_sentence_case("age + tmb"), "Age + TMB");
    for (const char* name : {"hsa-miR-21", "p53 status", "mRNA", "p", "", "年龄"})
        EXPECT_EQ(to_sentence_case(name), name);
}

TEST(PlotText, FormatsUpperCaseGeneSetNames) {
    EXPECT_EQ(format_gene_set_name("HALLMARK_IL6_JAK_STAT3_SIGNALING"), "IL6 JAK STAT3 signaling");
    EXPECT_EQ(format_gene_set_name("HALLMARK_UV_RESPONSE_DN"), "UV response down");
    EXPECT_EQ(format_gene_set_name("GOBP_REGULATION_OF_T_CELL_ACTIVATION"), "Regulation of T cell activation");
    EXPECT_EQ(format_gene_set_name("REACTOME_MRNA_SPLICING"), "mRNA splicing");
    EXPECT_EQ(format_gene_set_name("MY_OWN_SET"), "MY OWN SET");
}

TEST(Charts, TwelveCurvesAndAHeadingFitOnAPage) {
    Table curves({"group", "years", "at_risk", "censored", "survival", "lower", "upper"});
    for (const char* group : {"low", "high"}) curves.add_row({group, 2, 131, 1, 0.7, 0.6, 0.8});
    Plot plot = make_kaplan_meier_chart(curves, {}, "Survival");
    plot.title = "Stage I";
    const Drawing drawing = add_figure_heading(arrange(std::vector<Panel>(12, plot)), "TCGA");
    EXPECT_LE(drawing.height, page_height);
    EXPECT_TRUE(is_legible(drawing));
}

TEST(Charts, LabelDoesNotOverlapPoints) {
    const Vector x{5, 5.8, 4.2, 5.8, 4.2, 5.8, 4.2};
    const Vector y{5, 5, 5, 5.3, 5.3, 4.7, 4.7};
    const Drawing drawing =
        arrange(Plot({"", 0, 10}, {"", 0, 10}).add_points(x, y).add_label({5, 5}, "hsa-miR-106b-3p"));
    const Drawing::Text label = get_shapes<Drawing::Text>(drawing).at(0);
    ASSERT_EQ(label.text, "hsa-miR-106b-3p");
    const Drawing::Dots dots = get_shapes<Drawing::Dots>(drawing).at(0);
    for (const Point& dot : dots.centres) EXPECT_FALSE(label.compute_bounds().overlaps({dot.x, dot.y, dot.x, dot.y}));
}
}  // namespace
}  // namespace progsig::testing
