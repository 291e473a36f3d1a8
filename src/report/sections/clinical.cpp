#include <algorithm>

#include "core/format.hpp"
#include "report/charts/cohort_panels.hpp"
#include "report/charts/survival_curves.hpp"
#include "report/section.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
/// Above this count, points overlap, so a violin plot is drawn instead.
constexpr size_t max_strip_points = 250;

/// Replaces the tables' ASCII "<=", which is safe in any spreadsheet, with "≤".
std::string format_level_label(const Table& table, size_t row) {
    const std::string level = table.get_string(row, schema::subgroups.level);
    return level.starts_with("<= ") ? "≤" + level.substr(2) : level;
}

std::string format_regression_term(const Table& table, size_t row) {
    const std::string reference = table.get_string(row, schema::cox.reference);
    return format_text("{}, {}{}{}", to_sentence_case(table.get_string(row, schema::cox.trait)),
                       table.get_string(row, schema::cox.level), reference.empty() ? "" : " vs ", reference);
}

Drawing draw_regression_forest(const Table& rows, ForestColumns columns) {
    const Table table = add_computed_column(apply_sentence_case(rows, schema::cox.model), PlotColumns::term,
                                            [&](size_t row) { return format_regression_term(rows, row); });
    columns.label = PlotColumns::term;
    columns.group = schema::cox.model;
    columns.extra_columns = {{column::patients, "n"}};
    ForestPlot forest = make_forest_plot(table, columns);
    for (ForestRow& row : forest.rows)
        if (row.kind != ForestRow::Kind::heading &&
            rows.get_string(row.table_row, schema::cox.trait) == schema::score_term_name &&
            rows.get_string(row.table_row, schema::cox.level) == schema::score_term_level)
            row.colour = colours::red;

    return arrange(forest);
}

Drawing draw_cox_forest(const Results& /*results*/, const Table& rows) {
    return draw_regression_forest(rows, {});
}

Drawing draw_group_logistic_forest(const Results& /*results*/, const Table& rows) {
    return draw_regression_forest(rows, {.estimate = schema::group_logistic.odds_ratio,
                                         .heading = "OR (95% CI)",
                                         .axis_title = "Odds ratio of high risk"});
}

Drawing draw_added_value_forest(const Results& results) {
    Table table = apply_sentence_case(results.table(schema::added_value), schema::added_value.trait);
    const auto add_formatted_column = [&](Column<double> source, ColumnSpec target) {
        table = add_computed_column(table, target,
                                    [&](size_t row) { return format_fixed(table.get_number(row, source), 3); });
    };
    add_formatted_column(schema::added_value.c_trait, PlotColumns::c_trait_text);
    add_formatted_column(schema::added_value.c_both, PlotColumns::c_both_text);
    // Sort the combined model first; its name joins all adjustment covariates with " + ".
    Vector sort_keys;
    for (const std::string& variable : table.get_strings(schema::added_value.trait))
        sort_keys.push_back(variable.find(" + ") == std::string::npos ? 1 : 0);
    return arrange(make_cohort_forest(
        select_first_groups(sort_rows_ascending(table, sort_keys), schema::added_value.trait, 50),
        {.estimate = schema::added_value.difference,
         .group = schema::added_value.trait,
         .extra_columns = {{PlotColumns::c_trait_text, "C alone"}, {PlotColumns::c_both_text, "With score"}},
         .heading = "Gain (95% CI)",
         .axis_title = "Gain in C-index",
         .log = false,
         .reference = 0,
         .decimals = 3}));
}

Drawing draw_clinical_comparison(const Results& results) {
    const Table table = results.table(schema::score_against)
                            .filter_rows(schema::score_against.kind, "trait")
                            .filter_rows(schema::score_against.measure, "C");
    return arrange(make_cohort_panels(
        apply_sentence_case(filter_numeric_rows(table, schema::score_against.other), schema::score_against.rival),
        [](const Table& rows) {
            return make_paired_dot_chart(rows, schema::score_against.rival, "C-index", "Trait");
        }));
}

Drawing draw_subgroup_forest(const Results& results, const Table& rows) {
    const Table labelled_rows =
        add_computed_column(apply_sentence_case(rows, schema::subgroups.trait), PlotColumns::name,
                            [&](size_t row) { return format_level_label(rows, row); });
    ForestPlot forest =
        make_forest_plot(labelled_rows, {.label = PlotColumns::name,
                                         .group = schema::subgroups.trait,
                                         .extra_columns = {{column::patients, "n"}, {column::events, "Events"}},
                                         .axis_title = "Hazard ratio, high against low risk"});
    const Table tests = filter_matching_rows(results.table(schema::subgroup_interaction), rows, {column::cohort});
    if (tests.row_count() > 0) forest.headings.emplace_back("Interaction p");
    for (ForestRow& row : forest.rows) {
        const Table test = tests.filter_rows(schema::subgroup_interaction.trait,
                                             rows.get_string(row.table_row, schema::subgroups.trait));
        if (row.kind != ForestRow::Kind::heading || test.row_count() == 0) continue;
        row.cells.resize(forest.headings.size());
        row.cells.back() = format_p_value(test.get_number(0, schema::subgroup_interaction.p));
    }

    return arrange(forest);
}

Drawing draw_subgroup_curves(const Results& results, const Table& rows) {
    const Table tested_subgroups = filter_numeric_rows(
        filter_matching_rows(results.table(schema::subgroups), rows, {column::cohort}), schema::subgroups.p);
    std::vector<Panel> panels;
    for (size_t i = 0; i < std::min<size_t>(tested_subgroups.row_count(), 12); ++i) {
        const Table contrast = tested_subgroups.select_rows({i});
        panels.push_back(make_kaplan_meier_chart(
            filter_matching_rows(rows, contrast,
                                 {schema::subgroup_kaplan_meier.trait, schema::subgroup_kaplan_meier.level}),
            contrast, get_evaluated_endpoint_name(results, rows)));
        panels.back().title =
            to_sentence_case(contrast.get_string(0, schema::subgroups.trait)) + " " + format_level_label(contrast, 0);
    }
    return arrange(panels);
}

Plot make_score_by_variable_chart(const Table& points, const Table& test, bool use_violin) {
    const bool numeric = filter_numeric_rows(points, schema::trait_values.value).row_count() > 0;
    Plot plot = numeric ? make_scatter_chart(points, {.x = schema::trait_values.value, .y = schema::trait_values.score},
                                             {}, {"Risk score"})
                        : make_distribution_chart(points,
                                                  {.category = schema::trait_values.level,
                                                   .value = schema::trait_values.score,
                                                   .violin = use_violin,
                                                   .strip = !use_violin},
                                                  {"Risk score"});
    plot.title = to_sentence_case(points.get_string(0, schema::trait_values.trait));
    plot.aspect = 0.9;
    plot.min_width = 90;
    if (test.row_count() == 0 || std::isnan(test.get_number(0, schema::score_by_trait.p))) return plot;
    std::string name = test.get_string(0, schema::score_by_trait.test);
    name = name == "analysis of variance" ? "ANOVA" : name.substr(0, name.find(' '));
    if (numeric) name += " " + format_fixed(test.get_number(0, schema::score_by_trait.effect));
    plot.subtitle = name + ", " + format_p_label(test.get_number(0, schema::score_by_trait.p));
    return plot;
}

Drawing draw_score_by_variables(const Results& results, const Table& rows) {
    // The largest cohort determines the plot type for all cohorts.
    const bool use_violin =
        std::ranges::any_of(results.table(schema::score_by_trait).numbers(schema::score_by_trait.patients),
                            [](double patient_count) { return patient_count > max_strip_points; });
    return arrange(make_facet_panels(select_first_levels(rows, schema::trait_values.trait, 16),
                                     schema::trait_values.trait, [&](const Table& points) {
                                         return make_score_by_variable_chart(
                                             points,
                                             filter_matching_rows(results.table(schema::score_by_trait), points,
                                                                  {column::cohort, schema::score_by_trait.trait}),
                                             use_violin);
                                     }));
}
}  // namespace

Section make_clinical_section(const Results& results) {
    Section section{
        .id = "clinical",
        .title = "Beside clinical traits",
        .figures = {{"added_value",
                     "C-index of a Cox model of each trait alone and with the score. The p-value tests the score's "
                     "hazard ratio, adjusted for the trait.",
                     {schema::added_value},
                     draw_added_value_forest},
                    {"score_against_traits",
                     "C-index of the score and of each trait, with 95% intervals, in the patients who have the trait. "
                     "The p-value is of their paired difference.",
                     {schema::score_against},
                     draw_clinical_comparison}},
        .tables =
            {{.name = schema::baseline, .caption = "Patients by cohort", .max_rows = 80, .collapsed = true},
             {.name = schema::baseline_groups, .caption = "Patients by risk group", .max_rows = 120, .collapsed = true},
             {.name = schema::score_by_trait, .caption = "The score by each trait", .max_rows = 60, .collapsed = true},
             {.name = schema::proportional_hazards,
              .caption = "Tests of proportional hazards",
              .max_rows = 60,
              .collapsed = true}},
        .help =
            "A score is worth measuring only if it says something that stage and age do not: look at its row in the "
            "multivariable model, and at the gain in C-index. Subgroups are small, so their hazard ratios scatter by "
            "chance; only a small interaction p suggests that the score works differently between them.",
    };
    add_figure_series(
        section, results,
        {"cox",
         "Cox regression of the score and the clinical traits. A pooled term rests on the cohorts that have it, so the "
         "numbers of patients may differ.",
         {schema::cox},
         draw_cox_forest});
    add_figure_series(section, results,
                      {"subgroups",
                       "the risk groups compared within each level of a trait (log-rank p).",
                       {schema::subgroups, schema::subgroup_interaction},
                       draw_subgroup_forest});
    add_figure_series(
        section, results,
        {.name = "subgroup_curves",
         .caption =
             "Kaplan-Meier curves of the risk groups within each subgroup in which they can be compared (12 at most).",
         .tables = {schema::subgroup_kaplan_meier, schema::subgroups},
         .draw = draw_subgroup_curves,
         .expanded_count = 0});
    add_figure_series(
        section, results,
        {.name = "score_by_trait",
         .caption = "the score by each trait, as a dot for each patient or, with large cohorts, a violin. "
                    "Boxes show the median and quartiles.",
         .tables = {schema::trait_values, schema::score_by_trait},
         .draw = draw_score_by_variables,
         .expanded_count = 1});
    add_figure_series(section, results,
                      {.name = "group_logistic",
                       .caption = "logistic regression of the risk group on the traits.",
                       .tables = {schema::group_logistic},
                       .draw = draw_group_logistic_forest,
                       .expanded_count = 0});
    return section;
}
}  // namespace progsig
