#pragma once
#include "core/types.hpp"

namespace progsig {
/// Right-censored follow-up, one entry per patient, in any order.
struct Survival {
    Vector time;                      // years
    std::vector<std::uint8_t> event;  // 1 = event at `time`, 0 = censored
    Indices stratum;                  // 0, 1, ...: patients are compared only within a stratum. Empty = unstratified

    [[nodiscard]] size_t size() const { return time.size(); }
    [[nodiscard]] size_t event_count() const;
    [[nodiscard]] size_t get_stratum(size_t patient) const { return stratum.empty() ? 0 : stratum[patient]; }
    [[nodiscard]] Survival select_rows(const Indices& row_indices) const;
    /// Appends the patients of `other` as a new stratum.
    void append_stratum(const Survival& other);
};
}  // namespace progsig
