#include "survival/timeline.hpp"

#include <algorithm>
#include <tuple>

namespace progsig {
Timeline make_timeline(const Survival& survival) {
    const size_t n = survival.size();
    Timeline timeline{make_index_range(n), {}};
    const auto get_sort_key = [&](size_t i) {
        return std::tuple(survival.get_stratum(i), survival.time[i], !survival.event[i], i);
    };
    if (!std::ranges::is_sorted(timeline.patients, {}, get_sort_key))
        std::ranges::sort(timeline.patients, {}, get_sort_key);

    size_t stratum_end = 0;
    for (size_t begin = 0; begin < n;) {
        const size_t first = timeline.patients[begin];
        while (stratum_end < n && survival.get_stratum(timeline.patients[stratum_end]) == survival.get_stratum(first))
            ++stratum_end;
        Timeline::TimePoint time_point{survival.time[first], begin, begin, begin, stratum_end};
        do {
            time_point.censored_begin += survival.event[timeline.patients[time_point.end++]];
        } while (time_point.end < stratum_end && survival.time[timeline.patients[time_point.end]] == time_point.time);
        timeline.time_points.push_back(time_point);
        begin = time_point.end;
    }
    return timeline;
}

Timeline make_pooled_timeline(const Survival& survival) {
    return make_timeline({survival.time, survival.event, {}});
}

double StepFunction::evaluate_at(double time) const {
    const auto step_count = std::upper_bound(times.begin(), times.end(), time) - times.begin();
    return step_count == 0 ? initial_value : values[step_count - 1];
}
}  // namespace progsig
