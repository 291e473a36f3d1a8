#include "learn/trees/log_rank_rule.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/trees/log_rank_rule_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// One cut per lane, with no branch on the positions of the events.
LogRankCuts compute_log_rank_simd(std::span<const float> values, const LogRankRule::Term* terms,
                                  const LogRankCuts& cuts) {
    const hn::CappedTag<float, 16> df;
    const hn::RebindToSigned<decltype(df)> di;
    LogRankCuts statistics{};
    for (size_t first = 0; first < LogRankRule::candidate_cut_count; first += hn::Lanes(df)) {
        const auto cut = hn::LoadU(df, &cuts[first]);
        auto left_count = hn::Zero(di);
        auto residual_sum = hn::Zero(df);
        auto variance = hn::Zero(df);
        for (size_t i = 0; i < values.size(); ++i) {
            const auto is_left = hn::Le(hn::Set(df, values[i]), cut);
            left_count = hn::Sub(left_count, hn::BitCast(di, hn::VecFromMask(df, is_left)));
            residual_sum = hn::Add(residual_sum, hn::IfThenElseZero(is_left, hn::Set(df, terms[i].residual)));
            const auto left = hn::ConvertTo(df, left_count);
            const auto pairs = hn::Mul(left, hn::Sub(hn::Set(df, terms[i].at_risk_count), left));
            variance = hn::Add(variance, hn::Mul(pairs, hn::Set(df, terms[i].weight)));
        }
        const auto statistic = hn::Div(hn::Mul(residual_sum, residual_sum), variance);
        hn::StoreU(hn::IfThenElseZero(hn::Gt(variance, hn::Zero(df)), statistic), df, &statistics[first]);
    }
    return statistics;
}
}  // namespace
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(compute_log_rank_simd);

LogRankCuts compute_log_rank_at_cuts(std::span<const float> values, const LogRankRule::Term* terms,
                                     const LogRankCuts& cuts) {
    return HWY_DYNAMIC_DISPATCH(compute_log_rank_simd)(values, terms, cuts);
}
}  // namespace progsig
#endif
