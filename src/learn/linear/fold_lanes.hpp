#pragma once
#include "core/matrix.hpp"
#include "learn/folds.hpp"

namespace progsig {
/// Models that are fitted concurrently in the SIMD lanes. Lane 0 includes every patient, each further lane excludes one
/// fold, and copies of lane 0 pad the lane count to a multiple of `width`.
struct FoldLanes {
    static constexpr size_t width = 4;
    static constexpr size_t max_fold_count = 15;

    size_t fold_count = 0;  // lanes 1 to fold_count
    Matrix included;        // lanes x rows, as a Likelihood takes it
    Vector patient_counts;  // patients in each lane, including those without a row
};

/// The lanes of at most FoldLanes::max_fold_count folds from `first`. Row i of the likelihood is patient_indices[i].
[[nodiscard]] FoldLanes make_fold_lanes(const Folds& folds, size_t first, const Indices& patient_indices);

/// Returns `folds` if they fit in one batch of lanes, else merges them into ten. The search for the range of a tuning
/// parameter runs on these, so that leave-one-out need only cover that range.
[[nodiscard]] Folds make_pilot_folds(Folds folds);

/// The number of batches of lanes that cover the folds.
[[nodiscard]] inline size_t count_lane_batches(const Folds& folds) {
    return (folds.fold_count + FoldLanes::max_fold_count - 1) / FoldLanes::max_fold_count;
}
}  // namespace progsig
