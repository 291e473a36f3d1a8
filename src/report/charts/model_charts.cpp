#include "report/charts/model_charts.hpp"

#include "report/charts/charts.hpp"
#include "results/tables/training.hpp"

namespace progsig {
Plot make_weight_bar_chart(const Table& features, Column<double> column, const std::string& axis_title) {
    const Names levels{"Lowers the score", "Raises the score"};
    return make_bar_chart(
        add_computed_column(features, PlotColumns::sign,
                            [&](size_t i) { return levels[features.get_number(i, column) > 0 ? 1 : 0]; }),
        {.category = column::feature,
         .value = column,
         .group = PlotColumns::sign,
         .levels = levels,
         .horizontal = true},
        {axis_title});
}

Plot make_penalty_chart(const Table& tuning, Column<double> penalty_column) {
    Plot plot({.title = "Penalty λ", .log = true}, {"Cross-validated deviance"});
    for (size_t row = 0; row < tuning.row_count(); ++row) {
        const double lambda = tuning.get_number(row, penalty_column);
        const double error = tuning.get_number(row, schema::lasso_tuning.error);
        const double se = tuning.get_number(row, schema::lasso_tuning.se);
        plot.add_segment({lambda, error - se}, {lambda, error + se}, {colours::grey, 0.4});
        if (tuning.get_flag(row, schema::lasso_tuning.chosen))
            plot.add_vertical_line(lambda, selected_value_stroke)
                .add_note("Chosen λ = " + format_display_number(lambda))
                .add_note("Features: " + tuning.get_string(row, schema::lasso_tuning.features));
    }
    return plot.add_points(tuning.numbers(penalty_column), tuning.numbers(schema::lasso_tuning.error), colours::red,
                           1.2);
}
}  // namespace progsig
