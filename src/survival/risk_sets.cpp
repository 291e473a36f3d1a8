#include "survival/risk_sets.hpp"

#include <algorithm>
#include <tuple>

#include "stats/summary.hpp"

namespace progsig {
RiskSets::RiskSets(const Survival& y, Indices patients, Ties ties) : ties_(ties) {
    const auto get_sort_key = [&](size_t i) { return std::tuple(y.get_stratum(i), -y.time[i], y.event[i]); };
    std::ranges::stable_sort(patients, {}, get_sort_key);

    size_t next_unassigned = 0;  // index of the first sorted patient without a row
    bool is_stratum_start = true;
    for (size_t k = 0; k < patients.size(); ++k) {
        const size_t patient = patients[k];
        if (k > 0 && y.get_stratum(patient) != y.get_stratum(patients[k - 1])) {
            next_unassigned = k;
            is_stratum_start = true;
        }
        if (y.event[patient] == 0) continue;
        const auto begin = static_cast<std::uint32_t>(row_count());
        while (next_unassigned <= k) patients_.push_back(patients[next_unassigned++]);
        const auto end = static_cast<std::uint32_t>(row_count());
        if (k > 0 && get_sort_key(patient) == get_sort_key(patients[k - 1]))
            times_.back().end = end;
        else
            times_.push_back({begin, end - 1, end, is_stratum_start});
        event_rows_.push_back(end - 1);
        if (is_stratum_start) stratum_ends_.emplace_back();
        stratum_ends_.back() = end;
        is_stratum_start = false;
    }
}

Matrix RiskSets::reorder_and_centre(const Matrix& x) const {
    Matrix reordered = x.select_rows(patients_);
    for (size_t j = 0; j < x.column_count(); ++j) {
        size_t begin = 0;
        for (const size_t end : stratum_ends_) {
            const std::span<double> values = reordered.column(j).subspan(begin, end - begin);
            const double mean = is_constant(values) ? values.front() : compute_mean(values);
            for (double& value : values) value -= mean;
            begin = end;
        }
    }
    return reordered;
}
}  // namespace progsig
