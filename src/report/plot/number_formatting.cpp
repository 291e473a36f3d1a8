#include "report/plot/number_formatting.hpp"

#include "core/format.hpp"

namespace progsig {
namespace {
std::string prepend_minus_sign(double value, const std::string& digits) {
    const bool rounds_to_zero = digits.find_first_not_of("0.") == std::string::npos;
    return value < 0 && !rounds_to_zero ? "−" + digits : digits;
}
}  // namespace

std::string format_fixed(double value, int decimals) {
    if (std::isnan(value)) return "NA";
    if (std::isinf(value)) return prepend_minus_sign(value, "∞");
    const double magnitude = std::abs(value);
    return prepend_minus_sign(
        value, magnitude < 1e7 ? format_text("{:.{}f}", magnitude, decimals) : format_text("{:.1e}", magnitude));
}

std::string format_display_number(double value) {
    const double magnitude = std::abs(value);
    if (!std::isfinite(value) || magnitude >= 1e12) return format_fixed(value);
    if (magnitude >= 100 || magnitude == std::floor(magnitude)) {
        std::string digits = format_text("{:.0f}", magnitude);
        if (digits.size() > 4)
            for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
        return prepend_minus_sign(value, digits);
    }
    if (magnitude < 1e-4) return prepend_minus_sign(value, format_text("{:.1e}", magnitude));
    return format_fixed(value, 2 - static_cast<int>(std::floor(std::log10(magnitude))));
}

std::string format_years(double years) {
    return format_text("{:.3g} {}", years, years == 1 ? "year" : "years");
}

std::string format_p_value(double p) {
    if (p > 0.99) return "> 0.99";
    return p < 0.001 ? "< 0.001" : format_fixed(p, p < 0.0995 ? 3 : 2);
}

std::string format_p_label(double p, std::string_view name) {
    return format_text("{} {}{}", name, p < 0.001 || p > 0.99 ? "" : "= ", format_p_value(p));
}

std::string format_estimate_with_interval(double estimate, double lower, double upper, int decimals) {
    if (std::isnan(estimate) || std::isnan(lower) || std::isnan(upper)) return format_fixed(estimate, decimals);
    return format_text("{} ({}{}{})", format_fixed(estimate, decimals), format_fixed(lower, decimals),
                       lower < 0 ? " to " : "–", format_fixed(upper, decimals));
}
}  // namespace progsig
