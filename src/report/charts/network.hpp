#pragma once
#include "report/plot/layout.hpp"

namespace progsig {
/// A box for each node of schema::network_nodes and an arrow for each of schema::network_edges. Each depth is a row.
[[nodiscard]] Drawing draw_network_diagram(const Table& levels, const Table& edges);
}  // namespace progsig
