#pragma once
#include "learn/scorer.hpp"

namespace progsig {
/// Each row's leaves are summed in the order of the trees, so its score does not depend on the other rows.
[[nodiscard]] Vector compute_tree_scores(const TreeScorer& scorer, const Matrix& x);
}  // namespace progsig
