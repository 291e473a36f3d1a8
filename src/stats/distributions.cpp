#include "stats/distributions.hpp"

// GCC reports a variable of Boost 1.91's inverse incomplete gamma function, which is always assigned.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/polygamma.hpp>
#pragma GCC diagnostic pop
#include <numbers>

#include "core/types.hpp"

namespace progsig {
namespace {
namespace bm = boost::math;
namespace bp = boost::math::policies;
using NoThrowPolicy =
    bp::policy<bp::domain_error<bp::ignore_error>, bp::pole_error<bp::ignore_error>,
               bp::overflow_error<bp::ignore_error>, bp::evaluation_error<bp::ignore_error>, bp::promote_double<false>>;
}  // namespace

double compute_normal_cdf(double z) {
    return 0.5 * std::erfc(-z / std::numbers::sqrt2);
}

double compute_normal_quantile(double p) {
    return std::isnan(p) ? missing : -std::numbers::sqrt2 * bm::erfc_inv(2 * p, NoThrowPolicy());
}

double compute_normal_two_sided_p(double z) {
    return 2 * compute_normal_cdf(-std::abs(z));
}

double compute_student_cdf(double t, double degrees_of_freedom) {
    return cdf(bm::students_t_distribution<double, NoThrowPolicy>(degrees_of_freedom), t);
}

double compute_student_quantile(double p, double degrees_of_freedom) {
    return quantile(bm::students_t_distribution<double, NoThrowPolicy>(degrees_of_freedom), p);
}

double compute_student_two_sided_p(double t, double degrees_of_freedom) {
    return 2 * compute_student_cdf(-std::abs(t), degrees_of_freedom);
}

double compute_chi_squared_upper_p(double statistic, double degrees_of_freedom) {
    if (std::isnan(statistic) || !(degrees_of_freedom > 0)) return missing;
    return std::isinf(statistic) ? 0
                                 : bm::gamma_q(degrees_of_freedom / 2, std::max(statistic, 0.0) / 2, NoThrowPolicy());
}

double compute_f_upper_p(double statistic, double numerator_df, double denominator_df) {
    return compute_beta_cdf(denominator_df / (denominator_df + numerator_df * statistic), denominator_df / 2,
                            numerator_df / 2);
}

double compute_beta_cdf(double x, double a, double b) {
    return std::isnan(x + a + b) ? missing : bm::ibeta(a, b, x, NoThrowPolicy());
}

double compute_beta_quantile(double p, double a, double b) {
    return std::isnan(p + a + b) ? missing : bm::ibeta_inv(a, b, p, NoThrowPolicy());
}

double compute_log_gamma(double x) {
    return bm::lgamma(x, NoThrowPolicy());
}

double compute_log_binomial(double n, double k) {
    return compute_log_gamma(n + 1) - compute_log_gamma(k + 1) - compute_log_gamma(n - k + 1);
}

double compute_polygamma(int order, double x) {
    return bm::polygamma(order, x, NoThrowPolicy());
}
}  // namespace progsig
