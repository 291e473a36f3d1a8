#include "stats/summary.hpp"

#include <algorithm>
#include <numeric>

#include "core/errors.hpp"
#include "stats/fast_order.hpp"

namespace progsig {
double compute_sum(Values x) {
    return std::reduce(x.begin(), x.end(), 0.0);
}

double compute_dot_product(Values x, Values y) {
    return std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0);
}

double compute_mean(Values x) {
    return x.empty() ? missing : compute_sum(x) / x.size();
}

double compute_variance(Values x) {
    if (x.size() < 2) return missing;
    const double mean = compute_mean(x);
    const auto square_deviation = [mean](double value) { return (value - mean) * (value - mean); };
    return std::transform_reduce(x.begin(), x.end(), 0.0, std::plus(), square_deviation) / (x.size() - 1);
}

double compute_standard_deviation(Values x) {
    return std::sqrt(compute_variance(x));
}

double compute_quantile(Values x, double probability) {
    if (x.empty()) return missing;
    Vector copy(x.begin(), x.end());
    const double position = probability * (x.size() - 1);
    const auto lower = copy.begin() + static_cast<std::ptrdiff_t>(position);
    std::nth_element(copy.begin(), lower, copy.end());
    const double fraction = position - std::floor(position);
    return fraction == 0 ? *lower : *lower + fraction * (*std::min_element(lower + 1, copy.end()) - *lower);
}

double compute_median(Values x) {
    return compute_quantile(x, 0.5);
}

bool is_constant(Values x) {
    return std::adjacent_find(x.begin(), x.end(), std::not_equal_to()) == x.end();
}

Vector remove_missing_values(Values x) {
    Vector observed(x.begin(), x.end());
    std::erase_if(observed, [](double value) { return std::isnan(value); });
    return observed;
}

// The test for a constant is exact: rounding error in the mean would otherwise be amplified to z-scores of +-1.
Scaling compute_scaling(Values x) {
    return {compute_mean(x), is_constant(x) ? 0 : compute_standard_deviation(x)};
}

Scaling standardise_values(std::span<double> x) {
    const Scaling scaling = compute_scaling(x);
    for (double& value : x) value = scaling.to_z_score(value);
    return scaling;
}

Indices argsort_ascending(Values x) {
    Vector negated(x.size());
    std::transform(x.begin(), x.end(), negated.begin(), std::negate());
    return argsort_descending_simd(negated);
}

Indices argsort_descending(Values x) {
    return argsort_descending_simd(x);
}

Vector compute_ranks(Values x) {
    const Indices order = argsort_ascending(x);
    Vector result(x.size());
    for (size_t first = 0; first < order.size();) {
        size_t end = first + 1;
        while (end < order.size() && x[order[end]] == x[order[first]]) ++end;
        for (size_t k = first; k < end; ++k) result[order[k]] = (first + 1 + end) / 2.0;
        first = end;
    }
    return result;
}

double compute_pearson_correlation(Values x, Values y) {
    if (is_constant(x) || is_constant(y)) return missing;
    const Scaling x_scaling = compute_scaling(x);
    const Scaling y_scaling = compute_scaling(y);
    double products = 0;
    for (size_t i = 0; i < x.size(); ++i) products += (x[i] - x_scaling.mean) * (y[i] - y_scaling.mean);
    return std::clamp(products / ((x.size() - 1) * x_scaling.sd * y_scaling.sd), -1.0, 1.0);
}

double compute_spearman_correlation(Values x, Values y) {
    return compute_pearson_correlation(compute_ranks(x), compute_ranks(y));
}

Vector compute_fdr(Values p) {
    const Indices tested_indices = find_indices(p.size(), [&](size_t i) { return !std::isnan(p[i]); });
    const Indices order = select_elements(tested_indices, argsort_ascending(select_elements(p, tested_indices)));
    Vector adjusted(p.size(), missing);
    double running_minimum = 1;
    for (size_t rank = order.size(); rank > 0; --rank) {
        running_minimum = std::min(running_minimum, p[order[rank - 1]] * order.size() / rank);
        adjusted[order[rank - 1]] = running_minimum;
    }
    return adjusted;
}

void require_variation(Values values, std::string_view subject) {
    if (values.size() < 2) throw FitError("fewer than two patients");
    if (is_constant(values)) throw FitError("{} is constant", subject);
}
}  // namespace progsig
