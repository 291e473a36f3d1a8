#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/charts/measures.hpp"
#include "report/section.hpp"
#include "results/tables/description.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
Drawing draw_lineage_agreement_heat_map(const Results& results) {
    HeatMap map = make_significance_heat_map(select_overall_tests(results.table(schema::lineage_tests)),
                                             schema::lineage_tests.measure, schema::lineage_tests.method,
                                             schema::lineage_tests.rho, schema::lineage_tests.rho_fdr);
    return arrange(map);
}

Drawing draw_cell_lollipop_chart(const Results& results) {
    Table rows = filter_numeric_rows(select_overall_tests(results.table(schema::cell_tests)), schema::cell_tests.rho);
    if (rows.row_count() == 0) return {};
    rows = sort_rows_ascending(rows, rows.numbers(schema::cell_tests.rho_p), 40);
    rows = sort_rows_descending(rows, rows.numbers(schema::cell_tests.rho));
    rows = add_computed_column(rows, PlotColumns::label, [&](size_t row) {
        return format_text("{} ({})", rows.get_string(row, schema::cell_tests.measure),
                           rows.get_string(row, schema::cell_tests.method));
    });
    Plot plot = make_dot_chart(rows,
                               {.category = PlotColumns::label,
                                .value = schema::cell_tests.rho,
                                .group = schema::cell_tests.method,
                                .stem_origin = 0},
                               {"Spearman's ρ with the score"});
    add_p_values(plot, rows, PlotColumns::label, schema::cell_tests.rho_fdr, "FDR");
    return arrange(plot, wide_column_width);
}

Table select_cell_tests(const Results& results, const std::string& method, const Table& values) {
    return results.table(schema::cell_tests)
        .filter_rows(schema::cell_tests.method, method)
        .filter_rows(column::cohort, values.get_string(0, column::cohort));
}

Drawing draw_infiltration_heat_map(const Results& results, const std::string& method, const Table& unsorted) {
    const Table values = sort_rows_ascending(unsorted, unsorted.numbers(schema::MeasureValues::score));
    const Table tests = select_cell_tests(results, method, values);
    const Names measures = intersect_names(
        sort_rows_ascending(tests, tests.numbers(schema::cell_tests.rho)).get_strings(schema::cell_tests.measure),
        select_top_measures(tests, 40));
    if (measures.empty()) return {};
    Matrix z;
    for (const std::string& measure : measures) {
        Vector column = values.numbers(measure);
        const Scaling scaling = compute_scaling(remove_missing_values(column));
        for (double& value : column) value = scaling.to_z_score(value);
        z.append_column(column);
    }
    return arrange(
        HeatMap{.values = z.transpose(),
                .row_names = measures,
                .column_names = values.get_strings(schema::MeasureValues::sample),
                .scale = {"z-score", -2.5, 2.5, 0},
                .tracks = {{.name = "Risk group", .levels = values.get_strings(schema::MeasureValues::group)},
                           {.name = "Score", .numbers = values.numbers(schema::MeasureValues::score)}},
                .column_title = "Patients in order of score"});
}

Drawing draw_cell_violins(const Results& results, const std::string& method, const Table& values) {
    const Table tests = select_cell_tests(results, method, values);
    // These methods' measures have no common scale.
    if (method == "estimate" || method == "ips")
        return draw_group_box_plots(values, tests, select_top_measures(tests, 12), "Score");
    const Names measures = select_top_measures(tests, 28);
    const bool has_fractions = results.table(schema::cell_methods)
                                   .filter_rows(schema::cell_methods.method, method)
                                   .get_flag(0, schema::cell_methods.fractions);
    Names visible_measures = measures;
    std::erase_if(visible_measures, [](const std::string& name) { return name == "Other" || name == "otherCells"; });
    return visible_measures.empty()
               ? Drawing()
               : arrange(make_group_violin_plot(values, tests, visible_measures, has_fractions ? "Fraction" : "Score"),
                         wide_column_width);
}

Drawing draw_stacked_fractions(const Table& values) {
    Plot plot =
        make_bar_chart(pivot_measures_to_long(sort_rows_ascending(values, values.numbers(schema::MeasureValues::score)),
                                              get_measure_names(values)),
                       {.category = LongMeasures::sample,
                        .value = LongMeasures::value,
                        .group = LongMeasures::measure,
                        .stacked = true},
                       {"Fraction", 0, 1});
    plot.x_axis.title = "Patients in order of score";
    plot.x_axis.hidden = true;
    plot.height = 130;
    return arrange(plot, double_column_width);
}

Drawing draw_cell_correlation_matrix(const Results& results) {
    const Table& pairs = results.table(schema::cell_correlations);
    const Names names = compute_name_union(pairs.get_strings(schema::cell_correlations.first),
                                           pairs.get_strings(schema::cell_correlations.second));
    const NameIndex name_index(names);
    HeatMap map{Matrix(names.size(), names.size(), missing), names, names, {"Spearman's ρ", -1, 1, 0}};
    for (size_t k = 0; k < names.size(); ++k) map.values(k, k) = 1;
    for (size_t row = 0; row < pairs.row_count(); ++row) {
        const size_t a = name_index.find(pairs.get_string(row, schema::cell_correlations.first));
        const size_t b = name_index.find(pairs.get_string(row, schema::cell_correlations.second));
        map.values(a, b) = map.values(b, a) = pairs.get_number(row, schema::cell_correlations.rho);
    }
    map.title = pairs.get_string(0, column::cohort);
    return arrange(names.size() <= 14 ? map.show_values() : map);
}

void add_method_figures(Section& section, const Results& results, const std::string& method, bool has_fractions,
                        bool is_primary) {
    const std::string table = std::string(schema::cells_) + method;
    if (is_primary)
        add_figure_series(
            section, results,
            {.name = "infiltration",
             .caption = format_text("cell types by {}, each standardised over the patients.", method),
             .tables = {table, schema::cell_tests},
             .draw = [method](const Results& all_results,
                              const Table& rows) { return draw_infiltration_heat_map(all_results, method, rows); },
             .expanded_count = 1});
    const std::string cohort = results.table(table).get_string(0, column::cohort);
    section.figures.push_back(
        {table,
         format_text("{}: {} by risk group. Boxes show the median and quartiles.", cohort, method),
         {table, schema::cell_tests},
         [=](const Results& all_results) {
             return draw_cell_violins(all_results, method, select_first_cohort(all_results.table(table)));
         },
         !is_primary});
    if (has_fractions)
        section.figures.push_back({"fractions_" + method,
                                   format_text("{}: each patient's fractions by {}.", cohort, method),
                                   {table},
                                   [=](const Results& all_results) {
                                       return draw_stacked_fractions(select_first_cohort(all_results.table(table)));
                                   },
                                   true});
}

PROGSIG_COLUMNS(SkippedAnalyses, (text, analysis, cohorts, reason));

/// One row for each reason, with the cohorts that share it.
Table summarise_skipped_analyses(const Table& analyses) {
    TypedTable<SkippedAnalyses> table;
    for (const std::string& analysis : analyses.get_unique_strings(schema::analyses.analysis)) {
        const Table rows = analyses.filter_rows(schema::analyses.analysis, analysis);
        for (const std::string& status : rows.get_unique_strings(schema::analyses.status))
            if (status != "ok")
                table.add_row(
                    {analysis,
                     join_strings(rows.filter_rows(schema::analyses.status, status).get_strings(column::cohort)),
                     status});
    }
    return table;
}
}  // namespace

Section make_immune_section(const Results& results) {
    Section section{
        .id = "immune",
        .title = "Immune landscape",
        .description =
            "The cells of each tumour, as estimated from its expression, against the score and the risk groups.",
        .figures = {{"cell_agreement",
                     "Correlation of the score with each kind of cell by each method, over all cohorts. *, false "
                     "discovery rate under 0.05. Grey: the method does not estimate it.",
                     {schema::lineage_tests},
                     draw_lineage_agreement_heat_map},
                    {"cell_correlations_with_score",
                     "The cell types that go most clearly with the score (40 at most), over all cohorts.",
                     {schema::cell_tests},
                     draw_cell_lollipop_chart}},
        .tables = {{.name = schema::cell_agreement, .caption = "Where the methods agree"},
                   {.name = schema::cell_tests,
                    .caption = "The strongest links",
                    .columns = get_measure_test_columns(),
                    .max_rows = 40,
                    .collapsed = true,
                    .select_rows = rank_overall_tests},
                   {.name = schema::analyses,
                    .caption = "Analyses of the immune landscape, therapy and biology that did not run",
                    .max_rows = 60,
                    .select_rows = summarise_skipped_analyses},
                   {.name = schema::gene_coverage,
                    .caption = "The references with the fewest genes measured",
                    .collapsed = true,
                    .select_rows =
                        [](const Table& coverage) {
                            return sort_rows_ascending(coverage, coverage.numbers(schema::gene_coverage.share));
                        }}},
        .help =
            "These are estimates and not cell counts. Methods often disagree, so trust a link that several show; they "
            "share marker genes, so even that is not independent confirmation. A signature made of immune genes "
            "goes with them by construction. The effect is the rank-biserial correlation, from −1 to 1, and is "
            "positive if the high-risk group has more."};
    if (const Table* methods = results.find_table(schema::cell_methods))
        for (size_t row = 0; row < methods->row_count(); ++row)
            add_method_figures(section, results, methods->get_string(row, schema::cell_methods.method),
                               methods->get_flag(row, schema::cell_methods.fractions), row == 0);
    section.figures.push_back({"cell_correlation_matrix",
                               "Correlations among the score and the first method's cell types.",
                               {schema::cell_correlations},
                               draw_cell_correlation_matrix,
                               true});
    return section;
}
}  // namespace progsig
