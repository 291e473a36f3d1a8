#include "core/text.hpp"

#include <algorithm>
#include <ranges>

#include "core/format.hpp"

namespace progsig {
namespace {
// Counts insertions, deletions, substitutions and adjacent transpositions (optimal string alignment).
size_t compute_edit_distance(std::string_view a, std::string_view b) {
    Indices before_previous;
    Indices previous = make_index_range(b.size() + 1);
    for (size_t i = 1; i <= a.size(); ++i) {
        Indices current(b.size() + 1, i);
        for (size_t j = 1; j <= b.size(); ++j) {
            current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                current[j] = std::min(current[j], before_previous[j - 2] + 1);
        }
        before_previous = std::move(previous);
        previous = std::move(current);
    }
    return previous.back();
}

std::string convert_letter_case(std::string_view text, char from, char to) {
    std::string converted(text);
    for (char& letter : converted)
        if (letter >= from && letter < from + 26) letter = static_cast<char>(letter - from + to);
    return converted;
}
}  // namespace

std::string to_lower_case(std::string_view text) {
    return convert_letter_case(text, 'A', 'a');
}

std::string to_upper_case(std::string_view text) {
    return convert_letter_case(text, 'a', 'A');
}

std::string_view trim_whitespace(std::string_view text) {
    constexpr std::string_view whitespace = " \t\r\n";
    const size_t first = text.find_first_not_of(whitespace);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(whitespace) - first + 1);
}

Names split_string(std::string_view text, char separator) {
    Names parts;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::string join_strings(const Names& parts, std::string_view separator) {
    return parts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

std::string format_truncated_list(const Names& names, size_t max_count) {
    if (names.size() <= max_count) return join_strings(names);
    return format_text("{} and {} more", join_strings(select_elements(names, make_index_range(max_count))),
                       names.size() - max_count);
}

std::string format_count(size_t count, std::string_view noun) {
    std::string digits = std::to_string(count);
    for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return format_text("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string find_closest_match(std::string_view query, const Names& choices) {
    const std::string lower_query = to_lower_case(query.substr(0, 100));
    std::string closest;
    size_t min_distance = 2 + lower_query.size() / 4;
    for (const std::string& candidate : choices) {
        const size_t distance = compute_edit_distance(lower_query, to_lower_case(candidate.substr(0, 100)));
        if (distance < min_distance) {
            min_distance = distance;
            closest = candidate;
        }
    }
    return closest;
}

std::string format_suggestion(std::string_view query, const Names& choices) {
    if (choices.empty()) return "There are none.";
    const std::string closest = find_closest_match(query, choices);
    return closest.empty() ? format_text("Choose from: {}.", format_truncated_list(choices, 25))
                           : format_text("Did you mean '{}'?", closest);
}

std::string end_sentence(std::string text) {
    if (!text.ends_with('.')) text += '.';
    return text;
}
}  // namespace progsig
