#include <array>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "omics/network/overlap.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "omics/network/overlap_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Multiplies `powers` by `similarities` and returns the sum. Both are zero-padded to a multiple of 32. Values below
/// 1e-18 are flushed to zero: their products would be subnormal, which is many times slower.
double raise_adjacency_power(const float* similarities, float* powers, size_t count) {
    const hn::CappedTag<float, 16> d;
    const auto multiply_lanes = [&](size_t i) HWY_ATTR {
        const auto product = hn::Mul(hn::LoadU(d, similarities + i), hn::LoadU(d, powers + i));
        const auto flushed = hn::IfThenZeroElse(hn::Lt(product, hn::Set(d, 1e-18F)), product);
        hn::StoreU(flushed, d, powers + i);
        return flushed;
    };
    auto total = hn::Zero(d);
    for (size_t i = 0; i < count; i += 2 * hn::Lanes(d))
        total = hn::Add(total, hn::Add(multiply_lanes(i), multiply_lanes(i + hn::Lanes(d))));
    return hn::GetLane(hn::SumOfLanes(d, total));
}
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(raise_adjacency_power);

namespace {
/// One gene's adjacencies at the successive powers 1, 2, ...
class AdjacencyPowers {
public:
    AdjacencyPowers(const float* similarities, size_t gene_count)
        : similarities_((gene_count + 31) / 32 * 32), powers_(similarities_.size(), 1) {
        std::copy_n(similarities, gene_count, similarities_.begin());
    }
    /// Returns the gene's connectivity.
    double increment_power() {
        return HWY_DYNAMIC_DISPATCH(raise_adjacency_power)(similarities_.data(), powers_.data(), similarities_.size());
    }
    [[nodiscard]] const float* powers() const { return powers_.data(); }

private:
    std::vector<float> similarities_;
    std::vector<float> powers_;
};

ScaleFreeFit compute_scale_free_fit(size_t power, Values connectivity) {
    constexpr size_t bin_count = 10;
    ScaleFreeFit fit{power, missing, missing, compute_mean(connectivity)};
    const auto [minimum, maximum] = std::ranges::minmax(connectivity);
    if (maximum <= minimum) return fit;
    const double width = (maximum - minimum) / bin_count;
    Vector log_k(bin_count);
    Vector log_frequency(bin_count);
    for (const double k : connectivity) {
        const size_t bin = std::clamp(std::ceil((k - minimum) / width) - 1, 0.0, bin_count - 1.0);
        log_k[bin] += k;
        ++log_frequency[bin];
    }
    for (size_t bin = 0; bin < bin_count; ++bin) {  // an empty bin has its midpoint and frequency 1e-9, as in WGCNA
        log_k[bin] = std::log10(log_k[bin] > 0 ? log_k[bin] / log_frequency[bin] : minimum + (bin + 0.5) * width);
        log_frequency[bin] = std::log10(log_frequency[bin] / connectivity.size() + 1e-9);
    }
    const double r = compute_pearson_correlation(log_k, log_frequency);
    fit.r_squared = -r * std::abs(r);
    fit.slope = r * compute_standard_deviation(log_frequency) / compute_standard_deviation(log_k);
    return fit;
}

constexpr size_t network_block_size = 384;
}  // namespace

Network::Network(const UnitColumns& genes, NetworkKind kind)
    : gene_count_(genes.size()), similarities_(gene_count_ * gene_count_) {
    parallel_for_blocks(gene_count_, network_block_size, [&](size_t begin, size_t end) {
        genes.correlate(end, genes, begin, end, &similarities_[begin * gene_count_], gene_count_);
        for (size_t i = begin; i < end; ++i) {
            for (float& r : std::span(&similarities_[i * gene_count_], i))
                r = std::min(1.0F, kind == NetworkKind::absolute ? std::abs(r) : (1 + r) / 2);
            similarities_[i * gene_count_ + i] = 0;
        }
    });
    parallel_for_blocks(gene_count_, 16, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < gene_count_; ++i)
            for (size_t j = begin; j < std::min(i, end); ++j)
                similarities_[j * gene_count_ + i] = similarities_[i * gene_count_ + j];
    });
}

std::vector<ScaleFreeFit> Network::compute_scale_free_fits(size_t max_power) const {
    Matrix connectivity(gene_count_, max_power);
    parallel_for_blocks(gene_count_, network_block_size, [&](size_t begin, size_t end) {
        for (size_t gene = begin; gene < end; ++gene) {
            AdjacencyPowers gene_adjacency(&similarities_[gene * gene_count_], gene_count_);
            for (size_t p = 0; p < max_power; ++p) connectivity(gene, p) = gene_adjacency.increment_power();
        }
    });
    return parallel_map(max_power, [&](size_t p) { return compute_scale_free_fit(p + 1, connectivity.column(p)); });
}

Distances Network::compute_negated_overlap(size_t power) && {
    std::vector<float> adjacency = std::move(similarities_);
    std::vector<float> connectivity(gene_count_);
    parallel_for_blocks(gene_count_, network_block_size, [&](size_t begin, size_t end) {
        for (size_t gene = begin; gene < end; ++gene) {
            AdjacencyPowers gene_adjacency(&adjacency[gene * gene_count_], gene_count_);
            for (size_t p = 0; p < power; ++p) connectivity[gene] = gene_adjacency.increment_power();
            std::copy_n(gene_adjacency.powers(), gene_count_, &adjacency[gene * gene_count_]);
        }
    });

    // Square tiles of the lower triangle give equal tasks, and a buffer size that is independent of the gene count.
    constexpr size_t tile_size = 512;
    std::vector<std::array<size_t, 2>> tile_origins;
    for (size_t row = 0; row < gene_count_; row += tile_size)
        for (size_t column = 0; column <= row; column += tile_size) tile_origins.push_back({row, column});
    Distances negated(gene_count_);
    Progress progress("Topological overlap", tile_origins.size());
    parallel_for(tile_origins.size(), [&](size_t t) {
        const auto [row, column] = tile_origins[t];
        const size_t row_count = std::min(tile_size, gene_count_ - row);
        const size_t column_count = std::min(tile_size, gene_count_ - column);
        std::vector<float> products(row_count * column_count);
        gemm(Transpose::yes, Transpose::no, column_count, row_count, gene_count_, 1.0F,
             &adjacency[column * gene_count_], gene_count_, &adjacency[row * gene_count_], gene_count_, 0.0F,
             products.data(), column_count);
        for (size_t i = row; i < row + row_count; ++i)
            for (size_t j = column; j < std::min(i, column + column_count); ++j) {
                const float edge_weight = adjacency[i * gene_count_ + j];
                negated.row(i)[j] = -(products[(i - row) * column_count + j - column] + edge_weight) /
                                    (std::min(connectivity[i], connectivity[j]) + 1 - edge_weight);
            }
        progress.advance();
    });
    return negated;
}
}  // namespace progsig
#endif
