#pragma once
#include "core/types.hpp"

namespace progsig {
/// The vectorised stable sort that implements argsort_ascending and argsort_descending.
/// x must have no missing values.
[[nodiscard]] Indices argsort_descending_simd(Values x);
}  // namespace progsig
