#include <set>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "report/figure_checks.hpp"
#include "report/plot/layout.hpp"
#include "report/section.hpp"
#include "support/simulated.hpp"
#include "validation/group_comparison.hpp"
#include "validation/validate.hpp"

namespace progsig::testing {
namespace {
/// Returns a cohort with every type of clinical variable and outcome that the validation stage analyses.
ScoredCohort make_figure_test_cohort(const std::string& name, Basis basis, size_t patient_count) {
    const TrainingSet data = simulate_training_set(patient_count, 6, {0.7, -0.5, 0.3}, patient_count);
    Random random(patient_count, "traits");
    ScoredCohort scored{.cohort = {.name = name}, .basis = basis};
    Cohort& cohort = scored.cohort;
    Survival relapse = data.y;
    cohort.clinical_variables = {{"age"},
                                 {"stage", {}, {"I", "II", "III", "IV"}, true},
                                 {"sex", {}, {"female", "male"}},
                                 {"response", {}, {"no", "yes"}}};
    for (size_t i = 0; i < patient_count; ++i) {
        cohort.patients.push_back(format_text("P{}", i));
        scored.score.push_back(0.7 * data.x(i, 0) - 0.5 * data.x(i, 1));
        cohort.clinical_variables[0].values.push_back(std::round(62 + 9 * random.draw_normal()));
        cohort.clinical_variables[1].values.push_back(std::clamp(std::round(1.5 + 0.8 * data.x(i, 2)), 0.0, 3.0));
        cohort.clinical_variables[2].values.push_back(i % 2);
        cohort.clinical_variables[3].values.push_back(scored.score[i] + random.draw_normal() > 0.5 ? 1 : 0);
        relapse.event[i] = random.draw_uniform() < 0.4 + 0.15 * scored.score[i] ? 1 : 0;
        if (relapse.event[i] == 1) relapse.time[i] *= random.draw_uniform();
    }
    cohort.endpoints = {{"os", data.y}, {"rfs", relapse}};
    scored.group = assign_risk_groups(scored.score, 0);
    scored.features = {cohort.patients, {"CD8A", "GZMB", "LINC01871", "HLA-DQB1-AS1", "CXCL9", "MIR155HG"}, data.x};
    Assay normals = scored.features.select_samples(make_index_range(10));
    normals.values = simulate_normal_matrix(10, 6, 1);
    cohort.assays = {{"expression", scored.features, normals}};
    return scored;
}

Results run_validation_for_figures(const std::vector<ScoredCohort>& cohorts, const Vector& horizons) {
    const TemporaryDirectory temporary_directory;
    Results results = compare_risk_groups(cohorts);
    const std::string signatures_path = temporary_directory.write_file(
        "s.tsv", "name\tgene\tcoefficient\nOne\tCD8A\t1\nTwo\tCXCL9\t1\nTwo\tGZMB\t-1\n");
    results.merge(validate_scores(cohorts, nullptr,
                                  {.horizons = horizons, .resample_count = 20, .signatures = signatures_path}, 1)
                      .results);
    return results;
}

/// Checks each figure of the report and returns the names of the displayed tables.
std::set<std::string> check_report_figures(const Results& results) {
    std::set<std::string> displayed_tables;
    for (const Section& section : make_report_sections(results)) {
        for (const TableExcerpt& excerpt : section.tables) displayed_tables.insert(excerpt.name);
        for (const Figure& figure : section.figures) {
            if (!std::ranges::all_of(figure.tables,
                                     [&](const auto& name) { return results.find_table(name) != nullptr; }))
                continue;
            SCOPED_TRACE(figure.name);
            const Drawing drawing = figure.draw(results);
            EXPECT_TRUE(is_legible(drawing));
            EXPECT_LT(drawing.height, page_height);
            if (!drawing.shapes.empty()) displayed_tables.insert(figure.tables.begin(), figure.tables.end());
        }
    }
    return displayed_tables;
}

TEST(ValidationFigures, ShowEveryTableLegibly) {
    const Results results = run_validation_for_figures({make_figure_test_cohort("TCGA", Basis::training, 200),
                                                        make_figure_test_cohort("GSE39582", Basis::selection, 150),
                                                        make_figure_test_cohort("GSE17536", Basis::external, 90)},
                                                       {0.5, 1, 2});
    const std::set<std::string> displayed_tables = check_report_figures(results);
    EXPECT_GT(results.tables.size(), 35);
    for (const Results::NamedTable& entry : results.tables)
        EXPECT_TRUE(displayed_tables.contains(entry.name)) << entry.name;
}

TEST(ValidationFigures, AreaUnderRocCurveMatchesReportedAuc) {
    const Results results = run_validation_for_figures({make_figure_test_cohort("A", Basis::external, 90)}, {2});
    const Vector sensitivity = results.table("time_roc").numbers("sensitivity");
    const Vector specificity = results.table("time_roc").numbers("specificity");
    double area = 0;
    for (size_t k = 1; k < sensitivity.size(); ++k)
        area += (specificity[k - 1] - specificity[k]) * (sensitivity[k - 1] + sensitivity[k]) / 2;
    EXPECT_NEAR(area, results.table("time_auc").get_number(0, "auc"), 1e-12);
}

TEST(ValidationFigures, RenderForCohortsWithUndefinedEstimates) {
    std::vector cohorts{make_figure_test_cohort("no events", Basis::external, 30),
                        make_figure_test_cohort("constant", Basis::external, 31),
                        make_figure_test_cohort(std::string(90, 'W'), Basis::selection, 12)};
    for (Endpoint& endpoint : cohorts[0].cohort.endpoints) endpoint.survival.event.assign(30, 0);
    cohorts[1].score.assign(31, 1);
    cohorts[1].group = assign_risk_groups(cohorts[1].score, 0);
    EXPECT_TRUE(check_report_figures(run_validation_for_figures(cohorts, {1, 49})).contains("kaplan_meier"));
}

Figure find_report_figure(const Results& results, std::string_view name) {
    for (const Section& section : make_report_sections(results))
        if (const Figure* figure = find_by_name(section.figures, name)) return *figure;
    throw std::logic_error("no report figure has the requested name");
}

TEST(ValidationFigures, IncludeCohortAndEndpointLabels) {
    const Results results = run_validation_for_figures(
        {make_figure_test_cohort("A", Basis::external, 90), make_figure_test_cohort("B", Basis::training, 120)}, {2});
    const auto get_figure_texts = [&](const char* name) {
        return get_drawing_texts(find_report_figure(results, name).draw(results));
    };
    using ::testing::IsSupersetOf;
    EXPECT_THAT(get_figure_texts("gene_curves_A"), IsSupersetOf({"A (untouched)", "Overall survival"}));
    EXPECT_THAT(get_figure_texts("subgroup_curves_A"), IsSupersetOf({"A (untouched)", "Overall survival", "Sex male"}));
    EXPECT_THAT(get_figure_texts("score_by_trait_A"), IsSupersetOf({"A (untouched)", "Stage"}));
    EXPECT_THAT(get_figure_texts("calibration_traits"), IsSupersetOf({"Traits", "Predicted overall survival"}));
    EXPECT_THAT(get_figure_texts("cumulative_incidence_rfs"), IsSupersetOf({"RFS"}));
    EXPECT_THAT(get_figure_texts("nomogram"), IsSupersetOf({"Age", "2-year overall survival"}));
}

TEST(ValidationFigures, LabelAgePerYearOnlyIfMeasuredInYears) {
    ScoredCohort cohort = make_figure_test_cohort("A", Basis::external, 90);
    const auto get_age_unit = [&] {
        return run_validation_for_figures({cohort}, {2})
            .table("cox")
            .filter_rows("trait", "age")
            .get_string(0, "level");
    };
    EXPECT_EQ(get_age_unit(), "per year");
    for (double& age : cohort.cohort.clinical_variables[0].values) age *= 365;
    EXPECT_EQ(get_age_unit(), "per unit");
}

TEST(ValidationFigures, DecisionCurvesLimitThresholdAxisAndExcludeCohortsWithFewEvents) {
    Results results;
    Table curves({"cohort", "basis", "model", "years", "threshold", "net_benefit"});
    Table auc_table({"cohort", "years", "cases", "controls"});
    for (const auto& [cohort, cases] : {std::pair("Large", 20), std::pair("Tiny", 2)}) {
        auc_table.add_row({cohort, 1, cases, 100});
        for (int percent = 2; percent < 100; percent += 2)
            curves.add_row({cohort, "untouched", "score", 1, percent / 100.0, std::max(0.0, 0.07 - 0.0035 * percent)});
    }
    results.add_table("decision_curve", curves);
    results.add_table("time_auc", auc_table);
    const Figure figure = find_report_figure(results, "decision_curve_1y");
    EXPECT_THAT(figure.caption, ::testing::EndsWith("by then: Tiny."));
    const Names texts = get_drawing_texts(figure.draw(results));
    EXPECT_THAT(texts, ::testing::IsSupersetOf({"Large (untouched)", "0.30"}));
    EXPECT_THAT(intersect_names(texts, {"Tiny (untouched)", "0.40", "0.4"}), ::testing::IsEmpty());
}
}  // namespace
}  // namespace progsig::testing
