#pragma once
#include "core/outcome.hpp"
#include "core/random.hpp"

namespace progsig {
/// A split of patients for cross-validation.
struct Folds {
    size_t fold_count = 0;
    Indices fold_indices;  // each patient's fold

    [[nodiscard]] Indices get_held_out_indices(size_t fold) const;
    [[nodiscard]] Indices get_training_indices(size_t fold) const;
};

/// Returns at most `fold_count` random folds, stratified by class.
[[nodiscard]] Folds make_folds(const Indices& classes, size_t fold_count, Random random);
/// Overload whose classes are each stratum's events and its censored patients.
[[nodiscard]] Folds make_folds(const Survival& y, size_t fold_count, Random random);
}  // namespace progsig
