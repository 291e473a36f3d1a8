#pragma once
#include "core/types.hpp"

// Lengths are in points (1/72 inch) throughout the plot layer.
namespace progsig {
inline constexpr double millimetre = 72 / 25.4;
inline constexpr double small_font_size = 6;  // ticks, cells, point labels
inline constexpr double body_font_size = 7;   // axis titles, legends
inline constexpr double title_font_size = 8;  // panel titles
inline constexpr double line_height = 1.2;
/// Without Arial, fontconfig substitutes Liberation Sans or Helvetica, which have the same metrics.
inline constexpr const char* figure_font = "Arial";

/// Returns valid UTF-8 without control characters, as XML and cairo require. Line breaks become spaces.
[[nodiscard]] std::string sanitise_text(std::string_view text);
/// Returns sanitise_text(text), escaped for the content or a quoted attribute of an HTML or SVG element.
[[nodiscard]] std::string escape_markup(std::string_view text);

struct FontRun {
    std::string font;  // empty if no installed font has these glyphs
    std::string text;
};
/// Returns sanitise_text(text), split at each change of font.
[[nodiscard]] std::vector<FontRun> split_font_runs(std::string_view text);

[[nodiscard]] double measure_text_width(std::string_view text, double size, bool bold = false);
[[nodiscard]] double measure_max_text_width(const Names& texts, double size, bool bold = false);
/// Returns `text` if it fits `width`; otherwise elides its middle, since names often differ at the end.
[[nodiscard]] std::string truncate_to_width(std::string_view text, double width, double size, bool bold = false);
/// Returns at most `max_lines` lines, broken at spaces, each truncated to `width`. None for an empty `text`.
[[nodiscard]] Names wrap_to_width(std::string_view text, double width, double size, size_t max_lines,
                                  bool bold = false);
}  // namespace progsig
