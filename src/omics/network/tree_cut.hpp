#pragma once
#include "stats/hierarchical.hpp"

namespace progsig {
/// The dynamic hybrid cut (Langfelder, Zhang and Horvath 2008). A branch is a cluster if it has `min_size` items, its
/// core (the items that merged first) has low scatter, and a gap separates the core from the branch's merge height;
/// `deep_split` (0 to 4) relaxes the last two criteria. Other items are then assigned to the nearest cluster within a
/// distance limit, regardless of the tree. Returns each item's cluster, or `invalid_index`. The result is invariant to
/// adding a constant to every distance.
[[nodiscard]] Indices cut_tree_dynamically(const Dendrogram& tree, const Distances& distances, size_t min_size,
                                           size_t deep_split);
}  // namespace progsig
