#include "learn/linear/fold_lanes.hpp"

#include <algorithm>

namespace progsig {
FoldLanes make_fold_lanes(const Folds& folds, size_t first, const Indices& patient_indices) {
    const size_t fold_count = std::min(FoldLanes::max_fold_count, folds.fold_count - first);
    const size_t lane_count = (fold_count / FoldLanes::width + 1) * FoldLanes::width;
    FoldLanes lanes{fold_count, Matrix(lane_count, patient_indices.size(), 1),
                    Vector(lane_count, static_cast<double>(folds.fold_indices.size()))};
    const auto has_lane = [&](size_t fold) { return fold >= first && fold < first + fold_count; };
    for (const size_t fold : folds.fold_indices)
        if (has_lane(fold)) --lanes.patient_counts[fold - first + 1];
    for (size_t row = 0; row < patient_indices.size(); ++row)
        if (const size_t fold = folds.fold_indices[patient_indices[row]]; has_lane(fold))
            lanes.included(fold - first + 1, row) = 0;
    return lanes;
}

Folds make_pilot_folds(Folds folds) {
    if (folds.fold_count <= FoldLanes::max_fold_count) return folds;
    folds.fold_count = 10;
    for (size_t& fold : folds.fold_indices) fold %= folds.fold_count;
    return folds;
}
}  // namespace progsig
