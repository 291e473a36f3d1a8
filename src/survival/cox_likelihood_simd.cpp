// The passes over the risk sets of CoxLikelihood, with its models in the vector lanes.
#include "survival/cox_likelihood.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "survival/cox_likelihood_simd.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace progsig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using CoxTerms = CoxLikelihood::Terms;

/// Calls kernel(tag, first) for full vectors of at most `Width` items, and then for each remaining item.
template <size_t Width, class Kernel>
HWY_INLINE void for_each_cox_vector(size_t count, const Kernel& kernel) {
    const hn::CappedTag<double, Width> wide;
    size_t first = 0;
    for (; first + hn::Lanes(wide) <= count; first += hn::Lanes(wide)) kernel(wide, first);
    for (; first < count; ++first) kernel(hn::CappedTag<double, 1>(), first);
}

/// One group of lanes in a lanes x rows matrix.
template <class Tag, class Number>
struct LaneColumns {
    Number* first;
    size_t stride;
    HWY_INLINE hn::Vec<Tag> operator[](size_t row) const { return hn::LoadU(Tag(), first + row * stride); }
    HWY_INLINE void store(size_t row, hn::Vec<Tag> value) const { hn::StoreU(value, Tag(), first + row * stride); }
};

template <class Tag, class Array>
HWY_INLINE auto make_lane_columns(Tag, Array& matrix, size_t lane) {
    return LaneColumns<Tag, std::remove_pointer_t<decltype(matrix.values().data())>>{matrix.values().data() + lane,
                                                                                     matrix.row_count()};
}

/// Iterates over the risk sets from the latest time with get_weight(row) as each row's term, and calls visit_event(row,
/// event, sum over the risk set minus get_fraction(event) times the sum over the tied events).
template <class Tag, class Weight, class Fraction, class Visitor>
HWY_INLINE void sum_risk_sets(Tag d, const RiskSets& risk_sets, const Weight& get_weight, const Fraction& get_fraction,
                              const Visitor& visit_event) {
    auto total = hn::Zero(d);
    size_t event = 0;
    for (const RiskSets::Time& time : risk_sets.times()) {
        if (time.is_stratum_start) total = hn::Zero(d);
        auto censored = hn::Zero(d);
        auto tied = hn::Zero(d);
        for (size_t i = time.begin; i < time.first_event; ++i) censored = hn::Add(censored, get_weight(i));
        for (size_t i = time.first_event; i < time.end; ++i) tied = hn::Add(tied, get_weight(i));
        total = hn::Add(total, hn::Add(censored, tied));
        for (size_t i = time.first_event; i < time.end; ++i, ++event)
            visit_event(i, event, hn::NegMulAdd(get_fraction(event), tied, total));
    }
}

/// A sum of logarithms as one logarithm of a product, whose binary exponent is accumulated separately.
template <class Tag>
class LogOfProduct {
public:
    HWY_INLINE void multiply(hn::Vec<Tag> factor) {
        const auto bits = hn::BitCast(integer_tag, hn::Mul(mantissa_, factor));
        exponent_ = hn::Add(exponent_, hn::Sub(hn::ShiftRight<52>(bits), hn::Set(integer_tag, 1023)));
        mantissa_ = hn::Or(hn::BitCast(Tag(), hn::And(bits, hn::Set(integer_tag, (std::int64_t{1} << 52) - 1))),
                           hn::Set(Tag(), 1.0));
    }
    HWY_INLINE hn::Vec<Tag> compute_log() const {
        return hn::MulAdd(hn::ConvertTo(Tag(), exponent_), hn::Set(Tag(), 0.6931471805599453),
                          hn::Log(Tag(), mantissa_));
    }

private:
    static constexpr hn::RebindToSigned<Tag> integer_tag{};
    hn::Vec<Tag> mantissa_;
    hn::Vec<hn::RebindToSigned<Tag>> exponent_;

public:
    HWY_INLINE LogOfProduct() : mantissa_(hn::Set(Tag(), 1.0)), exponent_(hn::Zero(integer_tag)) {}
};

void evaluate_cox(const RiskSets& risk_sets, const Matrix& included, Values raw_eta, CoxTerms& terms, Matrix& residuals,
                  Vector& log_likelihoods) {
    for_each_cox_vector<8>(raw_eta.size(), [&](auto d, size_t k) HWY_ATTR {
        const auto eta = hn::Clamp(hn::LoadU(d, &raw_eta[k]), hn::Set(d, -300.0), hn::Set(d, 300.0));
        hn::StoreU(eta, d, &terms.eta.values()[k]);
        hn::StoreU(hn::Exp(d, eta), d, &terms.risk.values()[k]);
    });
    for_each_cox_vector<4>(included.row_count(), [&](auto d, size_t lane) HWY_ATTR {
        const auto is_included = make_lane_columns(d, included, lane);
        const auto eta = make_lane_columns(d, terms.eta, lane);
        const auto risk = make_lane_columns(d, terms.risk, lane);
        const auto fraction = make_lane_columns(d, terms.fraction, lane);
        const auto inverse = make_lane_columns(d, terms.inverse, lane);
        auto eta_sum = hn::Zero(d);
        LogOfProduct<decltype(d)> denominators;
        sum_risk_sets(
            d, risk_sets, [&](size_t i) HWY_ATTR { return hn::Mul(is_included[i], risk[i]); },
            [&](size_t event) HWY_ATTR { return fraction[event]; },
            [&](size_t i, size_t event, auto sum) HWY_ATTR {
                const auto denominator = hn::IfThenElse(hn::Gt(is_included[i], hn::Zero(d)), sum, hn::Set(d, 1.0));
                inverse.store(event, hn::Div(is_included[i], denominator));
                eta_sum = hn::MulAdd(is_included[i], eta[i], eta_sum);
                denominators.multiply(denominator);
            });
        hn::StoreU(hn::Sub(eta_sum, denominators.compute_log()), d, &log_likelihoods[lane]);

        // From the earliest time: expected = r * cumulative hazard, with Efron's correction for tied events.
        const auto expected = make_lane_columns(d, terms.expected, lane);
        const auto residual = make_lane_columns(d, residuals, lane);
        auto hazard = hn::Zero(d);
        size_t event = risk_sets.event_rows().size();
        for (size_t t = risk_sets.times().size(); t-- > 0;) {
            const RiskSets::Time time = risk_sets.times()[t];
            auto tie_correction = hn::Zero(d);
            for (size_t i = time.first_event; i < time.end; ++i) {
                hazard = hn::Add(hazard, inverse[--event]);
                tie_correction = hn::MulAdd(fraction[event], inverse[event], tie_correction);
            }
            const auto set_row = [&](size_t i, auto observed, auto cumulative_hazard) HWY_ATTR {
                const auto expected_events = hn::Mul(hn::Mul(is_included[i], risk[i]), cumulative_hazard);
                expected.store(i, expected_events);
                residual.store(i, hn::Sub(observed, expected_events));
            };
            for (size_t i = time.first_event; i < time.end; ++i)
                set_row(i, is_included[i], hn::Sub(hazard, tie_correction));
            for (size_t i = time.begin; i < time.first_event; ++i) set_row(i, hn::Zero(d), hazard);
            if (time.is_stratum_start) hazard = hn::Zero(d);
        }
    });
}

void evaluate_cox_on_all_rows(const RiskSets& risk_sets, const CoxTerms& terms, Values fractions,
                              Vector& log_likelihoods) {
    for_each_cox_vector<4>(log_likelihoods.size(), [&](auto d, size_t lane) HWY_ATTR {
        const auto eta = make_lane_columns(d, terms.eta, lane);
        const auto risk = make_lane_columns(d, terms.risk, lane);
        auto eta_sum = hn::Zero(d);
        LogOfProduct<decltype(d)> denominators;
        sum_risk_sets(
            d, risk_sets, [&](size_t i) HWY_ATTR { return risk[i]; },
            [&](size_t event) HWY_ATTR { return hn::Set(d, fractions[event]); },
            [&](size_t i, size_t, auto sum) HWY_ATTR {
                eta_sum = hn::Add(eta_sum, eta[i]);
                denominators.multiply(sum);
            });
        hn::StoreU(hn::Sub(eta_sum, denominators.compute_log()), d, &log_likelihoods[lane]);
    });
}

void compute_cox_diagonals(const RiskSets& risk_sets, const Matrix& included, const CoxTerms& terms, const Matrix& x,
                           Matrix& diagonals) {
    for_each_cox_vector<4>(included.row_count(), [&](auto d, size_t lane) HWY_ATTR {
        const auto is_included = make_lane_columns(d, included, lane);
        const auto risk = make_lane_columns(d, terms.risk, lane);
        const auto expected = make_lane_columns(d, terms.expected, lane);
        const auto fraction = make_lane_columns(d, terms.fraction, lane);
        const auto inverse = make_lane_columns(d, terms.inverse, lane);
        for (size_t j = 0; j < x.column_count(); ++j) {
            const Values column = x.column(j);
            auto squares = hn::Zero(d);
            auto squared_means = hn::Zero(d);
            sum_risk_sets(
                d, risk_sets,
                [&](size_t i) HWY_ATTR {
                    const auto value = hn::Set(d, column[i]);
                    squares = hn::MulAdd(hn::Mul(value, value), expected[i], squares);
                    return hn::Mul(hn::Mul(is_included[i], risk[i]), value);
                },
                [&](size_t event) HWY_ATTR { return fraction[event]; },
                [&](size_t, size_t event, auto sum) HWY_ATTR {
                    const auto mean = hn::Mul(sum, inverse[event]);
                    squared_means = hn::MulAdd(mean, mean, squared_means);
                });
            hn::StoreU(hn::Max(hn::Sub(squares, squared_means), hn::Zero(d)), d, &diagonals(lane, j));
        }
    });
}
}  // namespace progsig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace progsig {
HWY_EXPORT(evaluate_cox);
HWY_EXPORT(evaluate_cox_on_all_rows);
HWY_EXPORT(compute_cox_diagonals);

void CoxLikelihood::evaluate(Values eta) {
    HWY_DYNAMIC_DISPATCH(evaluate_cox)(risk_sets_, included_, eta, terms_, residuals_, log_likelihoods_);
}

Vector CoxLikelihood::compute_held_out_deviances() {
    Vector deviances(lane_count());
    HWY_DYNAMIC_DISPATCH(evaluate_cox_on_all_rows)(risk_sets_, terms_, all_fractions_, deviances);
    for (size_t lane = 0; lane < lane_count(); ++lane)
        deviances[lane] = 2 * ((all_saturated_ - deviances[lane]) - (saturated_[lane] - log_likelihoods_[lane]));
    return deviances;
}

Matrix CoxLikelihood::compute_information_diagonals(const Matrix& x) const {
    Matrix diagonals(lane_count(), x.column_count());
    HWY_DYNAMIC_DISPATCH(compute_cox_diagonals)(risk_sets_, included_, terms_, x, diagonals);
    return diagonals;
}
}  // namespace progsig
#endif
