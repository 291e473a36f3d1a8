#pragma once
#include "core/options.hpp"

namespace progsig {
/// Returns an error message that quotes `input_text` if `value` is outside `bounds`; an empty string otherwise.
[[nodiscard]] std::string check_bounds(double value, std::string_view input_text, Bounds bounds);
/// Restricts `bounds` to [0, 2^53], where a double represents every integer exactly.
[[nodiscard]] Bounds make_count_bounds(Bounds bounds);
}  // namespace progsig
