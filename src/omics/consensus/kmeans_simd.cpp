#include "omics/consensus/kmeans.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summary.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "omics/consensus/kmeans_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// With s = the inner product of an item x with the sum of a cluster's n members, and t = that sum's squared norm,
/// the squared distance of x from the centre is d = x'x - 2 s / n + t / n^2. Insertion adds d n / (n + 1) to the sum
/// of squares, and removal subtracts d n / (n - 1).
class HartiganSolver {
public:
    HartiganSolver(const float* products, std::span<const float> squared_norms, size_t k)
        : products_(products),
          squared_norms_(squared_norms),
          labels_(squared_norms.size(), -1),
          sums_(k * squared_norms.size()),
          clusters_(k) {}

    void initialise(const Indices& items, const Indices& centres) {
        std::vector<float> min_distances(squared_norms_.size(), std::numeric_limits<float>::max());
        std::vector<float> nearest(squared_norms_.size());
        for (size_t c = 0; c < centres.size(); ++c)
            for (size_t i = 0; i < squared_norms_.size(); i += hn::Lanes(d)) {
                const auto distance = hn::NegMulAdd(hn::Set(d, 2), hn::LoadU(d, get_products(centres[c]) + i),
                                                    hn::Set(d, squared_norms_[centres[c]]));
                const auto closer = hn::Lt(distance, hn::LoadU(d, &min_distances[i]));
                hn::StoreU(hn::Min(distance, hn::LoadU(d, &min_distances[i])), d, &min_distances[i]);
                hn::StoreU(hn::IfThenElse(closer, hn::Set(d, c), hn::LoadU(d, &nearest[i])), d, &nearest[i]);
            }
        for (size_t c = 0; c < centres.size(); ++c) nearest[centres[c]] = c;
        for (const size_t item : items) update_membership(item, nearest[item], 1.0F);
    }

    /// Makes one pass over the items. Returns false if none moved.
    bool run_sweep() {
        bool moved = false;
        const size_t lane_count = hn::Lanes(d);
        for (size_t first = 0; first < squared_norms_.size(); first += lane_count)
            for (size_t next_lane = 0; next_lane < lane_count;) {
                const auto label = hn::LoadU(d, &labels_[first]);
                const auto squared_norm = hn::LoadU(d, &squared_norms_[first]);
                auto removal_gain = hn::Zero(d);
                auto min_cost = hn::Set(d, std::numeric_limits<float>::max());
                auto best = hn::Zero(d);
                for (size_t c = 0; c < clusters_.size(); ++c) {
                    const Cluster& cluster = clusters_[c];
                    const auto distance =
                        hn::MulAdd(hn::LoadU(d, get_sums(c) + first), hn::Set(d, cluster.product_factor),
                                   hn::Add(squared_norm, hn::Set(d, cluster.centre_squared_norm)));
                    const auto cluster_label = hn::Set(d, static_cast<int>(c));
                    const auto is_member = hn::Eq(label, cluster_label);
                    removal_gain =
                        hn::IfThenElse(is_member, hn::Mul(distance, hn::Set(d, cluster.removal_factor)), removal_gain);
                    const auto cost = hn::Mul(distance, hn::Set(d, cluster.insertion_factor));
                    const auto better = hn::AndNot(is_member, hn::Lt(cost, min_cost));
                    min_cost = hn::IfThenElse(better, cost, min_cost);
                    best = hn::IfThenElse(better, cluster_label, best);
                }
                const auto improves = hn::Lt(hn::ZeroIfNegative(min_cost), removal_gain);
                const intptr_t lane = hn::FindFirstTrue(d, hn::AndNot(hn::FirstN(d, next_lane), improves));
                if (lane < 0) break;
                HWY_ALIGN float targets[16];
                hn::Store(best, d, targets);
                update_membership(first + lane, labels_[first + lane], -1.0F);
                update_membership(first + lane, targets[lane], 1.0F);
                moved = true;
                next_lane = lane + 1;
            }
        return moved;
    }

    [[nodiscard]] size_t get_label(size_t item) const { return labels_[item]; }

private:
    struct Cluster {
        float size = 0;
        double sum_squared_norm = 0;
        float product_factor = 0;
        float centre_squared_norm = 0;
        float insertion_factor = 0;
        float removal_factor = 0;
    };
    [[nodiscard]] const float* get_products(size_t item) const { return products_ + item * squared_norms_.size(); }
    [[nodiscard]] float* get_sums(size_t cluster) { return sums_.data() + cluster * squared_norms_.size(); }

    /// Adds `item` to cluster `target` (sign 1) or removes it (-1).
    void update_membership(size_t item, int target, float sign) {
        Cluster& cluster = clusters_[target];
        float* sum = get_sums(target);
        cluster.sum_squared_norm += 2.0 * sign * sum[item] + squared_norms_[item];
        const float n = cluster.size += sign;
        cluster.product_factor = -2 / n;
        cluster.centre_squared_norm = cluster.sum_squared_norm / (n * n);
        cluster.insertion_factor = n / (n + 1);
        cluster.removal_factor = n > 1 ? (1 - 1e-5F) * n / (n - 1) : 0;  // the margin stops ties cycling by rounding
        labels_[item] = target;
        const float* products = get_products(item);
        const size_t count = squared_norms_.size();
        for (size_t i = 0; i < count; i += hn::Lanes(d))
            hn::StoreU(hn::MulAdd(hn::LoadU(d, products + i), hn::Set(d, sign), hn::LoadU(d, sum + i)), d, sum + i);
    }

    static constexpr hn::CappedTag<float, 16> d{};
    const float* products_;
    std::span<const float> squared_norms_;
    std::vector<float> labels_;  // -1 for an item outside the subset: its removal gain is zero, so it never moves
    std::vector<float> sums_;
    std::vector<Cluster> clusters_;
};

Indices run_hartigan_kmeans(const float* products, std::span<const float> squared_norms, const Indices& items,
                            const Indices& centres) {
    HartiganSolver solver(products, squared_norms, centres.size());
    solver.initialise(items, centres);
    constexpr size_t max_sweeps = 50;
    size_t sweep_count = 0;
    while (sweep_count < max_sweeps && solver.run_sweep()) ++sweep_count;
    Indices labels(items.size());
    for (size_t i = 0; i < items.size(); ++i) labels[i] = solver.get_label(items[i]);
    return labels;
}
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(run_hartigan_kmeans);

KMeans::KMeans(Matrix x)
    : stride_((x.row_count() + 15) / 16 * 16), products_(x.row_count() * stride_), squared_norms_(stride_) {
    for (size_t j = 0; j < x.column_count(); ++j) {
        const double centre = compute_mean(x.column(j));
        for (double& value : x.column(j)) value -= centre;
    }
    const double scale =
        std::max(compute_dot_product(x.values(), x.values()) / x.row_count(), 1e-300);  // avoids float overflow
    const Matrix products = compute_gram_matrix(x, Transpose::yes);
    for (size_t i = 0; i < x.row_count(); ++i) {
        squared_norms_[i] = products(i, i) / scale;
        for (size_t j = 0; j < x.row_count(); ++j) products_[i * stride_ + j] = products(j, i) / scale;
    }
}

Indices KMeans::fit_clusters(const Indices& items, size_t k, Random& random) const {
    const Indices centres = select_elements(items, random.draw_sample(items.size(), k));
    return HWY_DYNAMIC_DISPATCH(run_hartigan_kmeans)(products_.data(), squared_norms_, items, centres);
}
}  // namespace progsig
#endif
