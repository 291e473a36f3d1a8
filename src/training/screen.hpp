#pragma once
#include "core/table.hpp"
#include "survival/cox_screen.hpp"

namespace progsig {
class Options;

struct ScreenOptions {
    double p_threshold = 0.05;
    size_t max_count = 100;
};
void declare_options(Options& options, ScreenOptions& screen);

struct ScreenResult {
    std::vector<UnivariateCox> fits;  // one per column
    Indices selected_indices;         // ascending
};
/// Fits univariate Cox models to the columns of `x` and selects at most `max_count` with p below `p_threshold`.
[[nodiscard]] ScreenResult screen_features(const Matrix& x, const RiskSets& risk_sets, const ScreenOptions& options);
/// Explains why a screen selected no feature: states the threshold and the smallest p.
[[nodiscard]] std::string describe_empty_screen(const ScreenResult& screen, const ScreenOptions& options);

/// Returns the table `screen`.
[[nodiscard]] Table make_screen_table(const ScreenResult& screen, const Names& features);
}  // namespace progsig
