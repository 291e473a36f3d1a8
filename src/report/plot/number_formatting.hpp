#pragma once
#include "core/types.hpp"

// Number formatting for display: rounded, with a Unicode minus sign, and "NA" for missing values.
namespace progsig {
[[nodiscard]] std::string format_fixed(double value, int decimals = 2);
/// Integers in full, with thousands separators from 10,000; other values to three significant digits.
[[nodiscard]] std::string format_display_number(double value);
/// "1 year", "2.5 years".
[[nodiscard]] std::string format_years(double years);
/// "0.43", "0.012" or "< 0.001".
[[nodiscard]] std::string format_p_value(double p);
/// "p = 0.012" or "p < 0.001".
[[nodiscard]] std::string format_p_label(double p, std::string_view name = "p");
/// "1.52 (1.10–2.08)", or "−0.20 (−0.45 to 0.05)" if a limit is negative; the estimate alone if a limit is missing.
[[nodiscard]] std::string format_estimate_with_interval(double estimate, double lower, double upper, int decimals = 2);
}  // namespace progsig
