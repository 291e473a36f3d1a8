#pragma once
#include <format>
#include <string>

namespace progsig {
/// A double whose empty format "{}" gives the shortest exact digits, in fixed notation from 1e-4 up to 1e16.
/// std::format would print 100000 and 0.0001 as 1e+05 and 1e-04.
struct FormattedDouble {
    double value;
};

[[nodiscard]] inline FormattedDouble wrap_format_argument(double value) {
    return {value};
}
template <class Value>
[[nodiscard]] const Value& wrap_format_argument(const Value& value) {
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

/// std::vformat, out of line: inline, it adds four seconds to the compile time of each source file that calls it.
[[nodiscard]] std::string vformat_text(std::string_view format, std::format_args arguments);

/// std::format, with doubles printed as FormattedDouble.
template <class... Args>
[[nodiscard]] std::string format_text(std::format_string<const Args&...> format, const Args&... arguments) {
    const auto format_wrapped = [&](const auto&... wrapped) {
        return vformat_text(format.get(), std::make_format_args(wrapped...));
    };
    return format_wrapped(wrap_format_argument(arguments)...);
}
}  // namespace progsig

template <>
struct std::formatter<progsig::FormattedDouble> {
    std::format_parse_context::iterator parse(std::format_parse_context& context);
    std::format_context::iterator format(progsig::FormattedDouble number, std::format_context& context) const;

    std::formatter<double> specified;
    bool is_specified = false;
};
