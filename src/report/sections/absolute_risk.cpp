#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/charts/cohort_panels.hpp"
#include "report/charts/nomogram.hpp"
#include "report/charts/survival_curves.hpp"
#include "report/section.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
/// The fixed order gives each model the same colour in every panel.
const Names& get_risk_model_names() {
    static const Names names{"score", "nomogram", "traits"};
    return names;
}

Plot make_calibration_chart(const Table& bins, const Names& horizons, const std::string& endpoint_name) {
    const Table labelled_rows = add_computed_column(bins, PlotColumns::horizon, [&](size_t i) {
        return format_years(bins.get_number(i, schema::calibration.years));
    });
    Plot plot = make_line_chart(labelled_rows,
                                {.x = schema::calibration.predicted,
                                 .y = schema::calibration.observed,
                                 .group = PlotColumns::horizon,
                                 .levels = horizons,
                                 .points = true},
                                {.title = "Predicted " + endpoint_name, .low = 0, .high = 1},
                                {.title = "Observed " + endpoint_name, .low = 0, .high = 1});
    const RowGroups groups(labelled_rows, PlotColumns::horizon, horizons);
    for (size_t i = 0; i < bins.row_count(); ++i) {
        const double x = bins.get_number(i, schema::calibration.predicted);
        plot.add_segment({x, bins.get_number(i, schema::calibration.lower)},
                         {x, bins.get_number(i, schema::calibration.upper)},
                         {get_series_colour(groups.level_indices[i]), 0.5});
    }
    plot.aspect = 1;
    return plot.add_straight_line(0, 1);
}

Drawing draw_calibration_curves(const Results& results, const Table& bins) {
    Names horizons;
    for (const double years :
         sort_rows_ascending(bins, bins.numbers(schema::calibration.years)).numbers(schema::calibration.years))
        horizons.push_back(format_years(years));
    horizons = compute_name_union(horizons, {});
    return arrange(make_cohort_panels(bins, [&](const Table& rows) {
        Plot plot = make_calibration_chart(rows, horizons, to_lower_case(get_evaluated_endpoint_name(results, rows)));
        if (const Table fit = filter_matching_rows(results.table(schema::risk_models), rows,
                                                   {column::cohort, schema::risk_models.model});
            fit.row_count() > 0)
            plot.subtitle = "Slope " + format_estimate_with_interval(fit.get_number(0, schema::risk_models.slope),
                                                                     fit.get_number(0, schema::risk_models.lower),
                                                                     fit.get_number(0, schema::risk_models.upper));
        return plot;
    }));
}

/// With few events, a decision curve has too few steps to interpret.
Names find_cohorts_with_few_events(const Results& results, const std::string& years) {
    const Table* auc_table = results.find_table(schema::time_auc);
    if (auc_table == nullptr) return {};
    const Table rows = auc_table->filter_rows(schema::time_auc.years, years);
    return rows
        .select_rows(
            find_indices(rows.row_count(),
                         [&](size_t i) { return rows.get_number(i, schema::time_auc.cases) < min_cases_or_controls; }))
        .get_unique_strings(column::cohort);
}

Plot make_decision_curve_chart(const Table& unsorted) {
    const Table curves = sort_rows_ascending(unsorted, unsorted.numbers(schema::decision_curve.threshold));
    const Vector benefits = curves.numbers(schema::decision_curve.net_benefit);
    const double max_benefit = std::max(std::ranges::max(benefits), 0.01);
    // The x axis ends just past the last threshold with a benefit; the y axis starts at -0.25 times `max_benefit`.
    const Vector thresholds = curves.numbers(schema::decision_curve.threshold);
    double last_threshold = 0;
    for (size_t i = 0; i < benefits.size(); ++i)
        if (benefits[i] > 0.02 * max_benefit) last_threshold = thresholds[i];
    Plot plot({.title = "Threshold risk at " + format_years(curves.get_number(0, schema::decision_curve.years)),
               .low = 0,
               .high = std::min(1.0, std::ceil(12 * last_threshold + 0.5) / 10)},
              {.title = "Net benefit", .low = -0.25 * max_benefit, .high = 1.08 * max_benefit});
    // Later lines are thinner, so that coinciding lines remain visible.
    double width = 1.9;
    for (size_t m = 0; m < get_risk_model_names().size(); ++m) {
        const Table model_rows = curves.filter_rows(schema::decision_curve.model, get_risk_model_names()[m]);
        if (model_rows.row_count() == 0) continue;
        plot.add_line(model_rows.numbers(schema::decision_curve.threshold),
                      model_rows.numbers(schema::decision_curve.net_benefit), {get_series_colour(m), width *= 0.72});
        plot.legend.add({get_risk_model_names()[m], get_series_colour(m), Symbol::line}, "Treat by");
    }
    const Table treat_all_rows = curves.filter_rows(schema::decision_curve.model, "treat all");
    plot.add_horizontal_line(0, {colours::black, 0.6})
        .add_line(treat_all_rows.numbers(schema::decision_curve.threshold),
                  treat_all_rows.numbers(schema::decision_curve.net_benefit), {colours::dark_grey, 0.6, true});
    plot.legend.add({"treat all", colours::dark_grey, Symbol::dashed_line});
    plot.legend.add({"treat none", colours::black, Symbol::line});
    return plot;
}

Figure make_decision_curve_figure(const Results& results, const std::string& years, bool collapsed) {
    const Names excluded_cohorts = find_cohorts_with_few_events(results, years);
    std::string caption = "Decision curves for an event by year " + years + ".";
    if (!excluded_cohorts.empty())
        caption += " Not drawn, with fewer than five events by then: " + join_strings(excluded_cohorts) + ".";
    const auto draw_figure = [=](const Results& all_results) {
        const Table curves = filter_numeric_rows(
            all_results.table(schema::decision_curve).filter_rows(schema::decision_curve.years, years),
            schema::decision_curve.net_benefit);
        const Indices row_indices = find_indices(curves.row_count(), [&](size_t i) {
            return std::ranges::count(excluded_cohorts, curves.get_string(i, column::cohort)) == 0;
        });
        return arrange(make_cohort_panels(curves.select_rows(row_indices), make_decision_curve_chart));
    };
    return {"decision_curve_" + years + "y", caption, {schema::decision_curve}, draw_figure, collapsed};
}

Drawing draw_nomogram(const Results& results) {
    const Table& ticks = results.table(schema::nomogram);
    const std::string endpoint_name = to_lower_case(get_evaluated_endpoint_name(results, ticks));
    return arrange(make_nomogram_chart(add_computed_column(ticks, PlotColumns::ruler, [&](size_t i) {
        const std::string axis = ticks.get_string(i, schema::nomogram.axis);
        return ticks.get_string(i, schema::nomogram.kind) == "survival"
                   ? axis.substr(0, axis.rfind("survival")) + endpoint_name
                   : to_sentence_case(axis);
    })));
}

Drawing draw_brier_curves(const Results& results) {
    const Table table = filter_numeric_rows(results.table(schema::brier_curve), schema::brier_curve.brier);
    const Names models = intersect_names(get_risk_model_names(), table.get_strings(schema::brier_curve.model));
    return arrange(make_cohort_panels(table, [&](const Table& unsorted) {
        const Table rows = sort_rows_ascending(unsorted, unsorted.numbers(schema::brier_curve.years));
        Plot plot = make_line_chart(rows,
                                    {.x = schema::brier_curve.years,
                                     .y = schema::brier_curve.brier,
                                     .group = schema::brier_curve.model,
                                     .levels = models},
                                    {.title = "Time (years)", .low = 0}, {.title = "Brier score", .low = 0});
        const Table first_model_rows = select_first_levels(rows, schema::brier_curve.model, 1);
        Vector null_brier_scores = first_model_rows.numbers(schema::brier_curve.brier);
        for (size_t i = 0; i < null_brier_scores.size(); ++i)
            null_brier_scores[i] += first_model_rows.get_number(i, schema::brier_curve.gain);
        plot.add_line(first_model_rows.numbers(schema::brier_curve.years), null_brier_scores,
                      {colours::grey, 0.8, true});
        plot.legend.add({"the same risk for all", colours::grey, Symbol::dashed_line}, "Against");
        return plot;
    }));
}

std::string format_nomogram_source(const Results& results) {
    const Table* ticks = results.find_table(schema::nomogram);
    return ticks == nullptr ? "" : " Fitted in " + format_cohort_label(*ticks) + ".";
}
}  // namespace

Section make_absolute_risk_section(const Results& results) {
    Section section{
        .id = "calibration",
        .title = "Absolute risk",
        .description =
            "Whether predicted survival matches what happened, for the score alone, the clinical traits alone, and "
            "the nomogram that joins them.",
        .figures = {{"nomogram",
                     "Nomogram. Read each predictor's points off the top ruler, add them, and read survival below the "
                     "total." +
                         format_nomogram_source(results),
                     {schema::nomogram},
                     draw_nomogram},
                    {"brier_curve",
                     "Brier score over time; lower is better.",
                     {schema::brier_curve},
                     draw_brier_curves,
                     true}},
        .tables = {{.name = schema::nomogram_model,
                    .caption = "The Cox model behind the nomogram",
                    .max_rows = 30,
                    .collapsed = true},
                   {.name = schema::risk_models,
                    .caption = "C-index and calibration slope",
                    .max_rows = 40,
                    .collapsed = true},
                   {.name = schema::calibration_overall,
                    .caption = "Observed against expected risk",
                    .max_rows = 90,
                    .collapsed = true},
                   {.name = schema::brier,
                    .caption = "Brier scores and their integrals",
                    .max_rows = 120,
                    .collapsed = true}},
        .help =
            "Points on the diagonal are well calibrated, and a slope under 1 means that the predictions are too "
            "extreme. A cohort whose patients do better or worse overall than the training patients lies off the "
            "diagonal even if the score ranks them well. In a decision curve, a model is of use at the thresholds "
            "where its line is above both treating all and treating none. A cohort with fewer than five events by the "
            "horizon gets no curves.",
    };
    add_figure_series(
        section, results,
        {.name = "calibration",
         .caption =
             "predicted against observed (Kaplan-Meier) survival in up to five bins of patients, with 95% intervals.",
         .tables = {schema::calibration, schema::risk_models},
         .draw = draw_calibration_curves,
         .column = schema::calibration.model,
         .expanded_count = 1});
    const Table* decisions = results.find_table(schema::decision_curve);
    const Names horizons = decisions == nullptr ? Names{} : decisions->get_unique_strings(schema::decision_curve.years);
    for (size_t h = 0; h < horizons.size(); ++h)
        section.figures.push_back(make_decision_curve_figure(results, horizons[h], h != horizons.size() / 2));
    return section;
}
}  // namespace progsig
