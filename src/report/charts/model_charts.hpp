#pragma once
#include "report/plot/plot.hpp"

namespace progsig {
/// A bar for each `feature`, coloured by whether its `column` raises or lowers the score.
[[nodiscard]] Plot make_weight_bar_chart(const Table& features, Column<double> column, const std::string& axis_title);

/// Plots a lasso's cross-validation error, from `penalty_column` and the columns error, se, features and chosen.
[[nodiscard]] Plot make_penalty_chart(const Table& tuning, Column<double> penalty_column);
}  // namespace progsig
