#include "survival/horizon.hpp"

#include "core/errors.hpp"
#include "stats/summary.hpp"

namespace progsig {
Horizon::Horizon(Timeline timeline, double years)
    : timeline_(std::move(timeline)),
      years_(years),
      case_weights_(timeline_.patients.size()),
      control_weights_(case_weights_) {
    std::erase_if(timeline_.time_points,
                  [&](const Timeline::TimePoint& time_point) { return time_point.time > years; });
    const size_t first_control = timeline_.time_points.empty() ? 0 : timeline_.time_points.back().end;
    control_count_ = timeline_.patients.size() - first_control;
    if (control_count_ == 0) throw FitError("nobody is followed beyond year {:g}", years);

    double censoring_survival = 1;
    for (const auto& time_point : timeline_.time_points) {
        for (size_t k = time_point.begin; k < time_point.censored_begin; ++k)
            case_weights_[timeline_.patients[k]] = 1 / censoring_survival;
        case_count_ += time_point.event_count();
        censoring_survival *= time_point.compute_uncensored_fraction();
    }
    for (size_t k = first_control; k < timeline_.patients.size(); ++k)
        control_weights_[timeline_.patients[k]] = 1 / censoring_survival;
}

void Horizon::require_cases() const {
    if (case_count_ == 0) throw FitError("no events by year {:g}", years_);
}

// A weight's log is the cumulative hazard of censoring, on which patient k has the influence
// integral of dM_k(u) / at_risk(u), M_k being the patient's censoring martingale (Blanche 2013). A censoring at u
// affects the weights of all patients with follow-up beyond u.
Vector Horizon::compute_censoring_influence(Values derivatives) const {
    Vector influence(derivatives.size());
    double later_derivative_sum = compute_sum(derivatives);
    double compensator = 0;
    for (const auto& time_point : timeline_.time_points) {
        for (size_t k = time_point.begin; k < time_point.end; ++k)
            later_derivative_sum -= derivatives[timeline_.patients[k]];
        for (size_t k = time_point.begin; k < time_point.censored_begin; ++k)
            influence[timeline_.patients[k]] = -compensator;
        const double at_risk_count = time_point.stratum_end - time_point.censored_begin;
        compensator +=
            later_derivative_sum * (time_point.end - time_point.censored_begin) / (at_risk_count * at_risk_count);
        for (size_t k = time_point.censored_begin; k < time_point.end; ++k)
            influence[timeline_.patients[k]] = later_derivative_sum / at_risk_count - compensator;
    }
    for (size_t k = influence.size() - control_count_; k < influence.size(); ++k)
        influence[timeline_.patients[k]] = -compensator;
    return influence;
}
}  // namespace progsig
