#include "omics/differential.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "omics/normalise.hpp"
#include "omics/variance_prior.hpp"
#include "stats/distributions.hpp"
#include "stats/lowess.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
struct GeneFit {
    double difference = 0;
    double information = 0;  // var(difference) = variance / information
    double variance = 0;
    double mean = 0;
};

/// Weighted least squares with the blocks absorbed: both sides are centred within each block, so a design of hundreds
/// of pairs costs no more than one of two groups.
class BlockRegression {
public:
    explicit BlockRegression(const Contrast& contrast)
        : group_(contrast.group),
          block_(contrast.block.empty() ? Indices(group_.size()) : contrast.block),
          block_count_(block_.empty() ? 0 : std::ranges::max(block_) + 1) {}

    [[nodiscard]] double degrees_of_freedom() const { return static_cast<double>(group_.size()) - block_count_ - 1; }

    /// Writes the fitted values to `fitted` unless it is empty.
    GeneFit fit_gene(Values y, Values weights, std::span<double> fitted = {}) const {
        struct Block {
            double weight = 0;
            double x = 0;
            double y = 0;
        };
        std::vector<Block> blocks(block_count_);
        for (size_t i = 0; i < y.size(); ++i) {
            Block& block = blocks[block_[i]];
            block = {block.weight + weights[i], block.x + weights[i] * group_[i], block.y + weights[i] * y[i]};
        }
        for (Block& block : blocks) block = {block.weight, block.x / block.weight, block.y / block.weight};
        GeneFit result{.mean = compute_mean(y)};
        for (size_t i = 0; i < y.size(); ++i) {
            const Block& block = blocks[block_[i]];
            const double x = group_[i] - block.x;
            result.information += weights[i] * x * x;
            result.difference += weights[i] * x * (y[i] - block.y);
        }
        result.difference /= result.information;
        for (size_t i = 0; i < y.size(); ++i) {
            const Block& block = blocks[block_[i]];
            const double expected = block.y + result.difference * (group_[i] - block.x);
            result.variance += weights[i] * (y[i] - expected) * (y[i] - expected);
            if (!fitted.empty()) fitted[i] = expected;
        }
        result.variance /= degrees_of_freedom();
        return result;
    }

private:
    Vector group_;
    Indices block_;
    size_t block_count_;
};

template <class Fit>
std::vector<GeneFit> fit_each_gene(size_t gene_count, Fit fit) {
    std::vector<GeneFit> fits(gene_count);
    parallel_for_blocks(gene_count, 256, [&](size_t begin, size_t end) {
        for (size_t g = begin; g < end; ++g) fits[g] = fit(g);
    });
    return fits;
}

/// A first fit gives the trend of sqrt(sd) in log2 count; its value at each fitted count, to the power -4, is that
/// observation's weight in the second.
std::vector<GeneFit> fit_voom_models(Matrix values, const BlockRegression& regression) {
    Vector log_library_sizes = compute_effective_library_sizes(values);
    for (double& size : log_library_sizes) size = std::log2((size + 1) / 1e6);
    const Vector unit_weights(values.row_count(), 1);
    Matrix fitted(values.row_count(), values.column_count());
    const std::vector<GeneFit> unweighted_fits = fit_each_gene(values.column_count(), [&](size_t g) {
        for (size_t i = 0; i < values.row_count(); ++i)
            values(i, g) = std::log2(values(i, g) + 0.5) - log_library_sizes[i];
        return regression.fit_gene(values.column(g), unit_weights, fitted.column(g));
    });
    const double mean_log_size = compute_mean(log_library_sizes);
    Vector log_count;
    Vector root_sd;
    for (const GeneFit& fit : unweighted_fits) {
        log_count.push_back(fit.mean + mean_log_size);
        root_sd.push_back(std::pow(fit.variance, 0.25));
    }
    const Polyline trend = fit_lowess(log_count, root_sd, 0.5);
    return fit_each_gene(values.column_count(), [&](size_t g) {
        const std::span<double> weights = fitted.column(g);
        for (size_t i = 0; i < weights.size(); ++i) {
            const double root = std::max(trend.interpolate(weights[i] + log_library_sizes[i]), 1e-6);
            weights[i] = 1 / (root * root * root * root);
        }
        return regression.fit_gene(values.column(g), weights);
    });
}

void compute_moderated_statistics(const std::vector<GeneFit>& fits, double residual_degrees,
                                  DifferentialExpressionResult& result) {
    Vector variances;
    for (const GeneFit& fit : fits) {
        variances.push_back(fit.variance);
        result.mean.push_back(fit.mean);
        result.log2_fold_change.push_back(fit.difference);
    }
    const VariancePrior prior =
        fit_variance_prior(variances, residual_degrees, result.model == VarianceModel::trend ? result.mean : Values());
    result.prior_degrees = prior.degrees_of_freedom;
    // The total cannot exceed the pooled degrees of freedom from which the prior was estimated.
    const double total_degrees = std::min(residual_degrees + prior.degrees_of_freedom, residual_degrees * fits.size());
    const double sample_variance_weight = residual_degrees / (residual_degrees + prior.degrees_of_freedom);
    const double critical_value = compute_student_quantile(0.975, total_degrees);
    for (size_t g = 0; g < fits.size(); ++g) {
        const double standard_error =
            std::sqrt(std::lerp(prior.variances[g], variances[g], sample_variance_weight) / fits[g].information);
        result.lower.push_back(fits[g].difference - critical_value * standard_error);
        result.upper.push_back(fits[g].difference + critical_value * standard_error);
        result.t.push_back(fits[g].difference / standard_error);
        result.p.push_back(compute_student_two_sided_p(result.t.back(), total_degrees));
    }
}

VarianceModel select_variance_model(Scale scale) {
    if (scale == Scale::counts) return VarianceModel::voom;
    return scale == Scale::centred ? VarianceModel::plain : VarianceModel::trend;
}
}  // namespace

DifferentialExpressionResult test_differential_expression(const Assay& assay, const Contrast& contrast,
                                                          VarianceModel model) {
    const BlockRegression regression(contrast);
    const Vector unit_weights(contrast.group.size(), 1);
    if (!(regression.fit_gene(unit_weights, unit_weights).information > 0))
        throw InputError("no case can be compared with a control: one group is empty, or no pair or block has both");
    if (regression.degrees_of_freedom() < 1) throw InputError("there are too few samples to estimate a variance");

    DifferentialExpressionResult result{.model = model == VarianceModel::automatic ? select_variance_model(assay.scale)
                                                                                   : model};
    std::vector<GeneFit> fits;
    if (result.model == VarianceModel::voom) {
        if (assay.scale != Scale::counts) throw InputError("voom needs read counts, and these values are not counts");
        const auto case_count = static_cast<size_t>(compute_sum(contrast.group));
        result.feature_indices =
            filter_low_count_genes(assay.values, std::min(case_count, unit_weights.size() - case_count));
        Matrix counts = assay.values.select_columns(result.feature_indices);
        const Vector sizes = compute_library_sizes(counts);
        if (result.feature_indices.size() < 2) throw InputError("fewer than two genes have enough reads for voom");
        if (const size_t smallest_index = argsort_ascending(sizes).front(); sizes[smallest_index] <= 0)
            throw InputError("sample '{}' has no reads in the tested genes. Exclude it", assay.samples[smallest_index]);
        fits = fit_voom_models(std::move(counts), regression);
    } else {
        const bool is_log_scale = assay.scale == Scale::log2 || assay.scale == Scale::centred;
        const Assay converted = is_log_scale ? Assay() : to_log2_scale(assay);
        const Matrix& values = is_log_scale ? assay.values : converted.values;
        result.feature_indices =
            find_indices(values.column_count(), [&](size_t j) { return !is_constant(values.column(j)); });
        if (result.feature_indices.empty()) throw InputError("no feature varies between the samples");
        fits = fit_each_gene(result.feature_indices.size(), [&](size_t g) {
            return regression.fit_gene(values.column(result.feature_indices[g]), unit_weights);
        });
    }
    compute_moderated_statistics(fits, regression.degrees_of_freedom(), result);
    return result;
}
}  // namespace progsig
