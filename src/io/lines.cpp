#include "io/lines.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "io/limits.hpp"

namespace progsig {
namespace {
constexpr size_t no_offset = std::string_view::npos;

// Finds the quote that closes the field opened at `open`. If no delimiter follows it, the opening quote was literal.
size_t find_closing_quote(std::string_view text, size_t open) {
    size_t offset = text.find('"', open + 1);
    while (offset != no_offset && text.substr(offset).starts_with("\"\"")) offset = text.find('"', offset + 2);
    if (offset == no_offset || offset + 1 == text.size()) return offset;
    return std::string_view("\t,; \r\n").find(text[offset + 1]) != no_offset ? offset : no_offset;
}

/// Finds successive occurrences of one character, caching the last offset to avoid rescanning.
class CharacterScanner {
public:
    CharacterScanner(std::string_view text, char target) : text_(text), target_(target) {}
    /// Returns the first offset in [from, limit), or `limit` if there is none.
    size_t find_next(size_t from, size_t limit) {
        offset_ = std::max(offset_, from);
        if (offset_ < limit) offset_ = std::min(text_.substr(0, limit).find(target_, offset_), limit);
        return std::min(offset_, limit);
    }

private:
    std::string_view text_;
    char target_;
    size_t offset_ = 0;
};
}  // namespace

std::string_view trim_field(std::string_view field) {
    constexpr std::string_view no_break_space = "\u00a0";
    while (field.starts_with(' ') || field.starts_with(no_break_space)) field.remove_prefix(field[0] == ' ' ? 1 : 2);
    while (field.ends_with(' ') || field.ends_with(no_break_space)) field.remove_suffix(field.back() == ' ' ? 1 : 2);
    return field;
}

std::vector<Line> split_lines(std::string_view text, const std::string& source) {
    std::vector<Line> lines;
    CharacterScanner line_feeds(text, '\n');
    CharacterScanner carriage_returns(text, '\r');
    CharacterScanner quotes(text, '"');
    const auto find_line_end = [&](size_t from) {
        return carriage_returns.find_next(from, line_feeds.find_next(from, text.size()));
    };
    for (size_t start = 0, number = 1; start < text.size(); ++number) {
        const size_t first_number = number;
        size_t end = find_line_end(start);
        for (size_t offset = quotes.find_next(start, end); offset < end; offset = quotes.find_next(offset + 1, end)) {
            const bool opens_field = offset == start || std::string_view("\t,;").find(text[offset - 1]) != no_offset;
            const size_t close = opens_field ? find_closing_quote(text, offset) : no_offset;
            if (close == no_offset) continue;
            if (close > end) number += std::count(text.begin() + end, text.begin() + close, '\n');
            offset = close;
            end = find_line_end(close);
        }
        const std::string_view line = text.substr(start, end - start);
        if (line.find('\0') != no_offset)
            throw InputError(
                "{}, line {}: this is not text (it contains a zero byte). Save it as CSV or TSV in UTF-8, or as .xlsx.",
                source, first_number);
        if (line.find_first_not_of(" \t,;\"") != no_offset) {
            if (lines.size() == lines.capacity()) require_memory(2.0 * sizeof(Line) * lines.size(), source);
            lines.push_back({line, first_number});
        }
        start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
    }
    return lines;
}

void split_fields(std::string_view line, char separator, Fields& fields) {
    fields.clear();
    if (separator == ' ') line = trim_field(line);
    for (size_t start = 0; start <= line.size();) {
        while (start < line.size() && line[start] == ' ') ++start;
        const size_t close = start < line.size() && line[start] == '"' ? find_closing_quote(line, start) : no_offset;
        const size_t end = std::min(line.find(separator, close == no_offset ? start : close), line.size());
        const bool quoted = close != no_offset && trim_field(line.substr(close + 1, end - close - 1)).empty();
        fields.push_back(
            trim_field(quoted ? line.substr(start + 1, close - start - 1) : line.substr(start, end - start)));
        start = end + 1;
    }
}

Fields split_fields(std::string_view line, char separator) {
    Fields fields;
    split_fields(line, separator, fields);
    return fields;
}

std::string unescape_field(std::string_view field) {
    if (field.find('"') == no_offset) return std::string(field);
    std::string text;
    for (size_t i = 0; i < field.size(); i += field.substr(i).starts_with("\"\"") ? 2 : 1) text += field[i];
    return text;
}

std::string escape_field(std::string_view text) {
    if (text.find_first_of("\t\r\n\"") == no_offset) return std::string(text);
    std::string field = "\"";
    for (const char c : text) field.append(c == '"' ? 2 : 1, c);
    return field + '"';
}
}  // namespace progsig
