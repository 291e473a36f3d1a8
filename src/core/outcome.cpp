#include "core/outcome.hpp"

#include <algorithm>

namespace progsig {
size_t Survival::event_count() const {
    return std::count(event.begin(), event.end(), 1);
}

Survival Survival::select_rows(const Indices& row_indices) const {
    return {progsig::select_elements(time, row_indices), progsig::select_elements(event, row_indices),
            stratum.empty() ? Indices{} : progsig::select_elements(stratum, row_indices)};
}

void Survival::append_stratum(const Survival& other) {
    stratum.resize(size(), 0);
    const size_t next_stratum = stratum.empty() ? 0 : *std::max_element(stratum.begin(), stratum.end()) + 1;
    append(time, other.time);
    append(event, other.event);
    stratum.resize(size(), next_stratum);
}
}  // namespace progsig
