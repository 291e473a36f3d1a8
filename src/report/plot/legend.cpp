#include "report/plot/legend.hpp"

#include <algorithm>
#include <functional>

#include "report/plot/axis.hpp"

namespace progsig {
namespace {
constexpr double legend_gap = 8;
constexpr double legend_group_gap = 8;
constexpr double legend_row_height = 10;
constexpr double colour_bar_length = 80;
constexpr size_t max_legend_keys = 45;

double get_symbol_width(const LegendKey& key) {
    if (key.symbol == Symbol::none) return 0;
    if (key.symbol == Symbol::dot) return 2 * std::max(key.radius, 2.5) + 3;
    return key.symbol == Symbol::square ? 9 : 14;
}

struct LegendItem {
    double width = 0;
    double height = legend_row_height;
    std::function<void(Point left_middle)> draw;
};

void draw_colour_bar(Drawing& drawing, const ColourScale& scale, const Box& bar) {
    Drawing::Image gradient{bar, 144, {}};
    for (size_t i = 0; i < gradient.column_count; ++i)
        gradient.pixels.push_back(
            scale.map_value(std::lerp(scale.low, scale.high, (i + 0.5) / gradient.column_count)).rgb);
    drawing.draw_image(std::move(gradient));
    drawing.draw_rectangle(bar, colours::none, {colours::dark_grey, 0.3});
    const AxisScale axis({.low = scale.low, .high = scale.high}, {});
    for (const Tick& tick : axis.compute_horizontal_ticks(bar.width() * 1.15)) {
        const double x = bar.left + axis.to_fraction(tick.value) * bar.width();
        drawing.draw_line({x, bar.bottom}, {x, bar.bottom + 1.5}, {colours::dark_grey, 0.3});
        drawing.draw_text({x, bar.bottom + 5.5}, tick.label, {.align = Align::centre});
    }
}

LegendItem make_legend_title(Drawing& drawing, const std::string& title) {
    const std::string label = truncate_to_width(title, drawing.width / 2, body_font_size, true);
    return {measure_text_width(label, body_font_size, true), legend_row_height, [&drawing, label](Point anchor) {
                drawing.draw_text(anchor, label, {.size = body_font_size, .bold = true});
            }};
}

std::vector<std::vector<LegendItem>> make_legend_blocks(Drawing& drawing, const Legend& legend) {
    std::vector<std::vector<LegendItem>> blocks;
    for (const ColourScale& bar : legend.colour_bars) {
        const auto draw_bar = [&drawing, &bar](Point anchor) {
            draw_colour_bar(drawing, bar, {anchor.x + 2, anchor.y - 3, anchor.x + 2 + colour_bar_length, anchor.y + 3});
        };
        blocks.push_back(
            {make_legend_title(drawing, bar.title), {colour_bar_length + 6, legend_row_height + 8, draw_bar}});
    }
    for (const Legend::Group& group : legend.groups) {
        std::vector<LegendItem>& block = blocks.emplace_back();
        if (!group.title.empty()) block.push_back(make_legend_title(drawing, group.title));
        for (size_t i = 0; i < std::min(group.keys.size(), max_legend_keys + 1); ++i) {
            LegendKey key = group.keys[i];
            if (i == max_legend_keys)
                key = {"and " + std::to_string(group.keys.size() - i) + " more", {}, Symbol::none};
            key.label = truncate_to_width(key.label, std::min(drawing.width - 40, 200.0), body_font_size);
            block.push_back({key.compute_width(body_font_size), std::max(legend_row_height, 2 * key.radius + 1),
                             [&drawing, key](Point anchor) { key.draw(drawing, anchor, body_font_size); }});
        }
    }
    return blocks;
}

double compute_legend_row_width(const std::vector<LegendItem>& items) {
    double width = 0;
    for (const LegendItem& item : items) width += item.width + legend_gap;
    return width;
}
}  // namespace

double LegendKey::compute_width(double text_size) const {
    return get_symbol_width(*this) + measure_text_width(label, text_size);
}

void LegendKey::draw(Drawing& drawing, Point left_middle, double text_size) const {
    const auto [x, y] = left_middle;
    const double end = x + get_symbol_width(*this) - 3;
    if (symbol == Symbol::square) drawing.draw_rectangle({x, y - 3, end, y + 3}, colour);
    if (symbol == Symbol::dot) drawing.draw_dots({{(x + end) / 2, y}}, radius, colour);
    if (symbol == Symbol::line) drawing.draw_line({x, y}, {end, y}, {colour, 1.3});
    if (symbol == Symbol::dashed_line) drawing.draw_line({x, y}, {end, y}, {colour, 0.8, true});
    drawing.draw_text({end + 3, y}, label, {.size = text_size});
}

void Legend::add(const LegendKey& key, const std::string& title) {
    auto group =
        std::find_if(groups.begin(), groups.end(), [&](const Group& existing) { return existing.title == title; });
    if (group == groups.end()) group = groups.insert(group, {title, {}});
    if (std::none_of(group->keys.begin(), group->keys.end(), [&](const LegendKey& existing) {
            return existing.label == key.label && existing.colour == key.colour;
        }))
        group->keys.push_back(key);
}

void Legend::add(const Names& levels, const std::vector<Colour>& colours, Symbol symbol, const std::string& title) {
    for (size_t i = 0; i < levels.size(); ++i)
        if (!levels[i].empty()) add({levels[i], colours[i], symbol}, title);
}

void Legend::add(const ColourScale& bar) {
    if (std::none_of(colour_bars.begin(), colour_bars.end(), [&](const ColourScale& existing) {
            return existing.title == bar.title && existing.low == bar.low && existing.high == bar.high;
        }))
        colour_bars.push_back(bar);
}

void Legend::merge(const Legend& other) {
    for (const Group& group : other.groups)
        for (const LegendKey& key : group.keys) add(key, group.title);
    for (const ColourScale& bar : other.colour_bars) add(bar);
}

double Legend::draw(Drawing& drawing, double top) const {
    // A block is appended to the previous row only if it fits there entirely.
    std::vector<std::vector<LegendItem>> rows;
    for (const std::vector<LegendItem>& block : make_legend_blocks(drawing, *this)) {
        if (!rows.empty() &&
            compute_legend_row_width(rows.back()) + legend_group_gap + compute_legend_row_width(block) <= drawing.width)
            rows.back().back().width += legend_group_gap;
        else
            rows.emplace_back();
        for (const LegendItem& item : block) {
            if (compute_legend_row_width(rows.back()) + item.width + legend_gap > drawing.width) rows.emplace_back();
            rows.back().push_back(item);
        }
    }
    double y = top;
    for (const std::vector<LegendItem>& row : rows) {
        double x = (drawing.width - compute_legend_row_width(row) + legend_gap) / 2;
        double height = 0;
        for (const LegendItem& item : row) {
            item.draw({x, y + legend_row_height / 2});
            x += item.width + legend_gap;
            height = std::max(height, item.height);
        }
        y += height;
    }
    return y - top;
}
}  // namespace progsig
