#pragma once
#include "core/types.hpp"

namespace progsig {
/// Parses exactly `values.size()` finite numbers or NA, delimited by single separators, with correct rounding. Returns
/// false for any other text, which needs the general parser.
[[nodiscard]] bool parse_number_row(std::string_view text, char separator, char decimal_mark, std::span<double> values);
}  // namespace progsig
