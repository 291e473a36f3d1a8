#pragma once
#include "core/types.hpp"
#include "learn/trees/tree_options.hpp"

namespace progsig {
class Options;

/// How the elastic net selects its penalty: the minimum cross-validated deviance, the largest penalty within one
/// standard error of that, or an information criterion.
enum class LambdaRule { min, one_se, aic, bic };

/// The defaults are the reference settings of the 101-model grid.
struct LearnOptions {
    static constexpr size_t leave_one_out = invalid_index;

    std::uint64_t seed = 1;
    size_t fold_count = 10;    // for tuning; any value >= the patient count means leave-one-out
    bool keep_path = false;    // fill Fit::tuning and Fit::path
    bool scores_only = false;  // a forest then skips permutation importance and reports equal importances

    LambdaRule lambda = LambdaRule::min;
    double svm_cost = 1;

    GbmOptions gbm;
    RsfOptions rsf;
};

/// Declares the key `lambda`.
void declare_options(Options& options, LambdaRule& rule);
/// Declares every setting except seed, fold_count, keep_path and scores_only.
void declare_options(Options& options, LearnOptions& learn);
}  // namespace progsig
