#pragma once
#include "cohort/cohorts.hpp"
#include "study/discover/stability.hpp"

namespace progsig {
struct StabilityRequest {
    CohortSource cohort{.needs_outcome = true};
    StabilityConfig config;
    InputSource genes_file;
};

/// Returns the results of select_stable_features() in one cohort.
[[nodiscard]] Results run_stability_selection(StabilityRequest request, std::uint64_t seed);
}  // namespace progsig
