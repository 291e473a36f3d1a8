#pragma once
#include "results/schema.hpp"

namespace progsig {
/// `names` lists the first few of the `count` items.
PROGSIG_COLUMNS(ExclusionGroups, (text, cohort, kind, reason), (number, count), (text, names));

/// Summarises the table `excluded` as ExclusionGroups, in order of appearance. Reasons
/// that differ only in a number or an id share a row, as in "missing in 63 to 310 of 311 samples".
[[nodiscard]] Table summarise_exclusions(const Table& excluded);
}  // namespace progsig
