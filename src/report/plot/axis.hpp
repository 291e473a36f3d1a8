#pragma once
#include "report/plot/drawing.hpp"

namespace progsig {
struct Axis {
    std::string title;
    double low = missing;  // a missing limit is computed from the data, with padding
    double high = missing;
    bool log = false;
    Names categories;            // if any, positioned at 0, 1, ...: from the left, or from the top
    bool integer_ticks = false;  // ticks at integers only
    bool hidden = false;         // no line, ticks or tick labels
};

/// Margins around a panel's data area.
struct Margins {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
    void expand_to(const Margins& other);
};

struct Tick {
    double value = 0;
    std::string label;
};

/// An axis with resolved limits.
class AxisScale {
public:
    /// Missing limits of `axis` are computed from `values`, ignoring values that the axis cannot represent.
    AxisScale(Axis axis, Values values);
    [[nodiscard]] const Axis& axis() const { return axis_; }
    /// 0 at the lower limit, 1 at the upper limit; non-finite for a value that the axis cannot represent.
    [[nodiscard]] double to_fraction(double value) const;
    /// About `target_count` round values, at least two if the range allows; or every category.
    [[nodiscard]] std::vector<Tick> compute_ticks(double target_count) const;
    /// As many ticks as fit without overlapping labels on a horizontal axis of this `length`.
    [[nodiscard]] std::vector<Tick> compute_horizontal_ticks(double length) const;

    [[nodiscard]] Margins compute_bottom_margins(double width) const;
    void draw_bottom_axis(Drawing& drawing, const Box& area) const;
    /// Category labels are truncated to `label_width`.
    [[nodiscard]] Margins compute_left_margins(double height, double label_width) const;
    void draw_left_axis(Drawing& drawing, const Box& area, double label_width) const;

private:
    Axis axis_;
};

/// Labels under equal-width slots: horizontal on up to two lines if they fit, else at 45° or 90°; thinned if dense.
class SlotLabels {
public:
    SlotLabels(const Names& names, double slot_width);
    [[nodiscard]] double height() const { return height_; }
    /// Distance by which 45° labels extend to the left of the first slot's centre.
    [[nodiscard]] double overhang() const { return overhang_; }
    /// `first_anchor` is the top of the label under the first slot's centre.
    void draw(Drawing& drawing, Point first_anchor) const;

private:
    std::vector<Names> lines_;
    double slot_width_;
    double angle_ = 0;
    double height_ = 0;
    double overhang_ = 0;
};
}  // namespace progsig
