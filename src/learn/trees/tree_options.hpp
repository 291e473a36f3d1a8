#pragma once
#include "core/types.hpp"

namespace progsig {
class Options;

struct GbmOptions {
    size_t max_tree_count = 10000;  // cross-validation selects the tree count
    size_t split_count = 3;
    size_t leaf_size = 10;
    double learning_rate = 0.001;
    double bag_fraction = 0.5;
};

struct RsfOptions {
    enum class Selection { importance, minimal_depth };

    Vector tree_counts = {1000};  // several values here or in mtry are tuned by out-of-bag error
    Vector mtry;                  // empty: the square root of the number of features, rounded up
    size_t node_size = 5;
    Selection selection = Selection::importance;
    double importance_threshold = 0.4;
};

void declare_options(Options& options, GbmOptions& gbm);
void declare_options(Options& options, RsfOptions& rsf);
}  // namespace progsig
