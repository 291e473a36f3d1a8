#pragma once
#include "learn/learner.hpp"

namespace progsig {
/// The learners whose score is a weighted sum of the features.
[[nodiscard]] std::vector<Learner> make_linear_learners();
}  // namespace progsig
