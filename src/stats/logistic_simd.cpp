// The pass over the rows of LogisticLikelihood, with its models in the vector lanes.
#include "stats/logistic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stats/logistic_simd.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// With the odds against the observed class, q = exp(-s eta) and s = 2 y - 1: l = -log(1 + q), y - p = s q / (1 + q).
void evaluate_logistic(Values y, const Matrix& included, Values eta, Matrix& residuals, Vector& log_likelihoods,
                       Vector& held_out) {
    const size_t lane_count = included.row_count();
    const auto evaluate_lanes = [&](auto d, size_t lane) HWY_ATTR {
        const auto one = hn::Set(d, 1.0);
        auto included_loss = hn::Zero(d);
        auto held_out_loss = hn::Zero(d);
        for (size_t i = 0; i < y.size(); ++i) {
            const size_t offset = i * lane_count + lane;
            const auto is_included = hn::LoadU(d, &included.values()[offset]);
            const auto sign = hn::Set(d, 2 * y[i] - 1);
            const auto margin = hn::Mul(sign, hn::LoadU(d, &eta[offset]));
            const auto odds_against = hn::Exp(d, hn::Neg(hn::Clamp(margin, hn::Set(d, -300.0), hn::Set(d, 300.0))));
            const auto total = hn::Add(one, odds_against);
            const auto loss = hn::Log(d, total);
            included_loss = hn::MulAdd(is_included, loss, included_loss);
            held_out_loss = hn::MulAdd(hn::Sub(one, is_included), loss, held_out_loss);
            hn::StoreU(hn::Mul(hn::Mul(is_included, sign), hn::Div(odds_against, total)), d,
                       &residuals.values()[offset]);
        }
        hn::StoreU(hn::Neg(included_loss), d, &log_likelihoods[lane]);
        hn::StoreU(hn::Add(held_out_loss, held_out_loss), d, &held_out[lane]);
    };
    const hn::CappedTag<double, 4> wide_tag;
    size_t lane = 0;
    for (; lane + hn::Lanes(wide_tag) <= lane_count; lane += hn::Lanes(wide_tag)) evaluate_lanes(wide_tag, lane);
    for (; lane < lane_count; ++lane) evaluate_lanes(hn::CappedTag<double, 1>(), lane);
}
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(evaluate_logistic);

void LogisticLikelihood::evaluate(Values eta) {
    HWY_DYNAMIC_DISPATCH(evaluate_logistic)(y_, included_, eta, residuals_, log_likelihoods_, held_out_deviances_);
}
}  // namespace progsig
#endif
