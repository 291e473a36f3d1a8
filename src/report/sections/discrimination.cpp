#include <algorithm>

#include "core/format.hpp"
#include "report/charts/cohort_panels.hpp"
#include "report/charts/roc_curves.hpp"
#include "report/section.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
Drawing draw_concordance_forest(const Results& results) {
    const Table& table = results.table(schema::concordance);
    const Table labelled_rows = add_computed_column(table, PlotColumns::heading, [&](size_t row) {
        const double years = table.get_number(row, schema::concordance.years);
        return to_sentence_case(table.get_string(row, schema::concordance.measure)) +
               (std::isnan(years) ? "" : " to " + format_years(years));
    });
    return arrange(make_cohort_forest(labelled_rows, {.estimate = schema::concordance.value,
                                                      .p = {},
                                                      .group = PlotColumns::heading,
                                                      .heading = "Estimate (95% CI)",
                                                      .axis_title = "Concordance",
                                                      .log = false,
                                                      .reference = 0.5,
                                                      .decimals = 3}));
}

constexpr const char* small_sample_footnote =
    " *, fewer than five patients had the event by then or were followed beyond it, so the AUC is unreliable.";

bool has_few_cases_or_controls(const Table& auc_table, size_t row) {
    return std::min(auc_table.get_number(row, schema::time_auc.cases),
                    auc_table.get_number(row, schema::time_auc.controls)) < min_cases_or_controls;
}

std::string get_small_sample_footnote(const Results& results) {
    const Table* auc_table = results.find_table(schema::time_auc);
    for (size_t row = 0; auc_table != nullptr && row < auc_table->row_count(); ++row)
        if (has_few_cases_or_controls(*auc_table, row)) return small_sample_footnote;
    return {};
}

Drawing draw_time_roc_curves(const Results& results, const std::string& estimator) {
    const Table auc_table = results.table(schema::time_auc).filter_rows(schema::time_auc.estimator, estimator);
    const Names horizons = auc_table.get_unique_strings(schema::time_auc.years);
    return arrange(make_cohort_panels(
        results.table(schema::time_roc).filter_rows(schema::time_roc.estimator, estimator), [&](const Table& rows) {
            Plot plot = make_roc_axes();
            for (size_t h = 0; h < horizons.size(); ++h) {
                const Table auc_row = filter_matching_rows(auc_table, rows, {column::cohort})
                                          .filter_rows(schema::time_auc.years, horizons[h]);
                if (auc_row.row_count() == 0) continue;
                add_roc_curve(plot, rows.filter_rows(schema::time_roc.years, horizons[h]), auc_row,
                              horizons[h] + (has_few_cases_or_controls(auc_row, 0) ? " y*:" : " y:"),
                              get_series_colour(h));
            }
            return plot;
        }));
}

Drawing draw_auc_forest(const Results& results) {
    const Table table = results.table(schema::time_auc).filter_rows(schema::time_auc.estimator, "weighted");
    const Table labelled_rows = add_computed_column(table, PlotColumns::heading, [&](size_t row) {
        return "At " + format_years(table.get_number(row, schema::time_auc.years));
    });
    // Without `events`, so that the forest plot shows the cases instead.
    constexpr std::array<ColumnSpec, 7> shown_columns{column::cohort,   column::basis,        PlotColumns::heading,
                                                      column::patients, schema::time_auc.auc, column::lower,
                                                      column::upper};
    const Table visible_rows = add_computed_column(
        labelled_rows.select_columns(get_column_names(shown_columns)), PlotColumns::sides, [&](size_t row) {
            if (std::isnan(table.get_number(row, schema::time_auc.cases))) return std::string();
            return format_text("{} / {}{}", table.get_string(row, schema::time_auc.cases),
                               table.get_string(row, schema::time_auc.controls),
                               has_few_cases_or_controls(table, row) ? "*" : "");
        });
    return arrange(make_cohort_forest(visible_rows, {.estimate = schema::time_auc.auc,
                                                     .p = {},
                                                     .group = PlotColumns::heading,
                                                     .extra_columns = {{PlotColumns::sides, "Cases / controls"}},
                                                     .heading = "AUC (95% CI)",
                                                     .axis_title = "AUC",
                                                     .log = false,
                                                     .reference = 0.5,
                                                     .decimals = 3}));
}

Drawing draw_auc_curves(const Results& results) {
    return arrange(make_cohort_panels(
        filter_numeric_rows(results.table(schema::auc_curve), schema::auc_curve.auc), [](const Table& rows) {
            return make_line_chart(sort_rows_ascending(rows, rows.numbers(schema::auc_curve.years)),
                                   {.x = schema::auc_curve.years,
                                    .y = schema::auc_curve.auc,
                                    .lower = schema::auc_curve.lower,
                                    .upper = schema::auc_curve.upper},
                                   {.title = "Time (years)", .low = 0}, {.title = "AUC", .low = 0, .high = 1})
                .add_horizontal_line(0.5);
        }));
}

Drawing draw_cut_off_search(const Results& results) {
    return arrange(make_cohort_panels(results.table(schema::cut_off_search), [&](const Table& rows) {
        Plot plot = make_line_chart(rows, {.x = schema::cut_off_search.cut_off, .y = schema::cut_off_search.statistic},
                                    {"Cut-off"}, {"Standardised log-rank statistic"});
        const Table best_cut_off = filter_matching_rows(results.table(schema::cut_offs), rows, {column::cohort})
                                       .filter_rows(schema::cut_offs.rule, "log-rank");
        plot.subtitle =
            format_text("Best at {}, {}", format_display_number(best_cut_off.get_number(0, schema::cut_offs.cut_off)),
                        format_p_label(best_cut_off.get_number(0, schema::cut_offs.p)));
        return plot.add_vertical_line(best_cut_off.get_number(0, schema::cut_offs.cut_off), {colours::red, 0.7, true})
            .add_horizontal_line(0);
    }));
}

Drawing draw_meta_analysis_forest(const Results& results) {
    const Table& table = results.table(schema::meta_analysis);
    const Table visible_rows = add_computed_column(table, PlotColumns::share, [&](size_t row) {
        const double weight = table.get_number(row, schema::meta_analysis.weight);
        return std::isnan(weight) ? "" : format_fixed(100 * weight, 0) + "%";
    });
    ForestColumns columns{.axis_title = "Hazard ratio per SD of the score"};
    const Table* heterogeneity = results.find_table(schema::heterogeneity);
    if (heterogeneity != nullptr) columns.extra_columns.emplace_back(PlotColumns::share, "Weight");
    ForestPlot forest = make_cohort_forest(visible_rows, columns);
    if (heterogeneity != nullptr)
        forest.legend.add(
            {format_text("Heterogeneity: I² = {}%, τ² = {}, {}",
                         format_fixed(100 * heterogeneity->get_number(0, schema::heterogeneity.i_squared), 0),
                         format_fixed(heterogeneity->get_number(0, schema::heterogeneity.tau_squared), 3),
                         format_p_label(heterogeneity->get_number(0, schema::heterogeneity.p))),
             colours::none, Symbol::none});
    return arrange(forest);
}
}  // namespace

Section make_discrimination_section(const Results& results) {
    Section section{
        .id = "validation",
        .title = "Discrimination",
        .description = "How well the score ranks patients by when their event comes.",
        .figures = {{"concordance",
                     "Concordance of the score with the outcome; 0.5 is chance. Diamonds pool the cohorts that are not "
                     "marked as training, weighted by their events." +
                         format_basis_caption(results.find_table(schema::concordance)),
                     {schema::concordance},
                     draw_concordance_forest},
                    {"time_auc",
                     "Area under the time-dependent ROC curve at each horizon, pooled over the cohorts that are not "
                     "marked as training. Cases had the event by then, and controls were followed beyond it." +
                         get_small_sample_footnote(results),
                     {schema::time_auc},
                     draw_auc_forest},
                    {"meta_analysis",
                     "Hazard ratio per standard deviation (SD) of the score, with the random-effects estimate over the "
                     "cohorts that are not marked as training.",
                     {schema::meta_analysis},
                     draw_meta_analysis_forest}},
        .tables = {{.name = schema::heterogeneity,
                    .caption = "Spread of the hazard ratio between cohorts",
                    .collapsed = true},
                   {.name = schema::cut_offs,
                    .caption = "Where each rule would cut the score within each cohort",
                    .max_rows = 60,
                    .collapsed = true}},
        .help =
            "Harrell's C is the share of comparable pairs that the score puts in the right order. Uno's C weights the "
            "pairs so that the length of follow-up matters less. The AUC at a horizon compares the patients who had "
            "the event by then with those who had not. NA marks an estimate that the cohort cannot give, such as a "
            "horizon past its follow-up; the table's status column has the reason.",
    };
    section.figures.push_back(
        {"auc_curve", "AUC over time, with pointwise 95% bands.", {schema::auc_curve}, draw_auc_curves, true});
    section.figures.push_back(
        {"cut_off_search",
         "The search for the best cut-off within each cohort, with its p corrected for the search. "
         "The risk groups do not use these cut-offs.",
         {schema::cut_off_search, schema::cut_offs},
         draw_cut_off_search,
         true});
    if (const Table* curves = results.find_table(schema::time_roc))
        for (const std::string& estimator : curves->get_unique_strings(schema::time_roc.estimator))
            section.figures.push_back(
                {estimator == "weighted" ? "time_roc" : "time_roc_" + estimator,
                 format_text(
                     "Time-dependent ROC curves ({} estimator), with the AUC and its 95% interval at each horizon.",
                     estimator == "weighted" ? "censoring-weighted" : estimator) +
                     get_small_sample_footnote(results),
                 {schema::time_roc, schema::time_auc},
                 [estimator](const Results& all_results) { return draw_time_roc_curves(all_results, estimator); }});
    return section;
}
}  // namespace progsig
