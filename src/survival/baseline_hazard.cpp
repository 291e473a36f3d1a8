#include "survival/baseline_hazard.hpp"

#include <algorithm>
#include <numeric>

namespace progsig {
StepFunction estimate_baseline_hazard(Values linear_predictor, const Survival& survival) {
    const Timeline timeline = make_pooled_timeline(survival);
    StepFunction hazard;
    double risk_sum = 0;
    for (auto time_point = timeline.time_points.rbegin(); time_point != timeline.time_points.rend(); ++time_point) {
        for (size_t k = time_point->begin; k < time_point->end; ++k)
            risk_sum += std::exp(linear_predictor[timeline.patients[k]]);
        if (time_point->event_count() == 0) continue;
        hazard.times.push_back(time_point->time);
        hazard.values.push_back(time_point->event_count() / risk_sum);
    }
    std::reverse(hazard.times.begin(), hazard.times.end());
    std::reverse(hazard.values.begin(), hazard.values.end());
    std::partial_sum(hazard.values.begin(), hazard.values.end(), hazard.values.begin());
    return hazard;
}
}  // namespace progsig
