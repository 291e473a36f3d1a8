// Therapy response and molecular subtypes.
#include "core/names.hpp"
#include "report/charts/cohort_panels.hpp"
#include "report/charts/measures.hpp"
#include "report/charts/roc_curves.hpp"
#include "report/section.hpp"
#include "results/tables/description.hpp"

namespace progsig {
namespace {
Figure make_level_figure(const std::string& name, const TableSchema& counts, const TableSchema& tests,
                         const std::string& caption) {
    return {name, caption, {counts, tests}, [counts, tests](const Results& all_results) {
                return draw_level_proportions(all_results.table(counts), all_results.table(tests));
            }};
}

Drawing draw_tide_box_plots(const Results& results, const Table& values) {
    return draw_group_box_plots(values,
                                filter_matching_rows(results.table(schema::tide_tests), values, {column::cohort}),
                                {"TIDE", "Dysfunction", "Exclusion", "MSI"}, "Score");
}

Drawing draw_response_roc_curves(const Results& results) {
    return arrange(make_facet_panels(results.table(schema::response_auc), column::cohort, [&](const Table& auc_table) {
        const Names order = results.table(schema::response_auc).get_unique_strings(schema::response_auc.predictor);
        Plot plot = make_roc_axes();
        for (const std::string& predictor : auc_table.get_strings(schema::response_auc.predictor)) {
            const Table auc_row = auc_table.filter_rows(schema::response_auc.predictor, predictor);
            add_roc_curve(plot,
                          filter_matching_rows(results.table(schema::response_roc), auc_row,
                                               {column::cohort, schema::response_roc.predictor}),
                          auc_row, predictor, get_series_colour(NameIndex(order).find(predictor)));
        }
        return plot;
    }));
}

Panel make_submap_panel(const Table& rows) {
    const Table with_log_p = add_computed_column(
        rows, PlotColumns::evidence, [&](size_t row) { return -std::log10(rows.get_number(row, schema::submap.p)); });
    HeatMap map = make_heat_map(with_log_p, schema::submap.class_, schema::submap.reference_class,
                                PlotColumns::evidence, {"−log10 p", 0, 3});
    map.format_cell = [adjusted = make_heat_map(rows, schema::submap.class_, schema::submap.reference_class,
                                                schema::submap.bonferroni, {})
                                      .values](size_t i, size_t j) {
        return HeatCellText{format_p_value(adjusted(i, j)), adjusted(i, j) < 0.05};
    };
    map.column_title = "Reference class";
    map.height = 22.0 * map.row_names.size();
    return map;
}

Drawing draw_submap_heat_maps(const Results& results) {
    const Table& table = results.table(schema::submap);
    return table.has_column(column::cohort) ? arrange(make_facet_panels(table, column::cohort, make_submap_panel))
                                            : arrange(make_submap_panel(table));
}

Table select_called_drugs(const Table& drugs) {
    const Table called = drugs.select_rows(find_indices(
        drugs.row_count(), [&](size_t row) { return drugs.get_string(row, schema::drug_hits.call) != "none"; }));
    return sort_rows_ascending(called, called.numbers(schema::drug_hits.r_fdr));
}

Drawing draw_drug_box_plots(const Results& results, const Table& values) {
    const Table tests = filter_matching_rows(results.table(schema::drug_tests), values, {column::cohort});
    const Table called = select_first_levels(
        select_called_drugs(filter_matching_rows(results.table(schema::drug_hits), values, {column::cohort})),
        schema::drug_hits.drug, 12);
    return called.row_count() == 0 ? Drawing()
                                   : draw_group_box_plots(values, tests, called.get_strings(schema::drug_hits.drug),
                                                          "Imputed " + tests.get_string(0, schema::drug_tests.method));
}

PROGSIG_COLUMNS(DrugPoints, (number, r, accuracy), (text, call, label));

Drawing draw_drug_overview(const Results& results) {
    const Table rows = select_first_cohort(results.table(schema::drug_hits));
    const Table sorted = sort_rows_ascending(rows, rows.numbers(schema::drug_hits.r_fdr));
    TypedTable<DrugPoints> points;
    for (size_t row = 0; row < sorted.row_count(); ++row) {
        const bool called = sorted.get_string(row, schema::drug_hits.call) != "none";
        points.add_row({sorted.get_number(row, schema::drug_hits.r), sorted.get_number(row, schema::drug_hits.accuracy),
                        called ? sorted.get_string(row, schema::drug_hits.call) : "not called",
                        called ? sorted.get_string(row, schema::drug_hits.drug) : ""});
    }
    Plot plot = make_scatter_chart(
        points,
        {.x = DrugPoints::r,
         .y = DrugPoints::accuracy,
         .group = DrugPoints::call,
         .label = DrugPoints::label,
         .levels = {"low risk is more sensitive", "high risk is more sensitive", "not called"},
         .max_labels = 8},
        {"Correlation of the imputed response with the score"}, {"Cross-validated correlation in cell lines"});
    plot.title = rows.get_string(0, column::cohort);
    return arrange(plot.add_vertical_line(0), wide_column_width);
}
}  // namespace

Section make_therapy_section(const Results& results) {
    Section section{
        .id = "therapy",
        .title = "Therapy response",
        .description = "Response to treatment: observed where a cohort records it, and otherwise only predicted.",
        .figures = {make_level_figure("response", schema::response_counts, schema::response_tests,
                                      "Observed response in each risk group."),
                    {"response_roc",
                     "Observed response as predicted by a low score, beside the usual markers, with the area under "
                     "each curve.",
                     {schema::response_auc, schema::response_roc},
                     draw_response_roc_curves},
                    make_level_figure("tide_call", schema::tide_call_counts, schema::tide_call_tests,
                                      "Response to checkpoint blockade as TIDE predicts it, in each risk group."),
                    {"submap",
                     "Likeness of each class to those of the reference cohort (SubMap). Numbers are "
                     "Bonferroni-corrected p-values.",
                     {schema::submap},
                     draw_submap_heat_maps},
                    {"drugs",
                     "Each drug that can be predicted. A higher imputed response means more resistant.",
                     {schema::drug_hits},
                     draw_drug_overview}},
        .tables = {{.name = schema::response_auc, .caption = "Prediction of the observed response", .max_rows = 30},
                   {.name = schema::drug_hits,
                    .caption = "Drugs whose imputed response differs with risk",
                    .select_rows = select_called_drugs},
                   {.name = schema::tide_call_tests, .caption = "TIDE's calls by risk group", .collapsed = true},
                   {.name = schema::tide_tests,
                    .caption = "TIDE's scores",
                    .collapsed = true,
                    .select_rows = select_overall_tests},
                   {.name = schema::submap, .caption = "SubMap", .max_rows = 40, .collapsed = true},
                   {.name = schema::drug_accuracy,
                    .caption = "The best predicted drugs",
                    .collapsed = true,
                    .select_rows =
                        [](const Table& accuracies) {
                            const Table rows = select_first_cohort(accuracies);
                            return sort_rows_descending(rows, rows.numbers(schema::drug_accuracy.correlation));
                        }}},
        .help =
            "TIDE, SubMap and imputed drug responses are functions of the same expression as the score. They suggest "
            "what to test, and do not show that anyone benefits from a drug. TIDE centres genes within a cohort, so "
            "its share of responders cannot be compared between cohorts."};
    add_figure_series(section, results,
                      {.name = "tide",
                       .caption = "TIDE's scores by risk group; r is the rank-biserial correlation.",
                       .tables = {schema::tide_values, schema::tide_tests},
                       .draw = draw_tide_box_plots,
                       .expanded_count = 1});
    add_figure_series(section, results,
                      {.name = "drug_responses",
                       .caption = "the called drugs (12 at most); lower is more sensitive.",
                       .tables = {schema::drug_values, schema::drug_tests, schema::drug_hits},
                       .draw = draw_drug_box_plots,
                       .expanded_count = 1});
    return section;
}

Section make_subtypes_section(const Results&) {
    return {.id = "subtypes",
            .title = "Molecular subtypes",
            .figures = {make_level_figure("subtype", schema::subtype_counts, schema::subtype_tests,
                                          "Subtypes in each risk group, among the tumours that have a call.")},
            .tables = {{.name = schema::subtype_tests,
                        .caption = "Subtypes against risk group and score",
                        .max_rows = 30,
                        .collapsed = true}}};
}
}  // namespace progsig
