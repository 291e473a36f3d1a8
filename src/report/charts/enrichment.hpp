#pragma once
#include "core/results.hpp"
#include "report/charts/charts.hpp"

namespace progsig {
/// A dot for each row of `sets`, coloured by `fdr` on the -log10 scale. `chart` gives the value, the size and the
/// scale.
[[nodiscard]] Plot make_gene_set_dot_chart(const Table& sets, Values fdr, DotChart chart, Axis value_axis);
/// The 20 sets of the table `gsea` with the smallest p-values.
[[nodiscard]] Drawing draw_gsea_scores(const Results& results);
/// From the tables `gsea`, `gsea_walks` and `gsea_ranking`.
[[nodiscard]] Drawing draw_gsea_running_scores(const Results& results);
}  // namespace progsig
