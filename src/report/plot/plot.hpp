#pragma once
#include "report/plot/layout.hpp"

namespace progsig {
/// Maps data coordinates to drawing coordinates.
struct PlotFrame {
    Box area;
    const AxisScale& x;
    const AxisScale& y;
    [[nodiscard]] Point to_point(double x_value, double y_value) const;
    [[nodiscard]] bool contains_point(Point point) const;
    /// The nearest point of the area.
    [[nodiscard]] Point clamp_point(Point point) const;
};

/// Marks in data coordinates on two axes, painted in the order added. Missing values are skipped, and break a line.
/// Marks are clipped at fixed axis limits.
class Plot {
public:
    using Mark = std::function<void(Drawing&, const PlotFrame&)>;

    explicit Plot(Axis x = {}, Axis y = {}) : x_axis(std::move(x)), y_axis(std::move(y)) {}

    Axis x_axis;
    Axis y_axis;
    std::string title;
    std::string subtitle;  // small, just above the data area: for a result that must not cover the marks
    double height = 0;     // of the data area; if 0, set by the categories of y, or else by `aspect`
    double aspect = 0.75;
    double min_width = 100;
    Legend legend;
    /// Short texts, such as p-values, one for each category: above those of x, or to the right of those of y.
    Names category_notes;
    std::string category_notes_title;
    /// Space for custom marks outside the data area: added to the axis margins, except `left`, which is a minimum.
    Margins extra_margins;

    Plot& add_line(Values x, Values y, const Stroke& stroke = {colours::blue, 1});
    /// A step function: each y is constant until the next x.
    Plot& add_steps(Values x, Values y, const Stroke& stroke = {colours::blue, 1});
    /// A translucent band.
    Plot& add_band(Values x, Values lower, Values upper, Colour colour, bool stepped = false);
    /// A radius of 0 is chosen from the number of points.
    Plot& add_points(Values x, Values y, Colour colour = colours::blue, double radius = 0);
    Plot& add_segment(Point from, Point to, const Stroke& stroke = {});
    Plot& add_rectangle(Point corner, Point opposite, Colour fill, const Stroke& stroke = no_stroke);
    Plot& add_polygon(Values x, Values y, Colour fill, const Stroke& stroke = no_stroke);
    Plot& add_horizontal_line(double y, const Stroke& stroke = reference_stroke);
    Plot& add_vertical_line(double x, const Stroke& stroke = reference_stroke);
    /// Adds y = intercept + slope x on linear axes, without extending their limits.
    Plot& add_straight_line(double intercept, double slope, const Stroke& stroke = reference_stroke);
    /// Adds text exactly at `anchor`.
    Plot& add_text(Point anchor, std::string text, const TextStyle& style = {});
    /// Adds text near `anchor`, avoiding other text. Earlier labels have priority; one that does not fit is omitted.
    Plot& add_label(Point anchor, std::string text, Colour colour = colours::black);
    /// Adds a line of text in the least occupied corner, after a line symbol if `colour` is set.
    Plot& add_note(std::string text, Colour colour = colours::none);
    /// Adds a custom mark. Call `include_values` to extend the axes to its coordinates.
    Plot& add_mark(Mark mark);
    Plot& include_values(Values x, Values y);

    operator Panel() const;

private:
    void draw(Drawing& drawing, const PlotFrame& frame) const;

    struct Label {
        Point anchor;
        std::string text;
        Colour colour;
    };
    std::vector<Mark> marks_;
    std::vector<Label> labels_;
    std::vector<LegendKey> notes_;
    Vector x_values_;
    Vector y_values_;
};

/// Returns a radius at which `point_count` points remain distinguishable.
[[nodiscard]] double compute_point_radius(size_t point_count);
}  // namespace progsig
