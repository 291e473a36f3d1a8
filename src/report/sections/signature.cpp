#include "report/charts/charts.hpp"
#include "report/charts/model_charts.hpp"
#include "report/section.hpp"
#include "results/tables/training.hpp"

namespace progsig {
namespace {
constexpr size_t max_signature_rows = 40;

/// A tree-based model has importances and no coefficients.
Column<double> get_weight_column(const Table& coefficients) {
    return filter_numeric_rows(coefficients, schema::coefficients.coefficient).row_count() > 0
               ? schema::coefficients.coefficient
               : schema::coefficients.importance;
}

Table select_top_weighted_features(const Table& coefficients) {
    return select_top_rows_by_magnitude(coefficients, get_weight_column(coefficients), max_signature_rows);
}

Drawing draw_feature_weights(const Results& results) {
    const Table visible_rows = select_top_weighted_features(results.table(schema::coefficients));
    const Column<double> column = get_weight_column(visible_rows);
    return arrange(column.name == schema::coefficients.coefficient.name
                       ? make_weight_bar_chart(visible_rows, column, "Coefficient")
                       : make_dot_chart(visible_rows,
                                        {.category = schema::coefficients.feature, .value = column, .stem_origin = 0},
                                        {"Importance"}));
}
}  // namespace

Section make_signature_section(const Results& /*results*/) {
    return {
        .id = "signature",
        .title = "Signature",
        .figures = {{"coefficients",
                     "The weight of each feature in the saved model (the 40 largest at most): its coefficient, or "
                     "for a model of trees its importance.",
                     {schema::coefficients},
                     draw_feature_weights}},
        .tables = {{.name = schema::coefficients,
                    .caption = "Features by weight",
                    .max_rows = max_signature_rows,
                    .collapsed = true,
                    .select_rows = select_top_weighted_features}},
    };
}
}  // namespace progsig
