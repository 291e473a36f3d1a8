#include "io/cell_parsing.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

#include "core/format.hpp"
#include "core/text.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
bool is_ascii_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_ascii_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool is_ascii_lower(char c) {
    return c >= 'a' && c <= 'z';
}

bool is_name_character(char c) {
    return is_ascii_digit(c) || is_ascii_upper(c) || is_ascii_lower(c) || static_cast<unsigned char>(c) > 127;
}

std::optional<double> parse_entire_cell(std::string_view text, char decimal_mark) {
    double value = 0;
    const char* begin = text.data();
    const char* end = begin + text.size();
    const auto [parse_end, error] = fast_float::from_chars_advanced(
        begin, end, value, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
    if (error != std::errc() || parse_end != end) return std::nullopt;
    return value;
}

// Removes the thousands separators from `text`. Returns an empty string unless they are three digits apart.
std::string remove_digit_grouping(std::string_view text, std::string_view separator) {
    const size_t start = text.starts_with('-') ? 1 : 0;
    size_t offset = std::min(text.find_first_not_of("0123456789", start), text.size());
    if (offset == start || offset > start + 3 || text[start] == '0') return {};
    std::string digits(text.substr(0, offset));
    while (text.substr(offset).starts_with(separator)) {
        offset += separator.size();
        if (std::min(text.find_first_not_of("0123456789", offset), text.size()) != offset + 3) return {};
        digits += text.substr(offset, 3);
        offset += 3;
    }
    return digits.append(text.substr(offset));
}
}  // namespace

bool is_one_of(std::string_view value, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), value) != choices.end();
}

bool contains_name(std::string_view name, const Names& names) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_total_label(std::string_view name) {
    return is_one_of(to_lower_case(name), {"total", "totals", "grand total", "sum", "mean", "average"});
}

bool is_missing_text(std::string_view cell) {
    if (cell.empty() || cell == "NA") return true;
    if (cell.size() > 24 || is_ascii_digit(cell.front())) return false;
    if (cell.front() == '[' && cell.back() == ']') cell = cell.substr(1, cell.size() - 2);
    return is_one_of(to_lower_case(cell), {"na",
                                           "n/a",
                                           "n.a.",
                                           "<na>",
                                           "nan",
                                           "null",
                                           "-",
                                           "--",
                                           "'--",
                                           "---",
                                           ".",
                                           "?",
                                           "#n/a",
                                           "unknown",
                                           "missing",
                                           "not available",
                                           "not applicable",
                                           "not evaluated",
                                           "not reported",
                                           "discrepancy",
                                           "not allowed to collect"});
}

std::optional<double> parse_number(std::string_view cell, Decimal decimal) {
    const char decimal_mark = decimal == Decimal::comma ? ',' : '.';
    if (const auto value = parse_entire_cell(cell, decimal_mark)) return value;
    if (is_missing_text(cell)) return missing;
    constexpr std::string_view minus_sign = "\u2212";
    std::string text(cell.starts_with('+') ? cell.substr(1) : cell);
    if (cell.starts_with(minus_sign)) text.replace(0, minus_sign.size(), "-");
    if (const auto value = parse_entire_cell(text, decimal_mark)) return value;
    for (const std::string_view group_separator : {decimal_mark == ',' ? "." : ",", " ", "\u00a0", "\u202f", "'"})
        if (const auto value = parse_entire_cell(remove_digit_grouping(text, group_separator), decimal_mark))
            return value;
    return std::nullopt;
}

bool is_numeric_text(std::string_view cell) {
    return !std::isnan(parse_number(cell).value_or(missing)) ||
           !std::isnan(parse_number(cell, Decimal::comma).value_or(missing));
}

DecimalDetection detect_decimal(const Fields& cells) {
    size_t point_only_count = 0;
    size_t comma_only_count = 0;
    size_t first_comma = invalid_index;  // such as 1,234
    size_t first_point = invalid_index;  // such as 1.234
    Vector point_values;
    Vector integer_values;
    for (size_t i = 0; i < cells.size() && point_only_count + comma_only_count < 100; ++i) {
        const double point_value = parse_number(cells[i]).value_or(missing);
        const double comma_value = parse_number(cells[i], Decimal::comma).value_or(missing);
        if (std::isnan(point_value) || std::isnan(comma_value)) {
            point_only_count += !std::isnan(point_value);
            comma_only_count += !std::isnan(comma_value);
        } else if (point_value == comma_value) {
            integer_values.push_back(std::abs(point_value));
        } else if (cells[i].find(',') != std::string_view::npos) {
            first_comma = std::min(first_comma, i);
        } else {
            first_point = std::min(first_point, i);
            point_values.push_back(std::abs(point_value));
        }
    }
    if (point_only_count + comma_only_count > 0)
        return {comma_only_count > point_only_count ? Decimal::comma : Decimal::point};
    if (first_comma != invalid_index) return {Decimal::point, first_comma};
    // Three decimals are common, so 1.234 is ambiguous only if the column also has much larger integers, all below
    // 1000.
    const bool grouped = first_point != invalid_index && !integer_values.empty() &&
                         compute_quantile(integer_values, 1) < 1000 && compute_quantile(integer_values, 1) >= 100 &&
                         compute_quantile(integer_values, 0.9) > 10 * compute_median(point_values);
    return {Decimal::point, grouped ? first_point : invalid_index};
}

std::string format_ambiguous_number_error(std::string_view cell) {
    return format_text(
        "{} may be {} or {}. Set `decimal` to \"point\" or \"comma\", or save the numbers without thousands "
        "separators.",
        quote_cell(cell), parse_number(cell).value_or(missing), parse_number(cell, Decimal::comma).value_or(missing));
}

std::string format_invalid_number_error(std::string_view cell) {
    if (std::isinf(parse_number(cell).value_or(0)))
        return format_text("{} is infinite, as the log of zero is. Correct it, or write NA.", quote_cell(cell));
    if (is_numeric_text(cell))
        return format_text("{} uses a different decimal mark from the other numbers. Correct it, or set `decimal`.",
                           quote_cell(cell));
    return format_text("{} is not a number. Correct it, or write NA if the value is missing.", quote_cell(cell));
}

std::string make_name_key(std::string_view name) {
    std::string key = to_lower_case(name);
    for (size_t offset = 0; (offset = key.find("\u00a0", offset)) != std::string::npos;) key.replace(offset, 2, "  ");
    std::erase_if(key, [](char c) { return !is_name_character(c); });
    return key;
}

Names make_name_keys(Names names) {
    for (std::string& name : names) name = make_name_key(name);
    return names;
}

Names tokenise_name(std::string_view name) {
    Names tokens;
    char previous = ' ';
    for (const char c : name) {
        if (is_name_character(c)) {
            if (!is_name_character(previous) || (is_ascii_lower(previous) && is_ascii_upper(c))) tokens.emplace_back();
            tokens.back() += c;
        }
        previous = c;
    }
    for (std::string& token : tokens) token = to_lower_case(token);
    return tokens;
}

bool is_valid_utf8(std::string_view text) {
    namespace utf = boost::locale::utf;
    for (const char* cursor = text.begin(); cursor != text.end();) {
        const utf::code_point code = utf::utf_traits<char>::decode(cursor, text.end());
        if (code == utf::illegal || code == utf::incomplete) return false;
    }
    return true;
}

std::string quote_cell(std::string_view cell) {
    size_t length = std::min<size_t>(cell.size(), 60);
    while (length < cell.size() && length > 0 && (static_cast<unsigned char>(cell[length]) & 0xC0U) == 0x80U) --length;
    std::string text(cell.substr(0, length));
    std::replace_if(text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
    const bool is_utf8 = is_valid_utf8(cell);
    if (!is_utf8) std::ranges::replace_if(text, [](unsigned char c) { return c >= 0x80; }, '?');
    return format_text("'{}{}'{}", text, length < cell.size() ? "..." : "",
                       is_utf8 ? "" : " (its encoding is not UTF-8)");
}
}  // namespace progsig
