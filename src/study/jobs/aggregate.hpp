#pragma once
#include "core/input_source.hpp"
#include "study/discover/differential_expression.hpp"

namespace progsig {
/// Rank aggregation of tables of fold changes, as `diffexp`, limma, edgeR, DESeq2 and GEO2R write them.
[[nodiscard]] Results aggregate_fold_change_tables(const InputSources& inputs,
                                                   const DifferentialThresholds& thresholds);
}  // namespace progsig
