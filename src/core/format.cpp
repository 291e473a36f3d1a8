#include "core/format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

std::string progsig::vformat_text(std::string_view format, std::format_args arguments) {
    return std::vformat(format, arguments);
}

std::format_parse_context::iterator std::formatter<progsig::FormattedDouble>::parse(
    std::format_parse_context& context) {
    is_specified = context.begin() != context.end() && *context.begin() != '}';
    return specified.parse(context);
}

std::format_context::iterator std::formatter<progsig::FormattedDouble>::format(progsig::FormattedDouble number,
                                                                               std::format_context& context) const {
    if (is_specified) return specified.format(number.value, context);
    const double magnitude = std::abs(number.value);
    const bool is_fixed = magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e16);
    std::array<char, 32> digits{};
    const std::to_chars_result result =
        std::to_chars(digits.data(), digits.data() + digits.size(), number.value,
                      is_fixed ? std::chars_format::fixed : std::chars_format::scientific);
    return std::ranges::copy(digits.data(), result.ptr, context.out()).out;
}
