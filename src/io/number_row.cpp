// Nearly all numbers of a matrix are short decimals, whose digits can be read eight at a time in one 64-bit word.
#include "io/number_row.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <bit>
#include <cstring>

namespace progsig {
namespace {
using Word = std::uint64_t;
constexpr Word low_bits = 0x0101010101010101;
constexpr Word high_bits = 0x80 * low_bits;

Word load_word(const char* text) {
    Word word = 0;
    std::memcpy(&word, text, sizeof word);
    return word;
}

/// Returns a mask whose high bit is set in the first byte that equals `pattern`, and in no earlier byte.
Word mask_equal_bytes(Word word, Word pattern) {
    const Word difference = word ^ pattern;
    return (difference - low_bits) & ~difference & high_bits;
}

size_t find_first_masked_byte(Word mask) {
    return std::countr_zero(mask) / 8;
}

/// Converts the first `count` characters (1 to 8) to digit values, left-padded with zeros.
Word extract_padded_digits(Word word, size_t count) {
    return (word ^ ('0' * low_bits)) << (64 - 8 * count);
}

bool are_digits(Word digits) {
    return (((digits + 0x76 * low_bits) | digits) & high_bits) == 0;
}

/// Combines adjacent digits in groups of 2, 4 and 8 (Lemire 2021, "Number parsing at a gigabyte per second").
std::int64_t combine_digits(Word digits) {
    digits = (digits * (10 << 8U | 1U) >> 8U) & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16U | 1U) >> 16U) & 0x0000FFFF0000FFFF;
    return static_cast<std::int64_t>(digits * (Word{10000} << 32U | 1U) >> 32U);
}

constexpr std::array<double, 9> powers_of_ten{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
constexpr size_t short_number_lookahead = 18;  // bytes that parse_short_number may read

/// Parses a field of up to 8 digits, with an optional minus sign and decimal mark, followed by a separator. Returns its
/// length, or 0 for any other field. The digits and the power of ten are exact, so their quotient is correctly rounded
/// (Clinger 1990).
size_t parse_short_number(const char* field, Word separators, Word marks, double& value) {
    const Word separator_mask = mask_equal_bytes(load_word(field), separators);
    const size_t second_word_length =
        8 + find_first_masked_byte(mask_equal_bytes(load_word(field + 8), separators) | Word{1} << 63U);
    const size_t length = separator_mask != 0 ? find_first_masked_byte(separator_mask) : second_word_length;
    const size_t negative = field[0] == '-';
    const Word head = load_word(field + negative);
    const size_t integer_length =
        std::min(find_first_masked_byte(mask_equal_bytes(head, marks) | Word{1} << 63U), length - negative);
    const size_t has_mark = integer_length < length - negative;
    const size_t digit_count = length - negative - has_mark;
    if (digit_count - 1 >= 8 || (has_mark != 0 && field[negative + integer_length] != static_cast<char>(marks)))
        return 0;
    const Word before_mark = (Word{1} << (8 * integer_length)) - 1;
    const Word digits =
        extract_padded_digits((head & before_mark) | (load_word(field + negative + 1) & ~before_mark), digit_count);
    if (!are_digits(digits)) return 0;
    const double magnitude = static_cast<double>(combine_digits(digits)) / powers_of_ten[digit_count - integer_length];
    value = std::bit_cast<double>(std::bit_cast<Word>(magnitude) | negative << 63U);
    return length;
}
}  // namespace

bool parse_number_row(std::string_view text, char separator, char decimal_mark, std::span<double> values) {
    const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
    const Word separators = static_cast<unsigned char>(separator) * low_bits;
    const Word marks = static_cast<unsigned char>(decimal_mark) * low_bits;
    const char* cursor = text.data();
    const char* const end = cursor + text.size();
    const bool use_fast_path = std::endian::native == std::endian::little && text.size() < 11 * values.size();
    for (double* value = values.data(); value < values.data() + values.size(); ++value, ++cursor) {
        if (use_fast_path && static_cast<size_t>(end - cursor) >= short_number_lookahead)
            if (const size_t length = parse_short_number(cursor, separators, marks, *value); length > 0) {
                cursor += length;
                continue;
            }
        if (end - cursor >= 2 && cursor[0] == 'N' && cursor[1] == 'A') {
            *value = missing;
            cursor += 2;
        } else {
            const auto [parse_end, error] = fast_float::from_chars_advanced(cursor, end, *value, format);
            if (error != std::errc() || std::isinf(*value)) return false;
            cursor = parse_end;
        }
        if (cursor == end) return value == &values.back();
        if (*cursor != separator) return false;
    }
    return false;
}
}  // namespace progsig
