#include <algorithm>
#include "core/format.hpp"
#include "report/charts/cohort_panels.hpp"
#include "report/charts/heat_map.hpp"
#include "report/charts/survival_curves.hpp"
#include "report/section.hpp"
#include "results/summary.hpp"
#include "results/tables/training.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
Panel make_ranked_expression_panel(const Table& expression, const Names& samples) {
    const Table visible_rows = select_first_levels(expression, schema::signature_expression.feature, 30);
    const bool is_gene_pairs =
        visible_rows.select_rows(make_index_range(std::min<size_t>(visible_rows.row_count(), 200)))
            .get_unique_strings(schema::signature_expression.value)
            .size() <= 2;
    const ColourScale scale = is_gene_pairs ? ColourScale{"First gene above second", -0.25, 1}
                                            : ColourScale{"Expression (z-score)", -2.5, 2.5, 0};
    HeatMap map = make_heat_map(visible_rows, schema::signature_expression.feature, schema::signature_expression.sample,
                                schema::signature_expression.value, scale, {}, samples);
    map.values = map.values.select_columns(make_index_range(samples.size()));
    map.column_names.clear();
    map.height = std::max(map.row_names.size() * 6.6, 14.0);
    map.column_title = "Patients in order of score";
    Panel panel = map;
    if (is_gene_pairs) {
        panel.legend = {};
        panel.legend.add({"no", "yes"}, {scale.map_value(0), scale.map_value(1)}, Symbol::square, scale.title);
    }
    return panel;
}

/// Returns the scores of `cohort` that the Kaplan-Meier curves use: out-of-fold for a training cohort.
Table select_evaluated_scores(const Table& scores, const std::string& cohort) {
    Table cohort_rows = filter_numeric_rows(scores.filter_rows(column::cohort, cohort), schema::scores.score);
    if (!cohort_rows.has_column(schema::StudyScores::held_out_score) ||
        filter_numeric_rows(cohort_rows, schema::StudyScores::held_out_score).row_count() == 0)
        return cohort_rows;
    TypedTable evaluated_scores(schema::scores);
    for (size_t i = 0; i < cohort_rows.row_count(); ++i)
        evaluated_scores.add_row({cohort, cohort_rows.get_string(i, schema::scores.sample),
                                  cohort_rows.get_number(i, schema::StudyScores::held_out_score),
                                  cohort_rows.get_string(i, schema::StudyScores::held_out_group),
                                  get_basis_name(Basis::held_out), cohort_rows.get_number(i, schema::scores.time),
                                  cohort_rows.get_number(i, schema::scores.event)});
    return filter_numeric_rows(evaluated_scores, schema::scores.score);
}

Drawing draw_risk_panel(const Results& results, const std::string& cohort) {
    Table patients = select_evaluated_scores(results.table(schema::scores), cohort);
    if (patients.row_count() == 0) return {};
    patients = sort_rows_ascending(patients, patients.numbers(schema::scores.score));
    patients = add_computed_column(patients, PlotColumns::rank, [](size_t i) { return i + 0.5; });
    const double boundary = patients.filter_rows(schema::scores.group, "low").row_count();
    const Table* expression = results.find_table(schema::signature_expression);
    const Axis x_axis{.title = expression == nullptr ? "Patients in order of score" : "",
                      .low = 0,
                      .high = 1.0 * patients.row_count(),
                      .integer_ticks = true};
    const auto make_scatter_panel = [&](const Table& rows, const ScatterChart& chart, Axis y_axis,
                                        const std::string& legend_title) {
        Plot plot = make_scatter_chart(rows, chart, x_axis, std::move(y_axis));
        for (Legend::Group& group : plot.legend.groups) group.title = legend_title;
        plot.height = 58;
        return plot.add_vertical_line(boundary, selected_value_stroke);
    };
    std::vector<Panel> panels{
        make_scatter_panel(patients, {.x = PlotColumns::rank, .y = schema::scores.score, .group = schema::scores.group},
                           {"Risk score"}, "Risk")};
    panels[0].title = format_cohort_label(patients);
    if (const Table with_follow_up =
            patients.has_column(schema::scores.time) ? filter_numeric_rows(patients, schema::scores.time) : Table();
        with_follow_up.row_count() > 0) {
        const Names states{"censored", "event"};
        const Table table = add_computed_column(with_follow_up, PlotColumns::state, [&](size_t i) {
            return states[with_follow_up.get_number(i, schema::scores.event) > 0 ? 1 : 0];
        });
        panels.push_back(make_scatter_panel(
            table, {.x = PlotColumns::rank, .y = schema::scores.time, .group = PlotColumns::state, .levels = states},
            {.title = "Time (years)", .low = 0}, "Status"));
    }
    if (expression != nullptr)
        if (const Table cohort_rows = expression->filter_rows(column::cohort, cohort); cohort_rows.row_count() > 0) {
            panels.push_back(make_ranked_expression_panel(cohort_rows, patients.get_strings(schema::scores.sample)));
            panels.back().max_width = infinity;
        }
    return arrange(panels, {.width = single_column_width, .column_count = 1, .row_gap = 3});
}

Drawing draw_risk_group_curves(const Results& results) {
    return arrange(make_cohort_panels(results.table(schema::kaplan_meier), [&](const Table& rows) {
        return make_kaplan_meier_chart(rows,
                                       filter_matching_rows(results.table(schema::risk_groups), rows, {column::cohort}),
                                       get_evaluated_endpoint_name(results, rows));
    }));
}

Drawing draw_risk_group_forest(const Results& results) {
    const Table& groups = results.table(schema::risk_groups);
    if (groups.row_count() < 2) return {};
    return arrange(make_cohort_forest(groups, {.axis_title = "Hazard ratio, high against low risk"}));
}
}  // namespace

Section make_survival_section(const Results& results) {
    Section section{
        .id = "survival",
        .title = "Survival by risk group",
        .figures = {{"kaplan_meier",
                     "Kaplan-Meier curves of the two risk groups, with 95% bands. Ticks mark censored patients. HR, "
                     "hazard ratio of high against low risk, with its 95% interval." +
                         format_basis_caption(results.find_table(schema::risk_groups)),
                     {schema::kaplan_meier, schema::risk_groups, schema::judged_endpoints},
                     draw_risk_group_curves},
                    {"risk_group_forest",
                     "Hazard ratio of the high- against the low-risk group, with the log-rank p. The diamond is the "
                     "random-effects estimate over the cohorts that are not marked as training.",
                     {schema::risk_groups},
                     draw_risk_group_forest}},
        .tables = {{.name = schema::risk_groups,
                    .caption = "The two groups in each cohort",
                    .max_rows = 40,
                    .collapsed = true}},
        .help =
            "The word after a cohort's name says what its figures rest on. Training: the model was fitted to these "
            "patients, so the curves part too widely. Held-out: each score comes from a refit without that patient. "
            "Selection: the patients helped to choose the model. Untouched: they played no part.",
    };
    if (const Table* scores = results.find_table(schema::scores)) {
        Names tables{schema::scores};
        if (results.find_table(schema::signature_expression) != nullptr) tables.push_back(schema::signature_expression);
        size_t figure_count = 0;
        for (const std::string& cohort : scores->get_unique_strings(column::cohort)) {
            const Table evaluated_scores = select_evaluated_scores(*scores, cohort);
            const Names groups = sort_rows_ascending(evaluated_scores, evaluated_scores.numbers(schema::scores.score))
                                     .get_strings(schema::scores.group);
            const std::string overlap_note = std::is_sorted(groups.rbegin(), groups.rend())
                                                 ? ""
                                                 : " The groups overlap because each fold has its own cut-off.";
            section.figures.push_back(
                {"risk_panel_" + cohort,
                 format_text("{}: patients in order of risk score, with their follow-up. The "
                             "dashed line marks the size of the low-risk group.{}{}",
                             cohort, overlap_note, format_basis_caption(&evaluated_scores)),
                 tables, [cohort](const Results& all_results) { return draw_risk_panel(all_results, cohort); },
                 ++figure_count > 2});
        }
    }
    return section;
}
}  // namespace progsig
