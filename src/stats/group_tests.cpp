#include "stats/group_tests.hpp"

#include <algorithm>

#include "stats/distributions.hpp"
#include "stats/roc.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
constexpr size_t exact_rank_test_limit = 50;

TestResult run_mean_difference_test(std::string_view name, double difference, double standard_error,
                                    double degrees_of_freedom) {
    TestResult result{name, "difference in means"};
    result.effect = difference;
    if (!(standard_error > 0)) return result;
    const double margin = compute_student_quantile(0.975, degrees_of_freedom) * standard_error;
    result.statistic = difference / standard_error;
    result.p = compute_student_two_sided_p(result.statistic, degrees_of_freedom);
    result.lower = difference - margin;
    result.upper = difference + margin;
    return result;
}

Vector compute_pairwise_differences(Values x, Values y) {
    Vector differences(x.size());
    for (size_t i = 0; i < x.size(); ++i) differences[i] = x[i] - y[i];
    return differences;
}

Vector concatenate_groups(const std::vector<Vector>& groups) {
    Vector pooled;
    for (const Vector& group : groups) append(pooled, group);
    return pooled;
}

struct VarianceDecomposition {
    double between_fraction = missing;  // between-group sum of squares / total sum of squares
    double degrees_of_freedom = -1;     // groups - 1
};

/// `pooled` holds the values, or their ranks, concatenated in group order.
VarianceDecomposition decompose_variance(Values pooled, const std::vector<Vector>& groups) {
    VarianceDecomposition decomposition;
    const double grand_mean = compute_mean(pooled);
    double sum_of_squares = 0;
    size_t start = 0;
    for (const Vector& group : groups) {
        if (group.empty()) continue;
        sum_of_squares += group.size() * std::pow(compute_mean(pooled.subspan(start, group.size())) - grand_mean, 2);
        start += group.size();
        decomposition.degrees_of_freedom += 1;
    }
    if (decomposition.degrees_of_freedom >= 1 && !is_constant(pooled))
        decomposition.between_fraction =
            std::min(sum_of_squares / (compute_variance(pooled) * (pooled.size() - 1)), 1.0);
    return decomposition;
}

/// Returns the two-sided p of a count that is symmetric about max_count / 2, given the probabilities of 0, 1, ...
double compute_symmetric_exact_p(const Vector& probabilities, double count, double max_count) {
    return std::min(
        2 * compute_sum(Values(probabilities).first(static_cast<size_t>(std::min(count, max_count - count)) + 1)), 1.0);
}

double compute_continuity_corrected_p(double deviation, double variance) {
    return compute_normal_two_sided_p(std::max(std::abs(deviation) - 0.5, 0.0) / std::sqrt(variance));
}

/// The coefficients of the product over i = 1..m of (1 - q^(n + i)) / (1 - q^i), scaled to sum to one.
Vector compute_rank_sum_pmf(size_t m, size_t n) {
    // The counts reach 1e29 and are subtracted from each other, so they are kept as integers.
    std::vector<__uint128_t> frequencies(m * n / 2 + 1);
    frequencies[0] = 1;
    for (size_t i = 1; i <= m; ++i) {
        for (size_t u = frequencies.size(); u-- > n + i;) frequencies[u] -= frequencies[u - n - i];
        for (size_t u = i; u < frequencies.size(); ++u) frequencies[u] += frequencies[u - i];
    }
    const double total = std::exp(compute_log_binomial(m + n, m));
    Vector probabilities;
    for (const auto count : frequencies) probabilities.push_back(static_cast<double>(count) / total);
    return probabilities;
}

/// The coefficients of the product over i = 1..n of (1 + q^i) / 2.
Vector compute_signed_rank_pmf(size_t n) {
    Vector probabilities(n * (n + 1) / 2 + 1);
    probabilities[0] = std::pow(0.5, n);
    for (size_t i = 1; i <= n; ++i)
        for (size_t v = probabilities.size(); v-- > i;) probabilities[v] += probabilities[v - i];
    return probabilities;
}

/// Ties lower the sum of squared ranks by at least a half.
bool has_no_tied_ranks(Values rank) {
    const double n = rank.size();
    return compute_dot_product(rank, rank) > n * (n + 1) * (2 * n + 1) / 6 - 0.25;
}
}  // namespace

TestResult run_welch_t_test(Values x, Values y) {
    const double x_mean_variance = compute_variance(x) / x.size();
    const double y_mean_variance = compute_variance(y) / y.size();
    const double degrees_of_freedom =
        std::pow(x_mean_variance + y_mean_variance, 2) /
        (x_mean_variance * x_mean_variance / (x.size() - 1.0) + y_mean_variance * y_mean_variance / (y.size() - 1.0));
    const bool both_constant = is_constant(x) && is_constant(y);
    return run_mean_difference_test("Welch t", compute_mean(x) - compute_mean(y),
                                    both_constant ? 0 : std::sqrt(x_mean_variance + y_mean_variance),
                                    degrees_of_freedom);
}

TestResult run_paired_t_test(Values x, Values y) {
    const Vector differences = compute_pairwise_differences(x, y);
    const double standard_error =
        is_constant(differences) ? 0 : std::sqrt(compute_variance(differences) / differences.size());
    return run_mean_difference_test("paired t", compute_mean(differences), standard_error, differences.size() - 1.0);
}

TestResult run_anova(const std::vector<Vector>& groups) {
    const Vector pooled = concatenate_groups(groups);
    const auto [between_fraction, degrees_of_freedom] = decompose_variance(pooled, groups);
    const double residual_df = pooled.size() - degrees_of_freedom - 1;
    const double f = between_fraction / degrees_of_freedom / ((1 - between_fraction) / residual_df);
    return {"analysis of variance", "eta squared", f, compute_f_upper_p(f, degrees_of_freedom, residual_df),
            between_fraction};
}

TestResult run_rank_sum_test(Values x, Values y) {
    TestResult result{"Wilcoxon rank-sum", "rank-biserial r"};
    Vector pooled(x.begin(), x.end());
    append(pooled, y);
    if (x.empty() || y.empty() || is_constant(pooled)) return result;
    const Vector rank = compute_ranks(pooled);
    const double m = x.size();
    const double pair_count = m * y.size();
    result.statistic = compute_sum(Values(rank).first(x.size())) - m * (m + 1) / 2;
    result.p = std::max(x.size(), y.size()) < exact_rank_test_limit && has_no_tied_ranks(rank)
                   ? compute_symmetric_exact_p(compute_rank_sum_pmf(x.size(), y.size()), result.statistic, pair_count)
                   : compute_continuity_corrected_p(result.statistic - pair_count / 2,
                                                    compute_variance(rank) * pair_count / pooled.size());

    Vector is_x(pooled.size());
    std::fill_n(is_x.begin(), x.size(), 1.0);
    const Accuracy auc = compute_auc(rank, is_x);
    result.effect = 2 * result.statistic / pair_count - 1;
    result.lower = 2 * auc.get_lower_limit() - 1;
    result.upper = 2 * auc.get_upper_limit() - 1;
    return result;
}

TestResult run_signed_rank_test(Values x, Values y) {
    TestResult result{"Wilcoxon signed-rank", "rank-biserial r"};
    Vector differences = compute_pairwise_differences(x, y);
    std::erase(differences, 0.0);
    if (differences.empty()) return result;
    Vector magnitudes = differences;
    for (double& magnitude : magnitudes) magnitude = std::abs(magnitude);
    const Vector rank = compute_ranks(magnitudes);
    const double total = compute_sum(rank);
    result.statistic = compute_sum(
        select_elements(rank, find_indices(differences.size(), [&](size_t i) { return differences[i] > 0; })));
    result.p = x.size() < exact_rank_test_limit && differences.size() == x.size() && has_no_tied_ranks(rank)
                   ? compute_symmetric_exact_p(compute_signed_rank_pmf(differences.size()), result.statistic, total)
                   : compute_continuity_corrected_p(result.statistic - total / 2, compute_dot_product(rank, rank) / 4);
    result.effect = 2 * result.statistic / total - 1;
    return result;
}

TestResult run_kruskal_wallis_test(const std::vector<Vector>& groups) {
    const Vector rank = compute_ranks(concatenate_groups(groups));
    const auto [between_fraction, degrees_of_freedom] = decompose_variance(rank, groups);
    const double h = between_fraction * (rank.size() - 1.0);
    return {"Kruskal-Wallis", "epsilon squared", h, compute_chi_squared_upper_p(h, degrees_of_freedom),
            between_fraction};
}

std::vector<Vector> split_by_level(Values values, Values level, size_t level_count) {
    std::vector<Vector> groups(level_count);
    for (size_t i = 0; i < values.size(); ++i)
        if (!std::isnan(values[i]) && !std::isnan(level[i])) groups[static_cast<size_t>(level[i])].push_back(values[i]);
    return groups;
}
}  // namespace progsig
