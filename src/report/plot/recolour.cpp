#include <algorithm>
#include <array>

#include "report/plot/drawing.hpp"

namespace progsig {
namespace {
/// Returns 255 minus each channel of `rgb`.
std::array<double, 3> invert_channels(std::uint32_t rgb) {
    return {255.0 - (rgb >> 16U), 255.0 - ((rgb >> 8U) & 255U), 255.0 - (rgb & 255U)};
}

/// Returns the fraction of `hue` if `rgb` is a mix of `hue` and white, else `missing`.
double compute_tint_fraction(std::uint32_t rgb, Colour hue) {
    const auto inverted = invert_channels(rgb);
    const auto inverted_hue = invert_channels(hue.rgb);
    const double fraction = std::ranges::max(inverted) / std::ranges::max(inverted_hue);
    for (size_t channel = 0; channel < 3; ++channel)
        if (std::abs(inverted[channel] - fraction * inverted_hue[channel]) > 1.5) return missing;
    return fraction;
}
}  // namespace

void replace_colours(Drawing& drawing, std::string_view high, std::string_view low) {
    std::vector<std::pair<Colour, Colour>> replacements;
    for (const auto& [original, text] : {std::pair(colours::red, high), std::pair(colours::blue, low)})
        if (!text.empty())
            replacements.emplace_back(
                original, Colour{static_cast<std::uint32_t>(std::stoul(std::string(text.substr(1)), nullptr, 16))});
    if (replacements.empty()) return;
    const auto replace_colour = [&](std::uint32_t& rgb) {
        for (const auto& [original, replacement] : replacements)
            if (const double fraction = compute_tint_fraction(rgb, original); fraction > 0.1 && fraction <= 1) {
                rgb = replacement.make_tint(fraction).rgb;
                return;
            }
    };
    for (Drawing::Shape& shape : drawing.shapes) {
        if (auto* path = std::get_if<Drawing::Path>(&shape)) {
            replace_colour(path->fill.rgb);
            replace_colour(path->stroke.colour.rgb);
        }
        if (auto* dots = std::get_if<Drawing::Dots>(&shape)) replace_colour(dots->colour.rgb);
        if (auto* text = std::get_if<Drawing::Text>(&shape)) replace_colour(text->style.colour.rgb);
    }
}
}  // namespace progsig
