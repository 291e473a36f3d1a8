#include "report/assembly.hpp"
#include "report/exclusions.hpp"
#include "report/figure_checks.hpp"
#include "report/file_names.hpp"
#include "report/html.hpp"
#include "report/patient_sheet.hpp"
#include "report/plot/plot.hpp"
#include "support/data.hpp"
#include "support/threads.hpp"

namespace progsig::testing {
namespace {
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Table make_page_table(Names columns, const std::vector<std::vector<Cell>>& rows) {
    Table table(std::move(columns));
    for (const std::vector<Cell>& row : rows) table.add_row(row);
    return table;
}

Names get_report_paths(const std::vector<ReportFile>& files) {
    Names paths;
    paths.reserve(files.size());
    for (const ReportFile& file : files) paths.push_back(file.path);
    return paths;
}

Drawing draw_placeholder_figure(const Results& /*results*/) {
    return arrange(Plot().add_line(Vector{0, 1}, Vector{0, 1}));
}

TEST(Page, FormatsGeneSetNamesInTables) {
    const Table sets = make_page_table({"set"}, {{"HALLMARK_DNA_REPAIR"}});
    EXPECT_THAT(render_table_html(sets, {.name = "gsea"}), HasSubstr("<td>DNA repair"));
}

TEST(Page, TakesHeadingsAndFormatsFromSchema) {
    const Table table = make_page_table({"c_index", "p"}, {{0.7, 0.9999}});
    EXPECT_THAT(render_table_html(table, {.name = "model2_endpoints"}),
                AllOf(HasSubstr(">C-index"), HasSubstr("&gt; 0.99")));
    EXPECT_THAT(render_table_html(table, {.name = "unknown"}), AllOf(HasSubstr(">C index"), HasSubstr(">1.000")));
}

TEST(Page, FormatsEveryFalseDiscoveryRateAsPValue) {
    for (const auto& [table, column] :
         {std::pair{"cell_tests", "rho_fdr"}, {"drug_hits", "r_fdr"}, {"enrichment", "random_fdr"}})
        EXPECT_THAT(render_table_html(make_page_table({column}, {{0.9999}}), {.name = table}), HasSubstr("&gt; 0.99"));
}

TEST(Page, StartsWithValidationSummaryAndLabelsSimulatedData) {
    Results results;
    results.add_table("facts", make_page_table({"key", "value"}, {{"simulated", "yes"}}));
    results.add_table("cohorts", make_page_table({"cohort", "patients"}, {{"A", 120}}));
    results.add_table("performance", make_page_table({"estimate", "c_index", "lower", "upper", "basis"},
                                                     {{"paper-style", 0.7, missing, missing, "selection"},
                                                      {"expected", 0.6514, 0.6, 0.7, "test"}}));
    results.add_table("verdict",
                      make_page_table({"question", "answer", "detail"}, {{"Does it beat chance?", "no", "p = 0.4"}}));
    const std::string page = render_report(results).at(0).bytes;
    EXPECT_THAT(page, AllOf(HasSubstr("Simulated data"), HasSubstr("<strong>0.651</strong> 95% CI 0.600–0.700"),
                            HasSubstr("<span class=\"no\">no</span>"), Not(HasSubstr("id=\"screen\""))));
    EXPECT_LT(page.find("0.651"), page.find("0.700</strong>"));
    EXPECT_LT(page.find("id=\"verdict\""), page.find("id=\"data\""));
}

TEST(Page, EscapesUserTextAndSanitisesPaths) {
    const std::string name = "../<script>alert(1)</script>";
    Results results;
    results.add_table("facts", make_page_table({"key", "value"}, {{"title", name}, {"model", name}}));
    results.add_table("scores", make_page_table({"cohort", "sample", "score", "group", "basis", "time", "event"},
                                                {{name, name, 1, "low", "training", 2, 1},
                                                 {name + " ", name, 2, "high", "training", 1, 0}}));
    results.add_table("cohorts", make_page_table({name}, {{name}}));
    results.add_warning(name, name);
    results.methods.push_back({name, "[a](b) " + name, {name}});
    for (const ReportFile& file : render_report(results)) {
        EXPECT_THAT(file.path, ::testing::MatchesRegex("(figures/)?[a-z0-9_]+\\.[a-z]+"));
        if (file.path == "methods.md") {
            EXPECT_THAT(file.bytes, HasSubstr("[a\\](b) ../\\<script>"));
        } else {
            EXPECT_THAT(file.bytes, AllOf(Not(HasSubstr("<script")), Not(HasSubstr("could not be"))));
        }
    }
}

TEST(Page, RiskPanelShowsOutOfFoldScoresForTrainingCohort) {
    Results results;
    results.add_table("scores", make_page_table({"cohort", "sample", "score", "group", "basis", "time", "event",
                                                 "held_out_score", "held_out_group"},
                                                {{"A", "a", -900, "low", "training", 2, 0, 1, "low"},
                                                 {"A", "b", 900, "high", "training", 1, 1, 2, "high"}}));
    const std::vector<ReportFile> files = render_report(results);
    EXPECT_THAT(files.at(0).bytes, HasSubstr("refit of the whole procedure without that patient"));
    EXPECT_THAT(files.at(1).bytes, AllOf(HasSubstr(">A (held-out)<"), HasSubstr(">2.0<"), Not(HasSubstr(">500<"))));
}

TEST(Page, ContinuesAfterFigureErrorAndDeduplicatesFileNames) {
    const Section section{
        .id = "a",
        .figures = {{"Same", "", {}, draw_placeholder_figure},
                    {"broken", "", {}, [](const Results&) -> Drawing { throw std::runtime_error("no room"); }},
                    {"same", "", {}, draw_placeholder_figure},
                    {"without_table", "", {"absent"}, draw_placeholder_figure}}};
    const std::vector<ReportFile> files = assemble_report({}, {section});
    EXPECT_THAT(get_report_paths(files), ElementsAre("report.html", "figures/same.svg", "figures/same.pdf",
                                                     "figures/same_2.svg", "figures/same_2.pdf"));
    EXPECT_THAT(files[0].bytes, HasSubstr("The figure broken could not be drawn: no room"));
}

TEST(Page, LinksFiguresThatExceedEmbeddedSizeLimit) {
    const Section section{.id = "a", .figures = {{"one", "", {}, draw_placeholder_figure}}};
    EXPECT_THAT(assemble_report({}, {section}, 100).at(0).bytes,
                AllOf(Not(HasSubstr("<svg")), HasSubstr("figures/one.svg")));
}

TEST(Page, RendersEarlierModelSectionsIdenticallyForAnyThreadCount) {
    Results results;
    for (const std::string prefix : {"", "model1_", "model2_"})
        results.add_table(prefix + "coefficients",
                          make_page_table({"feature", "coefficient", "importance"}, {{prefix + "gene", 0.5, 1}}));
    const std::vector<ReportFile> files = testing::call_with_threads(1, [&] { return render_report(results); });
    const std::vector<ReportFile> parallel_files = render_report(results);
    ASSERT_EQ(get_report_paths(files), get_report_paths(parallel_files));
    for (size_t i = 0; i < files.size(); ++i) EXPECT_EQ(files[i].bytes, parallel_files[i].bytes);
    EXPECT_EQ(files.at(3).path, "figures/model2_coefficients.svg");
    EXPECT_THAT(files[3].bytes, HasSubstr(">model2_gene<"));
    EXPECT_THAT(files[0].bytes, AllOf(HasSubstr("Earlier model 2"), HasSubstr("tables/model2_coefficients.tsv")));
}

TEST(Page, ExplainsSelectionSetCIndexBelowExpectedCIndex) {
    const auto render_page = [](double selection_c_index) {
        Results results;
        results.add_table("performance", make_page_table({"estimate", "c_index", "lower", "upper", "basis"},
                                                         {{"expected", 0.68, 0.6, 0.7, "test"},
                                                          {"paper-style", selection_c_index, 0.6, 0.7, "lasso"},
                                                          {"grid-expected", 0.618, 0.6, 0.7, "lasso"}}));
        return render_report(results).at(0).bytes;
    };
    EXPECT_THAT(render_page(0.64), AllOf(HasSubstr("the lower one here"), HasSubstr("the choice gives 0.618"),
                                         Not(HasSubstr("optimistic"))));
    EXPECT_THAT(render_page(0.72), Not(HasSubstr("the lower one here")));
}

TEST(Page, NumbersEachReferenceOnceAndCitesIt) {
    Results results;
    results.methods = {{"A", "One.", {"Cox 1972", "Uno 2011; Gray 1988"}},
                       {"B", "Two.", {"Gray 1988", "", "Cox 1972"}},
                       {"C", "Three."}};
    EXPECT_EQ(render_report(results).at(1).bytes,
              "# Methods\n\n## A\n\nOne [1, 2, 3].\n\n## B\n\nTwo [1, 3].\n\n## C\n\nThree.\n\n"
              "## References\n\n1. Cox 1972\n2. Uno 2011\n3. Gray 1988\n");
}

TEST(Page, GroupsExclusionsThatDifferOnlyInANumberOrAnId) {
    const Table groups = summarise_exclusions(
        make_page_table({"cohort", "kind", "name", "reason"}, {{"A", "gene", "a", "kept, with 30 values imputed"},
                                                               {"A", "gene", "b", "kept, with 1 value imputed"},
                                                               {"A", "sample", "c", "the same as S1"},
                                                               {"A", "gene", "d", "kept, with 1,200 values imputed"},
                                                               {"A", "sample", "e", "the same as S2"},
                                                               {"B", "sample", "f", "the same as S2"}}));
    EXPECT_THAT(groups.get_strings("reason"),
                ElementsAre("kept, with 1 to 1,200 values imputed", "the same as …", "the same as S2"));
    EXPECT_THAT(groups.get_strings("names"), ElementsAre("a, b, d", "c, e", "f"));
}

TEST(Page, FileNamesKeepUnicodeLettersAndDropUnsafeCharacters) {
    EXPECT_EQ(make_figure_file_name("cox_北京队列", {}), "cox_北京队列");
    EXPECT_EQ(make_figure_file_name("cox_Zürich (검증)", {}), "cox_zürich_검증");
    EXPECT_EQ(make_figure_file_name("cox_КОГОРТА", {"cox_когорта"}), "cox_когорта_2");
    EXPECT_EQ(make_figure_file_name("cox_../a\\b:c／d\u200be\n\xff", {}), "cox_a_b_c_d_e");
    std::string long_name = "cox_";
    for (int i = 0; i < 200; ++i) long_name += "𠮷";
    EXPECT_THAT(make_figure_file_name(long_name + "甲", {}),
                AllOf(::testing::SizeIs(::testing::Lt(245)), ::testing::EndsWith("甲")));
}

TEST(Page, WarnsAboutMissingGlyphs) {
    const auto render_page = [](const char* title) {
        const auto draw_figure = [=](const Results& all_results) {
            return add_figure_heading(draw_placeholder_figure(all_results), title);
        };
        return assemble_report({}, {{.id = "a", .figures = {{"one", "", {}, draw_figure}}}}).at(0).bytes;
    };
    EXPECT_THAT(render_page("A \U000EFFF0"),
                HasSubstr("No installed font has \U000EFFF0,"));  // an unassigned code point
    EXPECT_THAT(render_page("Zürich"), Not(HasSubstr("No installed font")));
}

TEST(Page, AddsCohortHeadingOnlyForMultipleCohorts) {
    const auto get_first_figure_texts = [](const std::vector<std::vector<Cell>>& cohorts) {
        Results results;
        results.add_table("rows", make_page_table({"cohort"}, cohorts));
        Section section;
        add_figure_series(section, results, {"one", "", {"rows"}, [](const Results& all_results, const Table&) {
                                                 return draw_placeholder_figure(all_results);
                                             }});
        return get_drawing_texts(section.figures.at(0).draw(results));
    };
    EXPECT_THAT(get_first_figure_texts({{"a.maf"}, {"B"}}), ::testing::Contains("a.maf"));
    EXPECT_THAT(get_first_figure_texts({{"a.maf"}}), Not(::testing::Contains("a.maf")));
}

TEST(PatientSheet, ShowsFullEndpointName) {
    Results results;
    results.add_table("sheet_facts", make_page_table({"key", "value"}, {{"Outcome", "dfs"}}));
    results.add_table("sheet_patients",
                      make_page_table({"sample", "score", "group", "cut_off"}, {{"P1", 0.4, "high", 0.3}}));
    const Drawing sheet = draw_patient_sheets(results).at(0);
    EXPECT_THAT(get_drawing_texts(sheet), ::testing::Contains("Disease-free survival"));
    EXPECT_TRUE(is_legible(sheet));
}
}  // namespace
}  // namespace progsig::testing
