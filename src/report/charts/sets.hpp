#pragma once
#include "report/plot/layout.hpp"

namespace progsig {
/// Draws set overlaps from one row per set and member: a Venn diagram for two or three sets, and an UpSet plot
/// (Lex et al. 2014) for more. Empty for a single set.
[[nodiscard]] Drawing draw_set_overlaps(const Table& table, ColumnSpec set, ColumnSpec member);
}  // namespace progsig
