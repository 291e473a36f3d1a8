#pragma once
#include <optional>

#include "io/assay_options.hpp"

// Parsing of table cells and column names.
namespace progsig {
using Fields = std::vector<std::string_view>;

/// True for an empty cell, NA, `[Not Available]`, GDC's `'--`, a spreadsheet's `#N/A` and similar, ignoring case.
[[nodiscard]] bool is_missing_text(std::string_view cell);
/// Returns the number, which may be infinite; `missing` for a missing-value marker; std::nullopt for other text.
[[nodiscard]] std::optional<double> parse_number(std::string_view cell, Decimal decimal = Decimal::point);
/// True if `cell` is a non-missing number with either decimal separator.
[[nodiscard]] bool is_numeric_text(std::string_view cell);

struct DecimalDetection {
    Decimal decimal = Decimal::point;
    size_t ambiguous_index = invalid_index;  // a cell such as 1,234 that the other cells do not disambiguate
};
[[nodiscard]] DecimalDetection detect_decimal(const Fields& cells);
/// Returns the error message suffix for an ambiguous cell such as 1,234.
[[nodiscard]] std::string format_ambiguous_number_error(std::string_view cell);
/// Returns the error message suffix for a cell that is not a finite number.
[[nodiscard]] std::string format_invalid_number_error(std::string_view cell);

/// Reduces `name` to lower-case letters and digits, so that `OS.time`, `os_time` and `OS Time` compare equal.
[[nodiscard]] std::string make_name_key(std::string_view name);
[[nodiscard]] Names make_name_keys(Names names);
/// Splits `name` into lower-case tokens: `OS.time`, `osTime` and `OS (time)` all give "os", "time".
[[nodiscard]] Names tokenise_name(std::string_view name);
[[nodiscard]] bool is_one_of(std::string_view value, std::initializer_list<std::string_view> choices);
[[nodiscard]] bool contains_name(std::string_view name, const Names& names);
/// True for the label of a spreadsheet's summary row or column, such as "Total" or "Mean".
[[nodiscard]] bool is_total_label(std::string_view name);
[[nodiscard]] bool is_valid_utf8(std::string_view text);
/// Quotes `cell` for a message, truncating long text. Says so if `cell` is not UTF-8.
[[nodiscard]] std::string quote_cell(std::string_view cell);
}  // namespace progsig
