#include "learn/trees/tree_options.hpp"

#include "core/options.hpp"

namespace progsig {
void declare_options(Options& options, GbmOptions& gbm) {
    options.add_count("gbm_trees", gbm.max_tree_count,
                      "Most trees in gradient boosting; cross-validation chooses how many", {1, 1e6});
    options.add_count("gbm_splits", gbm.split_count, "Splits in each boosted tree", {1, 50});
    options.add_count("gbm_leaf_size", gbm.leaf_size, "Fewest patients in a leaf of a boosted tree", {1, 1e6});
    options.add_number("gbm_rate", gbm.learning_rate, "Learning rate of gradient boosting", {1e-5, 1});
    options.add_number("gbm_bag", gbm.bag_fraction, "Share of the patients that each boosted tree sees", {0.05, 1});
}

void declare_options(Options& options, RsfOptions& rsf) {
    options.add_number_list("rsf_trees", rsf.tree_counts, "Trees in the survival forest; give several to tune",
                            {1, 1e5});
    options.add_number_list("rsf_mtry", rsf.mtry,
                            "Features tried at each split (default: the root of their number); give several to tune",
                            {1, 1e9});
    options.add_count("rsf_node_size", rsf.node_size, "A node is split if it has at least twice this many patients",
                      {1, 1e6});
    options.add_choice("rsf_selection", rsf.selection, {"importance", "minimal-depth"},
                       "How the forest selects features");
    options.add_number("rsf_keep_above", rsf.importance_threshold,
                       "Share of the importance range that a selected feature exceeds", {0, 1});
}
}  // namespace progsig
