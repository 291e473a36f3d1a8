#include "report/plot/colour.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace progsig {
namespace {
double get_channel(Colour colour, unsigned shift) {
    return (colour.rgb >> shift) & 0xffU;
}

Colour mix_colours(Colour from, Colour to, double fraction) {
    Colour mix;
    for (const unsigned shift : {0U, 8U, 16U})
        mix.rgb |= static_cast<std::uint32_t>(
                       std::lround(std::lerp(get_channel(from, shift), get_channel(to, shift), fraction)))
                   << shift;
    return mix;
}

Colour get_conventional_colour(const std::string& level) {
    const std::string name = to_lower_case(level);
    if (name == "low" || name.ends_with(" low") || name == "low risk" || name == "cold" || name == "down")
        return colours::blue;
    if (name == "high" || name.ends_with(" high") || name == "high risk" || name == "hot" || name == "up")
        return colours::red;
    if (name == "na" || name == "other" || name == "censored" || name.starts_with("not ")) return colours::grey;
    return name == "event" ? Colour{0x222222} : colours::none;
}
}  // namespace

Colour Colour::make_tint(double fraction) const {
    return mix_colours(colours::white, *this, fraction);
}

Colour Colour::get_contrast_colour() const {
    const double luma = 0.299 * get_channel(*this, 16) + 0.587 * get_channel(*this, 8) + 0.114 * get_channel(*this, 0);
    return luma > 125 ? colours::black : colours::white;
}

Colour get_series_colour(size_t index) {
    // Okabe and Ito's hues, then the darker ones of Paul Tol's muted scheme.
    constexpr std::array<Colour, 15> series{colours::blue,    colours::red,     colours::green,   colours::orange,
                                            colours::purple,  colours::sky,     Colour{0x332288}, Colour{0x999933},
                                            Colour{0x882255}, Colour{0x44aa99}, Colour{0x444444}, Colour{0xddcc77},
                                            Colour{0xaa4499}, Colour{0x117733}, Colour{0xcc6677}};
    constexpr std::array<double, 3> tints{1, 0.45, 0.72};
    return series[index % series.size()].make_tint(tints[index / series.size() % tints.size()]);
}

std::vector<Colour> assign_level_colours(const Names& levels, size_t first_series) {
    std::vector<Colour> result;
    for (const std::string& level : levels) {
        const Colour conventional = get_conventional_colour(level);
        result.push_back(std::find(result.begin(), result.end(), conventional) == result.end() ? conventional
                                                                                               : colours::none);
    }
    const std::vector<Colour> reserved = result;
    size_t next_series = first_series;
    for (Colour& colour : result)
        while (colour == colours::none) {
            const Colour candidate = get_series_colour(next_series++);
            if (std::find(reserved.begin(), reserved.end(), candidate) == reserved.end()) colour = candidate;
        }
    return result;
}

ColourScale ColourScale::resolve_limits(Values values) const {
    double minimum = infinity;
    double maximum = -infinity;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        minimum = std::min(minimum, value);
        maximum = std::max(maximum, value);
    }
    if (minimum > maximum) minimum = maximum = std::isnan(centre) ? 0 : centre;
    if (!std::isnan(centre)) {
        const double half_range = std::max(maximum - centre, centre - minimum);
        minimum = centre - (half_range > 0 ? half_range : 1);
        maximum = 2 * centre - minimum;
    }
    ColourScale scale{title, std::isnan(low) ? minimum : low, std::isnan(high) ? maximum : high, centre};
    if (scale.high <= scale.low) scale.high = scale.low + 1;
    return scale;
}

Colour ColourScale::map_value(double value) const {
    if (std::isnan(value)) return Colour{0xc4c4c4};
    // ColorBrewer's YlGnBu and RdBu (Cynthia Brewer).
    constexpr std::array<std::uint32_t, 7> sequential{0xffffd9, 0xd6efb3, 0x97d6b9, 0x41b6c4,
                                                      0x1f80b8, 0x24429b, 0x081d58};
    constexpr std::array<std::uint32_t, 7> diverging{0x2166ac, 0x67a9cf, 0xd1e5f0, 0xf7f7f7,
                                                     0xfddbc7, 0xef8a62, 0xb2182b};
    const bool centred = !std::isnan(centre);
    const double fraction = centred ? 0.5 + 0.5 * (value - centre) / (value < centre ? centre - low : high - centre)
                                    : (value - low) / (high - low);
    // Quantising to 72 imperceptible steps lets cells share a colour and images compress.
    const double position = std::round((fraction > 0 ? std::min(fraction, 1.0) : 0) * 72) / 12;
    const size_t stop_index = std::min(static_cast<size_t>(position), size_t{5});
    const auto& stops = centred ? diverging : sequential;
    return mix_colours({stops[stop_index]}, {stops[stop_index + 1]}, position - stop_index);
}
}  // namespace progsig
