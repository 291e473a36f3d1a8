#include "report/charts/cohort_panels.hpp"
#include "report/charts/model_charts.hpp"
#include "report/charts/roc_curves.hpp"
#include "report/section.hpp"
#include "results/tables/training.hpp"

namespace progsig {
namespace {
Drawing draw_classifier_roc_curves(const Results& results) {
    const Table& curves = results.table(schema::classifier_roc);
    const Table& auc_table = results.table(schema::classifiers);
    const Names classifiers = curves.get_unique_strings(schema::classifier_roc.classifier);
    return arrange(make_facet_panels(add_cohort_labels(curves), PlotColumns::label, [&](const Table& rows) {
        Plot plot = make_roc_axes();
        for (size_t k = 0; k < classifiers.size(); ++k)
            if (const Table curve = rows.filter_rows(schema::classifier_roc.classifier, classifiers[k]);
                curve.row_count() > 0)
                add_roc_curve(plot, curve,
                              filter_matching_rows(auc_table, curve,
                                                   {schema::classifiers.classifier, column::cohort, column::basis}),
                              classifiers[k] + ":", get_series_colour(k));
        return plot;
    }));
}

Drawing draw_classifier_importances(const Table& importance) {
    return arrange(
        make_facet_panels(importance, schema::classifier_importance.classifier,
                          [](const Table& rows) {
                              return make_dot_chart(
                                  sort_rows_descending(rows, rows.numbers(schema::classifier_importance.auc_drop), 12),
                                  {.category = schema::classifier_importance.feature,
                                   .value = schema::classifier_importance.auc_drop,
                                   .stem_origin = 0},
                                  {"Fall in AUC when shuffled"});
                          }),
        {.column_count =
             std::min<size_t>(importance.get_unique_strings(schema::classifier_importance.classifier).size(), 3)});
}

Drawing draw_classifier_coefficients(const Table& coefficients) {
    // Row 0 is the intercept; the features follow in descending order of magnitude.
    const Table visible_rows =
        coefficients.select_rows(find_indices(coefficients.row_count(), [](size_t i) { return i > 0 && i <= 40; }));
    return arrange(make_weight_bar_chart(
        sort_rows_descending(visible_rows, visible_rows.numbers(schema::classifier_coefficients.coefficient)),
        schema::classifier_coefficients.coefficient, "Coefficient"));
}

Drawing draw_classifier_penalty(const Table& tuning) {
    return arrange(make_penalty_chart(tuning, schema::classifier_lasso.value));
}
}  // namespace

Section make_classifiers_section(const Results& /*results*/) {
    const auto make_figure = [](const TableSchema& table, const char* caption, Drawing (*draw)(const Table&)) {
        return Figure{
            table, caption, {table}, [=](const Results& all_results) { return draw(all_results.table(table)); }};
    };
    return {
        .id = "classifiers",
        .title = "Classifiers",
        .figures = {{"classifier_roc",
                     "ROC curves of each classifier.",
                     {schema::classifier_roc, schema::classifiers},
                     draw_classifier_roc_curves},
                    make_figure(schema::classifier_importance,
                                "The fall in held-out AUC when one feature is shuffled (the 12 largest).",
                                draw_classifier_importances),
                    make_figure(schema::classifier_coefficients,
                                "Coefficients of the saved classifier (the 40 largest at most).",
                                draw_classifier_coefficients),
                    make_figure(schema::classifier_lasso,
                                "The lasso's error with one standard error either side, and the chosen penalty.",
                                draw_classifier_penalty)},
        .tables = {{.name = schema::classifiers,
                    .caption = "Area under the ROC curve, with its 95% interval",
                    .max_rows = 40},
                   {.name = schema::classifier_calls, .caption = "The saved classifier at its cut-off", .max_rows = 30},
                   {.name = schema::classifier_coefficients,
                    .caption = "The saved classifier's formula, on z-scores",
                    .max_rows = 40,
                    .collapsed = true}},
        .help =
            "The AUC is the chance that a case scores above a control: 0.5 is a coin toss. Training figures say how "
            "closely a classifier fits, and little about new patients. Held-out figures come from folds that each "
            "repeat the choice of features and the tuning. The best of several classifiers is flattered a little "
            "in the patients that chose it, and so is the cut-off; untouched patients had no part in either.",
    };
}
}  // namespace progsig
