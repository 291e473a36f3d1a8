#pragma once
#include "report/section.hpp"

namespace progsig {
/// Steps that run the same method share its tables, distinguished by the column `step`. Returns `figures` once per step
/// of `table`, each drawn from that step's rows; with at most one step, returns them unchanged.
[[nodiscard]] std::vector<Figure> split_figures_by_step(const Results& results, const TableSchema& table,
                                                        std::vector<Figure> figures);
}  // namespace progsig
