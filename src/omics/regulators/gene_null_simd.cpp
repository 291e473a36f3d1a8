#include "omics/regulators/gene_null.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "omics/regulators/gene_null_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using NullTag = hn::CappedTag<float, null_lanes>;
using NullVector = hn::Vec<NullTag>;

/// Returns one random set's score in each lane. The running sum is in units of one miss: cumulative member weight x
/// non_member_count / total weight - cumulative misses. The loops are unrolled by two or four, which shortens the
/// dependency chains.
HWY_INLINE NullVector score_random_set(const float* lanes, const RandomSets& sets, size_t draw) {
    const NullTag d;
    const size_t size = sets.size;
    const std::uint16_t* bins = &sets.bins[draw * size];
    const float* misses = &sets.misses[draw * size];
    const auto load_weight = [&](size_t member) HWY_ATTR { return hn::Load(d, lanes + bins[member] * null_lanes); };

    auto total = hn::Set(d, 1e-20F);  // never zero
    size_t m = 0;
    for (; m + 4 <= size; m += 4)
        total = hn::Add(total, hn::Add(hn::Add(load_weight(m), load_weight(m + 1)),
                                       hn::Add(load_weight(m + 2), load_weight(m + 3))));
    for (; m < size; ++m) total = hn::Add(total, load_weight(m));
    const auto non_member_count = hn::Set(d, static_cast<float>(sets.non_member_count));
    const auto weight_scale = hn::Div(non_member_count, total);

    const auto compute_running_value = [&](NullVector weights, size_t member) HWY_ATTR {
        return hn::MulSub(weights, weight_scale, hn::Set(d, misses[member]));
    };
    auto cumulative_weight = hn::Zero(d);
    auto highest = cumulative_weight;
    auto lowest = cumulative_weight;
    for (m = 0; m + 2 <= size; m += 2) {
        const auto intermediate_weight = hn::Add(cumulative_weight, load_weight(m));
        lowest = hn::Min(lowest, hn::Min(compute_running_value(cumulative_weight, m),
                                         compute_running_value(intermediate_weight, m + 1)));
        cumulative_weight = hn::Add(intermediate_weight, load_weight(m + 1));
        highest = hn::Max(highest, hn::Max(compute_running_value(intermediate_weight, m),
                                           compute_running_value(cumulative_weight, m + 1)));
    }
    if (m < size) {
        lowest = hn::Min(lowest, compute_running_value(cumulative_weight, m));
        highest = hn::Max(highest, compute_running_value(hn::Add(cumulative_weight, load_weight(m)), m));
    }
    return hn::Div(hn::IfThenElse(hn::Gt(highest, hn::Neg(lowest)), highest, lowest), non_member_count);
}

NullScoreSummary summarise_draws(std::span<const BinWeights> weights, const NullLanes& observed, const RandomSets& sets,
                                 size_t begin, size_t end) {
    const NullTag d;
    const auto one = hn::Set(d, 1);
    NullScoreSummary summary;
    for (size_t lane = 0; lane < null_lanes; lane += hn::Lanes(d)) {
        const auto accumulate_lanes = [&](NullLanes& accumulator, NullVector increment) HWY_ATTR {
            hn::StoreU(hn::Add(hn::LoadU(d, &accumulator[lane]), increment), d, &accumulator[lane]);
        };
        const auto sign = hn::CopySign(one, hn::LoadU(d, &observed[lane]));
        // The tolerance counts a draw of exactly the observed positions as extreme, despite single precision.
        const auto threshold = hn::Mul(hn::Abs(hn::LoadU(d, &observed[lane])), hn::Set(d, 1 - 1e-5F));
        for (size_t draw = begin; draw < end; ++draw) {
            const auto magnitude =
                hn::ZeroIfNegative(hn::Mul(score_random_set(&weights[0].lanes[lane], sets, draw), sign));
            accumulate_lanes(summary.same_sign_count, hn::IfThenElseZero(hn::Gt(magnitude, hn::Zero(d)), one));
            accumulate_lanes(summary.extreme_count, hn::IfThenElseZero(hn::Gt(magnitude, threshold), one));
            accumulate_lanes(summary.sum, magnitude);
            accumulate_lanes(summary.sum_of_squares, hn::Mul(magnitude, magnitude));
        }
    }
    return summary;
}
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(summarise_draws);

NullScoreSummary summarise_random_sets(std::span<const BinWeights> weights, const NullLanes& observed,
                                       const RandomSets& sets, size_t begin, size_t end) {
    return HWY_DYNAMIC_DISPATCH(summarise_draws)(weights, observed, sets, begin, end);
}
}  // namespace progsig
#endif
