
#include "report/charts/cohort_panels.hpp"
#include "report/charts/roc_curves.hpp"
#include "report/charts/survival_curves.hpp"
#include "report/section.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
Drawing draw_endpoint_curves(const Results& results, const Table& curves) {
    return arrange(make_cohort_panels(curves, [&](const Table& rows) {
        return make_kaplan_meier_chart(
            rows,
            filter_matching_rows(results.table(schema::endpoint_groups), rows,
                                 {column::cohort, schema::endpoint_groups.endpoint}),
            format_endpoint_name(rows.get_string(0, schema::endpoint_kaplan_meier.endpoint)));
    }));
}

Drawing draw_incidence_curves(const Results& results, const Table& curves) {
    return arrange(make_cohort_panels(curves, [&](const Table& rows) {
        Plot plot = make_incidence_chart(rows);
        if (const Table test = filter_matching_rows(results.table(schema::competing_risks), rows,
                                                    {column::cohort, schema::competing_risks.endpoint});
            test.row_count() > 0)
            plot.add_note(format_p_label(test.get_number(0, schema::competing_risks.p), "Gray's p"));
        return plot;
    }));
}

Drawing draw_binary_roc_curves(const Results& results, const Table& curves) {
    return arrange(make_cohort_panels(curves, [&](const Table& rows) {
        Plot plot = make_roc_axes();
        const RowGroups cases(rows, schema::binary_roc.case_);
        for (size_t c = 0; c < cases.levels.size(); ++c) {
            const Table curve = rows.select_rows(cases.row_indices[c]);
            add_roc_curve(plot, curve,
                          filter_matching_rows(results.table(schema::binary_auc), curve,
                                               {column::cohort, schema::binary_auc.outcome, schema::binary_auc.case_}),
                          cases.levels[c] + ":", get_series_colour(c));
        }
        return plot;
    }));
}

Drawing draw_binary_comparators(const Results& /*results*/, const Table& table) {
    return arrange(make_cohort_panels(filter_numeric_rows(table, schema::binary_against.other), [](const Table& rows) {
        return make_paired_dot_chart(sort_rows_descending(rows, rows.numbers(schema::binary_against.other), 12),
                                     schema::binary_against.rival, "AUC", "Trait or gene");
    }));
}
}  // namespace

Section make_outcomes_section(const Results& results) {
    Section section{
        .id = "outcomes",
        .title = "Other outcomes",
        .description = "The same score and groups, unchanged, against further endpoints and binary outcomes.",
        .figures = {{"endpoints",
                     "Hazard ratio per standard deviation (SD) of the score for each further endpoint.",
                     {schema::endpoints},
                     [](const Results& all_results) {
                         return arrange(make_cohort_forest(
                             apply_sentence_case(all_results.table(schema::endpoints), schema::endpoints.endpoint),
                             {.group = schema::endpoints.endpoint, .axis_title = "Hazard ratio per SD of the score"}));
                     }}},
        .tables = {{.name = schema::endpoints,
                    .caption = "The score against each endpoint",
                    .max_rows = 40,
                    .collapsed = true},
                   {.name = schema::competing_risks, .caption = "Gray's tests", .max_rows = 40, .collapsed = true},
                   {.name = schema::binary_auc, .caption = "Area under the ROC curve", .max_rows = 40},
                   {.name = schema::binary_calls,
                    .caption = "Calling the high group cases",
                    .max_rows = 60,
                    .collapsed = true}},
        .help =
            "Where patients can die before another event, one minus Kaplan-Meier overstates its risk; the cumulative "
            "incidence does not. A ROC curve always takes a high score to point to the level named in its key, so an "
            "AUC under 0.5 means that this level goes with low scores.",
    };
    add_figure_series(section, results,
                      {"endpoint_curves",
                       "Kaplan-Meier curves of the risk groups.",
                       {schema::endpoint_kaplan_meier, schema::endpoint_groups},
                       draw_endpoint_curves,
                       schema::endpoints.endpoint});
    add_figure_series(section, results,
                      {"cumulative_incidence",
                       "cumulative incidence with death as a competing event, with 95% bands.",
                       {schema::cumulative_incidence, schema::competing_risks},
                       draw_incidence_curves,
                       schema::endpoints.endpoint});
    add_figure_series(section, results,
                      {"binary_roc",
                       "ROC curve of the score, with its area and 95% interval.",
                       {schema::binary_roc, schema::binary_auc},
                       draw_binary_roc_curves,
                       schema::binary_auc.outcome});
    add_figure_series(section, results,
                      {"binary_against",
                       "AUC of the score and of its best rivals (12 at most), with DeLong's paired p. Each rival has "
                       "the direction that suits it in the cohort.",
                       {schema::binary_against},
                       draw_binary_comparators,
                       schema::binary_auc.outcome,
                       0});
    return section;
}
}  // namespace progsig
