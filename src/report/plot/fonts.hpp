#pragma once
#include "core/types.hpp"

namespace progsig {
/// Returns `figure_font` if it has a glyph for `code_point`, else the best-matching installed family that has one,
/// else an empty string.
[[nodiscard]] const std::string& find_font_family(char32_t code_point);
}  // namespace progsig
