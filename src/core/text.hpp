#pragma once
#include "core/types.hpp"

namespace progsig {
/// Converts ASCII letters; other bytes are unchanged.
[[nodiscard]] std::string to_lower_case(std::string_view text);
[[nodiscard]] std::string to_upper_case(std::string_view text);
[[nodiscard]] std::string_view trim_whitespace(std::string_view text);
[[nodiscard]] Names split_string(std::string_view text, char separator);
[[nodiscard]] std::string join_strings(const Names& parts, std::string_view separator = ", ");
/// "a, b, c and 12 more", for messages.
[[nodiscard]] std::string format_truncated_list(const Names& names, size_t max_count = 5);
/// "1 gene", "1,204 genes".
[[nodiscard]] std::string format_count(size_t count, std::string_view noun);
/// Returns the choice closest to `query` if its edit distance is small, or an empty string.
[[nodiscard]] std::string find_closest_match(std::string_view query, const Names& choices);
/// Returns the end of a message about an unknown `query`: "Did you mean 'x'?", or else the list of `choices`.
[[nodiscard]] std::string format_suggestion(std::string_view query, const Names& choices);
/// Returns `text` with a final full stop, unless it has one.
[[nodiscard]] std::string end_sentence(std::string text);
}  // namespace progsig
