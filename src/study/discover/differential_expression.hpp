#pragma once
#include "omics/rank_aggregation.hpp"
#include "study/discover/sample_groups.hpp"
#include "study/discover/step.hpp"

namespace progsig {
/// The thresholds for calling a feature differentially expressed.
struct DifferentialThresholds {
    enum class Direction { both, up, down };
    double fdr = 0.05;
    double log2_fold_change = 1;
    Direction direction = Direction::both;
};
void declare_options(Options& options, DifferentialThresholds& thresholds);

/// For a command: returns the results, with a warning in `section` if no feature is called.
[[nodiscard]] Results to_results_with_warning(FeatureSelection selection, const std::string& section);

/// Produces `diffexp`, `diffexp_summary` and the heat map tables, with `step_name` in their first column. Variances are
/// estimated from all features; with `feature_filter`, only those features are reported and counted as tests.
[[nodiscard]] FeatureSelection find_differential_features(const SampleGroups& groups, VarianceModel variance,
                                                          const DifferentialThresholds& thresholds,
                                                          const Names* feature_filter, const std::string& step_name);

/// Robust rank aggregation of `lists`, which `sources` names. Produces `aggregated` and `aggregated_changes`. The
/// fold-change threshold applies to the mean over the lists.
[[nodiscard]] FeatureSelection aggregate_differential_features(const std::vector<ChangeList>& lists,
                                                               const Names& sources,
                                                               const DifferentialThresholds& thresholds,
                                                               const Names* feature_filter,
                                                               const std::string& step_name);
}  // namespace progsig
