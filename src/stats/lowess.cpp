#include "stats/lowess.hpp"

#include <algorithm>

#include "stats/summary.hpp"

namespace progsig {
namespace {
/// (1 - u^power)^power for u = distance / bandwidth; 1 for u <= 0.001 and 0 for u > 0.999.
double compute_lowess_weight(double distance, double bandwidth, int power) {
    if (distance <= 0.001 * bandwidth) return 1;
    if (distance > 0.999 * bandwidth) return 0;
    const double u = distance / bandwidth;
    const double complement = 1 - (power == 2 ? u * u : u * u * u);
    return power == 2 ? complement * complement : complement * complement * complement;
}

/// Returns the weighted linear fit at x[index]; x is ascending.
double fit_local_line(const Vector& x, const Vector& y, const Vector& robustness, size_t index,
                      size_t neighbour_count) {
    size_t first = 0;
    while (first + neighbour_count < x.size() && x[index] - x[first] > x[first + neighbour_count] - x[index]) ++first;
    const double bandwidth = std::max(x[index] - x[first], x[first + neighbour_count - 1] - x[index]);
    double total = 0;
    double sum_d = 0;
    double sum_dd = 0;
    double sum_y = 0;
    double sum_dy = 0;
    for (size_t i = first; i < x.size() && x[i] - x[index] <= bandwidth; ++i) {
        const double d = x[i] - x[index];
        const double weight = robustness[i] * compute_lowess_weight(std::abs(d), bandwidth, 3);
        total += weight;
        sum_d += weight * d;
        sum_dd += weight * d * d;
        sum_y += weight * y[i];
        sum_dy += weight * d * y[i];
    }
    if (total <= 0) return y[index];
    const double mean_d = sum_d / total;
    const double mean_y = sum_y / total;
    const double variance_d = sum_dd / total - mean_d * mean_d;
    if (variance_d <= std::pow(0.001 * (x.back() - x.front()), 2)) return mean_y;
    return mean_y - mean_d * (sum_dy / total - mean_d * mean_y) / variance_d;
}

/// Each next anchor is the last point within 1% of the range from the previous one, or else the next distinct point.
Indices select_lowess_anchors(const Vector& x) {
    const double step = 0.01 * (x.back() - x.front());
    Indices anchors{0};
    while (x[anchors.back()] < x.back()) {
        const double anchor_x = x[anchors.back()];
        const size_t end = std::ranges::upper_bound(x, anchor_x + step) - x.begin();
        anchors.push_back(x[end - 1] > anchor_x ? end - 1 : end);
    }
    return anchors;
}
}  // namespace

double Polyline::interpolate(double position) const {
    const size_t next = std::ranges::upper_bound(x, position) - x.begin();
    if (next == 0) return y.front();
    if (next == x.size()) return y.back();
    return std::lerp(y[next - 1], y[next], (position - x[next - 1]) / (x[next] - x[next - 1]));
}

Polyline fit_lowess(Values x, Values y, double span) {
    const Indices order = argsort_ascending(x);
    const Vector sorted_x = select_elements(x, order);
    const Vector sorted_y = select_elements(y, order);
    const size_t neighbour_count = std::min(x.size(), std::max<size_t>(2, static_cast<size_t>(span * x.size() + 1e-7)));
    const Indices anchors = select_lowess_anchors(sorted_x);
    Polyline curve{select_elements(sorted_x, anchors), Vector(anchors.size())};
    Vector robustness(x.size(), 1);
    Vector absolute_residuals(x.size());
    for (int iteration = 0; iteration < 4; ++iteration) {
        for (size_t k = 0; k < anchors.size(); ++k)
            curve.y[k] = fit_local_line(sorted_x, sorted_y, robustness, anchors[k], neighbour_count);
        for (size_t i = 0; i < x.size(); ++i)
            absolute_residuals[i] = std::abs(sorted_y[i] - curve.interpolate(sorted_x[i]));
        const double bandwidth = 6 * compute_median(absolute_residuals);
        if (bandwidth <= 1e-7 * compute_mean(absolute_residuals)) break;  // most points lie on the curve
        for (size_t i = 0; i < x.size(); ++i)
            robustness[i] = compute_lowess_weight(absolute_residuals[i], bandwidth, 2);
    }
    return curve;
}
}  // namespace progsig
