#pragma once
#include "report/plot/layout.hpp"

namespace progsig {
/// A line for each value of PlotColumns::ruler, from the ticks of schema::nomogram.
[[nodiscard]] Panel make_nomogram_chart(const Table& ticks);
}  // namespace progsig
