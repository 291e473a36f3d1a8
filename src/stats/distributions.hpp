#pragma once

// Tail areas and quantiles. An argument outside the domain gives NaN, never an exception.
namespace progsig {
[[nodiscard]] double compute_normal_cdf(double z);
[[nodiscard]] double compute_normal_quantile(double p);
[[nodiscard]] double compute_normal_two_sided_p(double z);
/// The multiplier of a standard error in a 95% interval.
inline constexpr double z_95 = 1.959963984540054;

[[nodiscard]] double compute_student_cdf(double t, double degrees_of_freedom);
[[nodiscard]] double compute_student_quantile(double p, double degrees_of_freedom);
[[nodiscard]] double compute_student_two_sided_p(double t, double degrees_of_freedom);
[[nodiscard]] double compute_chi_squared_upper_p(double statistic, double degrees_of_freedom);
[[nodiscard]] double compute_f_upper_p(double statistic, double numerator_df, double denominator_df);
[[nodiscard]] double compute_beta_cdf(double x, double a, double b);
[[nodiscard]] double compute_beta_quantile(double p, double a, double b);

[[nodiscard]] double compute_log_gamma(double x);
[[nodiscard]] double compute_log_binomial(double n, double k);
/// The derivative of order `order` + 1 of log(gamma(x)): 0 is the digamma function, 1 the trigamma.
[[nodiscard]] double compute_polygamma(int order, double x);
}  // namespace progsig
