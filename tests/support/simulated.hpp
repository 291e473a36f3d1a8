#pragma once
#include "learn/learner.hpp"

namespace progsig::testing {
/// Independent standard normal values.
[[nodiscard]] Matrix simulate_normal_matrix(size_t row_count, size_t column_count, std::uint64_t seed);

/// Exponential times with log hazard x'effects, about 40% censored; features beyond effects.size() are noise.
[[nodiscard]] TrainingSet simulate_training_set(size_t patient_count, size_t feature_count, const Vector& effects,
                                                std::uint64_t seed);
}  // namespace progsig::testing
