#pragma once
#include "learn/linear/stability.hpp"
#include "study/discover/step.hpp"
#include "training/dataset.hpp"
#include "training/screen.hpp"

namespace progsig {
/// The settings that the steps `repeated-lasso` and `bootstrap-lasso` and the command `stability` share.
struct StabilityConfig {
    DatasetOptions data;
    ScreenOptions screen;
    StabilityOptions lasso;
    double min_frequency = 0.9;
};
/// Declares all keys except the data options, the resampling scheme and the seed.
void declare_options(Options& options, StabilityConfig& config);

/// Screens `candidates` (null: every gene) in the train cohorts, and runs the lasso rounds on those that pass.
/// Selects those that reach `min_frequency`, by descending frequency. Produces `stability` and `stability_sizes`.
/// `label` fills the column `step`. Throws InputError if no feature passes the screen or every round fails.
[[nodiscard]] FeatureSelection select_stable_features(std::span<const Cohort> cohorts, const Names* candidates,
                                                      const StabilityConfig& config, const std::string& label);
}  // namespace progsig
