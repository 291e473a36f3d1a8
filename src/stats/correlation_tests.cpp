#include "stats/correlation_tests.hpp"

#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
TestResult run_correlation_test(TestResult result, double r, double n, double variance_factor) {
    if (n < 3 || std::isnan(r)) return result;
    result.effect = r;
    result.statistic = r * std::sqrt((n - 2) / std::fmax(1 - r * r, 0));
    result.p = std::isinf(result.statistic) ? 0 : compute_student_two_sided_p(result.statistic, n - 2);
    if (n == 3) return result;
    const double margin = z_95 * std::sqrt(variance_factor / (n - 3));
    result.lower = std::tanh(std::atanh(r) - margin);
    result.upper = std::tanh(std::atanh(r) + margin);
    return result;
}
}  // namespace

TestResult run_pearson_test(Values x, Values y) {
    return run_correlation_test({"Pearson", "r"}, compute_pearson_correlation(x, y), x.size(), 1);
}

TestResult run_spearman_test(Values x, Values y) {
    return run_correlation_test({"Spearman", "rho"}, compute_spearman_correlation(x, y), x.size(), 1.06);
}
}  // namespace progsig
