#include <algorithm>
#include "report/charts/chords.hpp"
#include "report/charts/measures.hpp"
#include "report/section.hpp"
#include "results/tables/description.hpp"

namespace progsig {
namespace {
Drawing draw_marker_violins(const Results& results, const Names& families, size_t max_count) {
    const Table values = select_first_cohort(results.table(schema::marker_values));
    Table tests(results.table(schema::marker_tests).column_names());
    for (const std::string& family : families)
        tests.append(results.table(schema::marker_tests)
                         .filter_rows(schema::marker_tests.method, family)
                         .filter_rows(column::cohort, values.get_string(0, column::cohort)));
    const Names genes = select_top_measures(tests, max_count);
    if (genes.empty()) return {};
    Plot plot = make_group_violin_plot(values, tests, genes, "Expression (log2)");
    plot.title = values.get_string(0, column::cohort);
    return arrange(plot, wide_column_width);
}

Drawing draw_marker_cohort_heat_map(const Results& results) {
    const Table tests = filter_numeric_rows(results.table(schema::marker_tests), schema::marker_tests.rho);
    return tests.row_count() == 0
               ? Drawing()
               : arrange(make_significance_heat_map(tests, schema::marker_tests.measure, column::cohort,
                                                    schema::marker_tests.rho, schema::marker_tests.rho_fdr));
}

Drawing draw_feature_marker_heat_map(const Results& results) {
    const Table rows = select_first_cohort(results.table(schema::feature_markers));
    HeatMap map = make_significance_heat_map(rows, schema::feature_markers.first, schema::feature_markers.second,
                                             schema::feature_markers.rho, schema::feature_markers.fdr);
    map.title = rows.get_string(0, column::cohort);
    return arrange(map);
}

/// Uses log10(1 + x), since burdens span orders of magnitude and may be zero.
Drawing draw_burden_box_plots(const Table& values, const Table& tests) {
    const Names measures = select_top_measures(tests, 8);
    Table log_values = values.select_columns(get_column_names(schema::burden_values.get_columns()));
    for (const std::string& measure : measures) {
        const Vector burden = values.numbers(measure);
        if (std::ranges::any_of(burden, [](double x) { return x < 0; }))
            return draw_group_box_plots(values, tests, measures, "Value");
        log_values = add_computed_column(log_values, ColumnSpec(measure),
                                         [&](size_t row) { return std::log10(1 + burden[row]); });
    }
    return draw_group_box_plots(log_values, tests, measures, "log10(1 + value)");
}
}  // namespace

Section make_markers_section(const Results& results) {
    const Names tables{schema::marker_values, schema::marker_tests};
    Section section{
        .id = "markers",
        .title = "Checkpoints, HLA and mutational burden",
        .figures = {{"checkpoints",
                     "The checkpoint, effector and chosen genes that differ most between the risk groups.", tables,
                     [](const Results& all_results) {
                         return draw_marker_violins(all_results, {"checkpoints", "effectors", "chosen genes"}, 16);
                     }},
                    {"checkpoint_chords",
                     "Correlations among the score and the checkpoints that go with it most, in the first cohort.",
                     {schema::marker_correlations},
                     [](const Results& all_results) {
                         return draw_chord_diagram(all_results.table(schema::marker_correlations));
                     }},
                    {"hla", "HLA class I and II genes by risk group.", tables,
                     [](const Results& all_results) {
                         return draw_marker_violins(all_results, {"HLA class I", "HLA class II"}, 20);
                     },
                     true},
                    {"markers_by_cohort",
                     "Correlation of each marker gene with the score. *, false discovery rate under 0.05.",
                     {schema::marker_tests},
                     draw_marker_cohort_heat_map,
                     true},
                    {"features_and_markers",
                     "Correlation of the signature's leading features with checkpoint and mismatch-repair genes. *, "
                     "false discovery rate under 0.05.",
                     {schema::feature_markers},
                     draw_feature_marker_heat_map,
                     true},
                    {"trait_levels",
                     "Molecular classes in each risk group.",
                     {schema::trait_level_counts, schema::trait_level_tests},
                     [](const Results& all_results) {
                         return draw_level_proportions(all_results.table(schema::trait_level_counts),
                                                       all_results.table(schema::trait_level_tests));
                     }}},
        .tables = {{.name = schema::marker_tests,
                    .caption = "The strongest links",
                    .columns = get_measure_test_columns(),
                    .collapsed = true,
                    .select_rows = rank_overall_tests},
                   {.name = schema::burden_tests,
                    .caption = "Mutational burden and neoantigens",
                    .columns = get_measure_test_columns(),
                    .max_rows = 30},
                   {.name = schema::trait_level_tests, .caption = "Molecular classes", .collapsed = true}}};
    add_figure_series(section, results,
                      {.name = "burden",
                       .caption = "by risk group; r is the rank-biserial correlation.",
                       .tables = {schema::burden_values, schema::burden_tests},
                       .draw =
                           [](const Results& all_results, const Table& rows) {
                               const Table tests = filter_matching_rows(all_results.table(schema::burden_tests), rows,
                                                                        {column::cohort});
                               return draw_burden_box_plots(rows, tests);
                           },
                       .expanded_count = 1});
    return section;
}
}  // namespace progsig
