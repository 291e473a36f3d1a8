#pragma once
#include "report/plot/layout.hpp"

namespace progsig {
/// Draws a chord diagram from schema::PairCorrelations. A ribbon's width
/// encodes the magnitude of the correlation, and its colour the sign.
[[nodiscard]] Drawing draw_chord_diagram(const Table& pairs);
}  // namespace progsig
