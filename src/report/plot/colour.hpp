#pragma once
#include "core/types.hpp"

namespace progsig {
struct Colour {
    std::uint32_t rgb = 0;  // 0xRRGGBB
    double opacity = 1;

    [[nodiscard]] constexpr Colour scale_opacity(double factor) const { return {rgb, opacity * factor}; }
    /// Returns an opaque mix of `fraction` of this colour and 1 - `fraction` of white.
    [[nodiscard]] Colour make_tint(double fraction) const;
    /// Returns black or white, whichever has more contrast with this colour.
    [[nodiscard]] Colour get_contrast_colour() const;
    bool operator==(const Colour&) const = default;
};

/// The palette of Okabe and Ito (2008), distinguishable under the common types of colour blindness.
namespace colours {
inline constexpr Colour none{0, 0};
inline constexpr Colour black{0x000000};
inline constexpr Colour white{0xffffff};
inline constexpr Colour dark_grey{0x555555};
inline constexpr Colour grey{0x999999};
inline constexpr Colour light_grey{0xdddddd};
inline constexpr Colour blue{0x0072b2};
inline constexpr Colour red{0xd55e00};
inline constexpr Colour green{0x009e73};
inline constexpr Colour orange{0xe69f00};
inline constexpr Colour purple{0xcc79a7};
inline constexpr Colour sky{0x56b4e9};
}  // namespace colours

/// Returns the colour of series `index`. After 15 series the palette repeats in lighter tints.
[[nodiscard]] Colour get_series_colour(size_t index);
/// Returns a colour per level, in order from `first_series`. At any position, "low" and "cold" are blue,
/// "high" and "hot" red, and "NA", "other" and "not ..." grey.
[[nodiscard]] std::vector<Colour> assign_level_colours(const Names& levels, size_t first_series = 0);

/// Maps numbers to colours: light to dark blue, or with a `centre`, blue through white to red.
struct ColourScale {
    std::string title;
    double low = missing;  // values outside [low, high] are clamped
    double high = missing;
    double centre = missing;

    /// Returns a copy whose missing limits are the range of `values`, made symmetric if there is a `centre`.
    [[nodiscard]] ColourScale resolve_limits(Values values) const;
    /// Grey for a missing value.
    [[nodiscard]] Colour map_value(double value) const;
};
}  // namespace progsig
