#pragma once
#include "core/table.hpp"
#include "omics/regulators.hpp"

namespace progsig {
/// One row per regulator-pathway pair: all pairs, or only those that meet the published rule.
[[nodiscard]] Table make_regulator_pairs_table(const RegulatorScreen& screen, bool include_all_pairs);
/// One row per regulator with its best pathway: called regulators first, then by descending |activity_r|.
[[nodiscard]] Table make_regulator_calls_table(const RegulatorScreen& screen);
[[nodiscard]] Table make_regulator_pathways_table(const RegulatorScreen& screen);
}  // namespace progsig
