#include "report/charts/roc_curves.hpp"

#include "report/plot/number_formatting.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
Plot make_roc_axes() {
    Plot plot({.title = "1 − specificity", .low = 0, .high = 1}, {.title = "Sensitivity", .low = 0, .high = 1});
    plot.aspect = 1;
    plot.min_width = 120;
    return plot.add_straight_line(0, 1);
}

void add_roc_curve(Plot& plot, const Table& curve, const Table& auc_row, const std::string& name, Colour colour) {
    Vector false_positive_rates = curve.numbers(schema::time_roc.specificity);
    for (double& rate : false_positive_rates) rate = 1 - rate;
    plot.add_line(false_positive_rates, curve.numbers(schema::time_roc.sensitivity), {colour, 1});
    if (auc_row.row_count() == 0) return;
    plot.add_note(name + " AUC " +
                      format_estimate_with_interval(auc_row.get_number(0, schema::time_auc.auc),
                                                    auc_row.get_number(0, schema::time_auc.lower),
                                                    auc_row.get_number(0, schema::time_auc.upper)),
                  colour);
}
}  // namespace progsig
