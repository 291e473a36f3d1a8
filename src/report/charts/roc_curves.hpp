#pragma once
#include "report/plot/plot.hpp"

namespace progsig {
/// Returns square axes for ROC curves, with the no-discrimination diagonal.
[[nodiscard]] Plot make_roc_axes();
/// Adds `curve` (columns sensitivity, specificity) and a note from the first row of `auc_row` (auc, lower, upper).
void add_roc_curve(Plot& plot, const Table& curve, const Table& auc_row, const std::string& name, Colour colour);
}  // namespace progsig
