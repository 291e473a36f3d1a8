#pragma once
#include "core/types.hpp"

namespace progsig {
/// A piecewise linear function, constant beyond its end points.
struct Polyline {
    Vector x;  // strictly ascending
    Vector y;
    [[nodiscard]] double interpolate(double position) const;
};

/// Robust locally weighted regression (Cleveland 1979): local lines through the nearest `span` of the points with
/// tricube weights, refitted three times with bisquare weights on the residuals. Lines are fitted about every 1% of
/// the range of x, so the time is linear. Needs at least one point.
[[nodiscard]] Polyline fit_lowess(Values x, Values y, double span);
}  // namespace progsig
