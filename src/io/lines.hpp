#pragma once
#include "io/cell_parsing.hpp"

namespace progsig {
struct Line {
    std::string_view text;
    size_t number = 0;  // 1-based line number
};

/// Splits `text` at LF, CR or CRLF, skipping lines that contain only whitespace and separators. A line break inside a
/// quoted field does not end a line. Throws InputError if `text` is binary.
[[nodiscard]] std::vector<Line> split_lines(std::string_view text, const std::string& source);

/// Replaces `fields` with the fields of `line`, without quotes and surrounding whitespace. If `separator` is a space,
/// consecutive spaces count as one.
void split_fields(std::string_view line, char separator, Fields& fields);
[[nodiscard]] Fields split_fields(std::string_view line, char separator);
/// Removes leading and trailing spaces, including no-break spaces.
[[nodiscard]] std::string_view trim_field(std::string_view field);
/// Copies `field`, unescaping doubled quotes.
[[nodiscard]] std::string unescape_field(std::string_view field);
/// Quotes and escapes `text` so that it round-trips through `split_fields` and `unescape_field`.
[[nodiscard]] std::string escape_field(std::string_view text);
}  // namespace progsig
