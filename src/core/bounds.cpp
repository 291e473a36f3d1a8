#include "core/bounds.hpp"

#include <algorithm>

#include "core/format.hpp"

namespace progsig {
std::string check_bounds(double value, std::string_view input_text, Bounds bounds) {
    if (value < bounds.minimum) return format_text("{} is too small; the minimum is {}", input_text, bounds.minimum);
    if (value > bounds.maximum) return format_text("{} is too large; the maximum is {}", input_text, bounds.maximum);
    return {};
}

Bounds make_count_bounds(Bounds bounds) {
    return {std::max(bounds.minimum, 0.0), std::min(bounds.maximum, 0x1p53)};
}
}  // namespace progsig
