#pragma once
#include "report/plot/drawing.hpp"

namespace progsig {
enum class Symbol { square, line, dashed_line, dot, none };

struct LegendKey {
    std::string label;
    Colour colour;
    Symbol symbol = Symbol::square;
    double radius = 2;  // of a dot

    /// Of the symbol and the label together.
    [[nodiscard]] double compute_width(double text_size) const;
    void draw(Drawing& drawing, Point left_middle, double text_size) const;
};

/// The colour key of a figure. Its panels share one legend, without duplicate entries.
struct Legend {
    struct Group {
        std::string title;
        std::vector<LegendKey> keys;
    };
    std::vector<Group> groups;
    std::vector<ColourScale> colour_bars;

    void add(const LegendKey& key, const std::string& title = {});
    /// Adds a key for each level with a non-empty name.
    void add(const Names& levels, const std::vector<Colour>& colours, Symbol symbol, const std::string& title = {});
    void add(const ColourScale& bar);
    void merge(const Legend& other);
    /// Draws centred rows from `top` down, across the drawing's width. Returns their total height.
    double draw(Drawing& drawing, double top) const;
};
}  // namespace progsig
