#include "omics/regulators/rank_score.hpp"

#include <numbers>

#include "stats/distributions.hpp"

namespace progsig {
// p is the incomplete beta function I_x(a, 1/2) with x = 1 - r^2 and a = degrees / 2. Far in the tail it is summed as
// x^a (1 - x)^(1/2) / (a B(a, 1/2)) * sum over n of (a + 1/2)_n / (a + 1)_n x^n, the first factor in logarithms.
double compute_correlation_minus_log10_p(double r, double degrees_of_freedom) {
    const double magnitude =
        std::min(std::abs(r), 1 - 1e-7);  // single precision cannot distinguish larger values from 1
    const double x = (1 - magnitude) * (1 + magnitude);
    const double a = degrees_of_freedom / 2;
    if (a * std::log(x) > -50) return std::abs(std::log10(compute_beta_cdf(x, a, 0.5)));
    double series = 1;
    double term = 1;
    for (size_t n = 0; term > 1e-16 * series; ++n) {
        term *= x * (a + 0.5 + n) / (a + 1 + n);
        series += term;
    }
    const double log_beta = compute_log_gamma(a) + compute_log_gamma(0.5) - compute_log_gamma(a + 0.5);
    return -(a * std::log(x) + std::log(magnitude * series / a) - log_beta) / std::numbers::ln10;
}

RankScore::RankScore(double degrees_of_freedom) : degrees_of_freedom_(degrees_of_freedom) {
    for (int knot = 0; knot <= max_knot; ++knot)
        table_.push_back(
            compute_correlation_minus_log10_p(static_cast<double>(knot) / knots_per_unit, degrees_of_freedom));
}
}  // namespace progsig
