#include "omics/rma.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "omics/normalise.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Returns the mode of an Epanechnikov kernel density with Silverman's bandwidth; `missing` for constant x.
/// The density is that of R before 4.4 with n = 16384, as used for published RMA values: linear binning over the
/// range widened by 7 bandwidths, a kernel step of 2 span / (2n - 1), and interpolation to the range widened by 3.
double find_density_mode(Values x) {
    constexpr size_t point_count = 16384;
    if (x.size() < 2 || is_constant(x)) return missing;
    const double sd = compute_standard_deviation(x);
    const double iqr_scale = (compute_quantile(x, 0.75) - compute_quantile(x, 0.25)) / 1.34;
    const double bandwidth = 0.9 * (iqr_scale > 0 ? std::min(sd, iqr_scale) : sd) * std::pow(x.size(), -0.2);
    const auto [minimum, maximum] = std::minmax_element(x.begin(), x.end());
    const double low = *minimum - 7 * bandwidth;
    const double span = *maximum - *minimum + 14 * bandwidth;
    const double step = span / (point_count - 1);
    if (!std::isnormal(step) || !std::isnormal(bandwidth)) return missing;
    const auto locate_bin = [&](double value) {
        const double position = std::clamp((value - low) / step, 0.0, point_count - 1.0);
        return std::pair(static_cast<size_t>(position), position - std::floor(position));
    };
    Vector mass(point_count + 1);
    for (const double value : x) {
        const auto [bin, fraction] = locate_bin(value);
        mass[bin] += 1 - fraction;
        mass[bin + 1] += fraction;
    }
    Vector density(point_count + 1);
    const double kernel_step = 2 * span / (2 * point_count - 1) / (std::sqrt(5.0) * bandwidth);
    for (size_t lag = 0; lag < point_count && lag * kernel_step < 1; ++lag) {
        const double weight = (1 - std::pow(lag * kernel_step, 2)) * (lag == 0 ? 0.5 : 1);
        for (size_t i = 0; i + lag < point_count; ++i) density[i] += weight * mass[i + lag];
        for (size_t i = 0; i + lag < point_count; ++i) density[i + lag] += weight * mass[i];
    }
    double mode = missing;
    double max_density = -1;
    for (size_t i = 0; i < point_count; ++i) {
        const double grid_point = low + 4 * bandwidth + (span - 8 * bandwidth) * i / (point_count - 1);
        const auto [bin, fraction] = locate_bin(grid_point);
        if (const double height = density[bin] + fraction * (density[bin + 1] - density[bin]); height > max_density) {
            max_density = height;
            mode = grid_point;
        }
    }
    return mode;
}

/// Returns x - centre for the x below (`side` -1) or above (1) `centre`.
Vector get_one_sided_offsets(Values x, double centre, double side) {
    Vector offsets;
    for (const double value : x)
        if (side * (value - centre) > 0) offsets.push_back(value - centre);
    return offsets;
}

/// phi(z) / Phi(z). For very negative z both underflow, so the asymptotic series is used.
double compute_inverse_mills_ratio(double z) {
    if (z < -30) return -z - 1 / z + 2 / (z * z * z);
    return std::sqrt(2 / std::numbers::pi) * std::exp(-z * z / 2) / std::erfc(-z / std::numbers::sqrt2);
}

// Observed = signal + noise, with signal ~ Exp(alpha) and noise ~ N(mu, sigma^2). With a = observed - mu - alpha
// sigma^2, E[signal | observed] = a + sigma phi(a / sigma) / Phi(a / sigma) (Bolstad 2004).
void remove_background(std::span<double> intensities, const std::string& array) {
    const double mode = find_density_mode(intensities);
    const double mu = mode + find_density_mode(get_one_sided_offsets(intensities, mode, -1));
    const Vector below = get_one_sided_offsets(intensities, mu, -1);
    const double sigma =
        below.size() < 2 ? missing : std::sqrt(2 * compute_dot_product(below, below) / (below.size() - 1));
    const double alpha = 1 / find_density_mode(get_one_sided_offsets(intensities, mu, 1));
    for (double& value : intensities) {
        const double a = value - mu - alpha * sigma * sigma;
        value = a + sigma * compute_inverse_mills_ratio(a / sigma);
        if (!(value > 0 && value < infinity))
            throw InputError("{}: its intensities have too little variance to estimate their background.", array);
    }
}
}  // namespace

Vector fit_median_polish(Matrix table) {
    Vector row_effects(table.row_count());
    Vector column_effects(table.column_count());
    double overall = 0;
    const auto centre_effects = [&overall](Vector& effects) {
        const double median_value = compute_median(effects);
        for (double& effect : effects) effect -= median_value;
        overall += median_value;
    };
    double previous = 0;
    for (size_t sweep = 0; sweep < 10; ++sweep) {
        for (size_t i = 0; i < row_effects.size(); ++i) {
            const double median_value = compute_median(table.copy_row(i));
            for (size_t j = 0; j < column_effects.size(); ++j) table(i, j) -= median_value;
            row_effects[i] += median_value;
        }
        centre_effects(column_effects);
        double residual_sum = 0;
        for (size_t j = 0; j < column_effects.size(); ++j) {
            const double median_value = compute_median(table.column(j));
            for (double& value : table.column(j)) residual_sum += std::abs(value -= median_value);
            column_effects[j] += median_value;
        }
        centre_effects(row_effects);
        if (residual_sum == 0 || std::abs(residual_sum - previous) < 0.01 * residual_sum) break;
        previous = residual_sum;
    }
    for (double& effect : column_effects) effect += overall;
    return column_effects;
}

Matrix compute_rma(Matrix probes, const Indices& set_sizes, const Names& arrays) {
    parallel_for(probes.column_count(), [&](size_t i) { remove_background(probes.column(i), arrays[i]); });
    quantile_normalise_columns(probes);
    Indices starts(set_sizes.size());
    std::exclusive_scan(set_sizes.begin(), set_sizes.end(), starts.begin(), size_t{0});
    Matrix expression(probes.column_count(), set_sizes.size());
    parallel_for_blocks(set_sizes.size(), 64, [&](size_t begin, size_t end) {
        for (size_t set = begin; set < end; ++set) {
            Matrix table(set_sizes[set], probes.column_count());
            for (size_t i = 0; i < table.column_count(); ++i)
                for (size_t k = 0; k < table.row_count(); ++k) table(k, i) = std::log2(probes(starts[set] + k, i));
            const Vector levels = fit_median_polish(std::move(table));
            std::copy(levels.begin(), levels.end(), expression.column(set).begin());
        }
    });
    return expression;
}
}  // namespace progsig
