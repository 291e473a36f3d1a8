#include "learn/linear/coordinate_descent.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/linear/coordinate_descent_simd.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void run_coordinate_descent_simd(const Matrix& hessian, size_t unpenalised_count, const LanePenalties& penalties,
                                 double tolerance, Matrix& coefficients, Matrix& gradient) {
    constexpr size_t sweep_limit = 2000;
    const hn::CappedTag<double, 4> d;
    const auto zero = hn::Zero(d);
    const size_t stride = coefficients.row_count();
    const size_t feature_count = hessian.row_count();
    for (size_t lane = 0; lane < stride; lane += hn::Lanes(d)) {
        double* const b = coefficients.values().data() + lane;
        double* const g = gradient.values().data() + lane;
        const auto curvature = hn::LoadU(d, &penalties.curvature[lane]);
        const auto lasso = hn::LoadU(d, &penalties.lasso[lane]);
        const auto ridge = hn::LoadU(d, &penalties.ridge[lane]);
        for (size_t sweep = 0; sweep < sweep_limit; ++sweep) {
            auto gain = zero;
            for (size_t j = 0; j < feature_count; ++j) {
                const double* const column = hessian.column(j).data();
                const auto diagonal = hn::MulAdd(curvature, hn::Set(d, column[j]), hn::Set(d, 1e-12));
                const auto penalised_diagonal = j < unpenalised_count ? diagonal : hn::Add(diagonal, ridge);
                const auto inverse = hn::Div(hn::Set(d, 1.0), penalised_diagonal);
                const auto previous = hn::LoadU(d, b + j * stride);
                const auto numerator = hn::MulAdd(diagonal, previous, hn::LoadU(d, g + j * stride));
                const auto thresholded =
                    j < unpenalised_count ? numerator : hn::Sub(numerator, hn::Clamp(numerator, hn::Neg(lasso), lasso));
                const auto updated = hn::Mul(thresholded, inverse);
                if (hn::AllTrue(d, hn::Eq(updated, previous))) continue;
                hn::StoreU(updated, d, b + j * stride);
                const auto step = hn::Sub(updated, previous);
                gain = hn::MulAdd(hn::Mul(step, step), penalised_diagonal, gain);
                const auto scaled = hn::Mul(step, curvature);
#pragma GCC unroll 4
                for (size_t k = 0; k < feature_count; ++k)
                    hn::StoreU(hn::NegMulAdd(hn::Set(d, column[k]), scaled, hn::LoadU(d, g + k * stride)), d,
                               g + k * stride);
            }
            if (hn::AllFalse(d, hn::Gt(gain, hn::Set(d, tolerance)))) break;
        }
    }
}
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(run_coordinate_descent_simd);

void run_coordinate_descent(const Matrix& hessian, size_t unpenalised_count, const LanePenalties& penalties,
                            double tolerance, Matrix& coefficients, Matrix& gradient) {
    HWY_DYNAMIC_DISPATCH(run_coordinate_descent_simd)(hessian, unpenalised_count, penalties, tolerance, coefficients,
                                                      gradient);
}
}  // namespace progsig
#endif
