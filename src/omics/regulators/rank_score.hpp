#pragma once
#include <algorithm>

#include "core/types.hpp"

namespace progsig {
/// -log10 of the two-sided p-value of a correlation r, by Student's t. Finite even where p underflows and at |r| = 1.
[[nodiscard]] double compute_correlation_minus_log10_p(double r, double degrees_of_freedom);

/// The same from a lookup table, for the hundreds of millions of correlations of a screen. Relative error below 1e-4.
class RankScore {
public:
    explicit RankScore(double degrees_of_freedom);
    [[nodiscard]] float operator()(float r) const {
        const float position = std::abs(r) * knots_per_unit;
        if (position >= max_knot) return compute_correlation_minus_log10_p(r, degrees_of_freedom_);
        const int knot = static_cast<int>(position);
        return table_[knot] + (position - knot) * (table_[knot + 1] - table_[knot]);
    }

private:
    static constexpr int knots_per_unit = 4096;
    static constexpr int max_knot = 4000;  // closer to |r| = 1 the curvature is too high for linear interpolation
    double degrees_of_freedom_;
    std::vector<float> table_;
};
}  // namespace progsig
