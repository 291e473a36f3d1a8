#include "report/plot/plot.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "report/plot/placement.hpp"

namespace progsig {
namespace {
std::vector<Point> zip_points(Values x, Values y) {
    std::vector<Point> points;
    for (size_t i = 0; i < std::min(x.size(), y.size()); ++i) points.push_back({x[i], y[i]});
    return points;
}

std::pair<Vector, Vector> make_step_coordinates(Values x, Values y) {
    Vector x_values;
    Vector y_values;
    for (size_t i = 0; i < x.size(); ++i) {
        if (i > 0 && y[i] != y[i - 1]) {
            x_values.push_back(x[i]);
            y_values.push_back(y[i - 1]);
        }
        x_values.push_back(x[i]);
        y_values.push_back(y[i]);
    }
    return {x_values, y_values};
}

/// Returns the parameter range over which the segment `from`-`to` lies in `area` (Liang and Barsky 1984).
std::pair<double, double> clip_segment(Point from, Point to, const Box& area) {
    if (!std::isfinite(from.x + from.y + to.x + to.y)) return {1, 0};
    double t_enter = 0;
    double t_exit = 1;
    const auto clip_to_range = [&](double start, double step, double low, double high) {
        constexpr double tolerance = 1e-6;
        if (step == 0) {
            if (start < low - tolerance || start > high + tolerance) t_exit = -1;
            return;
        }
        const double first = (low - tolerance - start) / step;
        const double second = (high + tolerance - start) / step;
        t_enter = std::max(t_enter, std::min(first, second));
        t_exit = std::min(t_exit, std::max(first, second));
    };
    clip_to_range(from.x, to.x - from.x, area.left, area.right);
    clip_to_range(from.y, to.y - from.y, area.top, area.bottom);
    return {t_enter, t_exit};
}

void draw_clipped_polyline(Drawing& drawing, const PlotFrame& frame, const std::vector<Point>& data,
                           const Stroke& stroke) {
    std::vector<Point> visible_points;
    for (size_t i = 1; i < data.size(); ++i) {
        const Point from = frame.to_point(data[i - 1].x, data[i - 1].y);
        const Point to = frame.to_point(data[i].x, data[i].y);
        const auto [t_enter, t_exit] = clip_segment(from, to, frame.area);
        const auto interpolate_point = [&](double fraction) {
            return Point{std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction)};
        };
        if (t_enter <= t_exit) {
            if (visible_points.empty()) visible_points.push_back(interpolate_point(t_enter));
            visible_points.push_back(interpolate_point(t_exit));
        }
        if (t_enter > t_exit || t_exit < 1) drawing.draw_polyline(std::exchange(visible_points, {}), stroke);
    }
    drawing.draw_polyline(visible_points, stroke);
}

bool needs_vertical_notes(const Plot& plot, double width) {
    return measure_max_text_width(plot.category_notes, small_font_size) + 5 > width / plot.x_axis.categories.size();
}

Margins compute_category_note_margins(const Plot& plot, double width) {
    if (plot.category_notes.empty()) return {};
    const double max_note_width = measure_max_text_width(plot.category_notes, small_font_size);
    const double title_width = measure_text_width(plot.category_notes_title, small_font_size, true);
    if (plot.x_axis.categories.empty())
        return {.top = title_width > 0 ? 9.0 : 0, .right = std::max(max_note_width, title_width) + 5};
    return {.left = title_width + 4, .top = (needs_vertical_notes(plot, width) ? max_note_width : small_font_size) + 6};
}

void draw_category_notes(Drawing& drawing, const Plot& plot, const PlotFrame& frame) {
    if (plot.category_notes.empty()) return;
    const Box& area = frame.area;
    const bool on_right = plot.x_axis.categories.empty();
    if ((on_right ? area.height() : area.width()) / plot.category_notes.size() < small_font_size) return;
    const bool vertical = !on_right && needs_vertical_notes(plot, area.width());
    drawing.draw_text({on_right ? area.right + 4 : area.left - 3, area.top - (on_right ? 5 : 6.5)},
                      plot.category_notes_title, {.align = on_right ? Align::left : Align::right, .bold = true});
    for (size_t i = 0; i < plot.category_notes.size(); ++i) {
        const Point position = frame.to_point(i, i);
        if (on_right)
            drawing.draw_text({area.right + 4, position.y}, plot.category_notes[i]);
        else if (vertical)
            drawing.draw_text({position.x, area.top - 4}, plot.category_notes[i], {.angle = 90});
        else
            drawing.draw_text({position.x, area.top - 6.5}, plot.category_notes[i], {.align = Align::centre});
    }
}
}  // namespace

Point PlotFrame::to_point(double x_value, double y_value) const {
    const double y_offset = y.to_fraction(y_value) * area.height();
    return {area.left + x.to_fraction(x_value) * area.width(),
            y.axis().categories.empty() ? area.bottom - y_offset : area.top + y_offset};
}

bool PlotFrame::contains_point(Point point) const {
    const Point clamped = clamp_point(point);
    return std::abs(point.x - clamped.x) + std::abs(point.y - clamped.y) < 1e-6;
}

Point PlotFrame::clamp_point(Point point) const {
    return {std::clamp(point.x, area.left, area.right), std::clamp(point.y, area.top, area.bottom)};
}

double compute_point_radius(size_t point_count) {
    return std::clamp(4.5 * std::pow(point_count + 1.0, -0.22), 0.7, 2.0);
}

Plot& Plot::include_values(Values x, Values y) {
    append(x_values_, x);
    append(y_values_, y);
    return *this;
}

Plot& Plot::add_mark(Mark mark) {
    marks_.push_back(std::move(mark));
    return *this;
}

Plot& Plot::add_line(Values x, Values y, const Stroke& stroke) {
    return include_values(x, y).add_mark([data = zip_points(x, y), stroke](Drawing& drawing, const PlotFrame& frame) {
        draw_clipped_polyline(drawing, frame, data, stroke);
    });
}

Plot& Plot::add_steps(Values x, Values y, const Stroke& stroke) {
    const auto [x_values, y_values] = make_step_coordinates(x, y);
    return add_line(x_values, y_values, stroke);
}

Plot& Plot::add_band(Values x, Values lower, Values upper, Colour colour, bool stepped) {
    const auto make_edge = [&](Values y) {
        return stepped ? make_step_coordinates(x, y)
                       : std::pair(Vector(x.begin(), x.end()), Vector(y.begin(), y.end()));
    };
    auto [x_values, y_values] = make_edge(upper);
    const auto [lower_x, lower_y] = make_edge(lower);
    x_values.insert(x_values.end(), lower_x.rbegin(), lower_x.rend());
    y_values.insert(y_values.end(), lower_y.rbegin(), lower_y.rend());
    return add_polygon(x_values, y_values, colour.scale_opacity(0.16));
}

Plot& Plot::add_points(Values x, Values y, Colour colour, double radius) {
    if (radius == 0) radius = compute_point_radius(x.size());
    return include_values(x, y).add_mark([=, data = zip_points(x, y)](Drawing& drawing, const PlotFrame& frame) {
        std::vector<Point> centres;
        for (const Point& point : data)
            if (const Point centre = frame.to_point(point.x, point.y); frame.contains_point(centre))
                centres.push_back(centre);
        drawing.draw_dots(centres, radius, colour);
    });
}

Plot& Plot::add_segment(Point from, Point to, const Stroke& stroke) {
    return add_line(Vector{from.x, to.x}, Vector{from.y, to.y}, stroke);
}

Plot& Plot::add_rectangle(Point corner, Point opposite, Colour fill, const Stroke& stroke) {
    include_values(Vector{corner.x, opposite.x}, Vector{corner.y, opposite.y});
    return add_mark([=](Drawing& drawing, const PlotFrame& frame) {
        const Point from = frame.clamp_point(frame.to_point(corner.x, corner.y));
        const Point to = frame.clamp_point(frame.to_point(opposite.x, opposite.y));
        drawing.draw_rectangle({from.x, from.y, to.x, to.y}, fill, stroke);
    });
}

Plot& Plot::add_polygon(Values x, Values y, Colour fill, const Stroke& stroke) {
    return include_values(x, y).add_mark([=, data = zip_points(x, y)](Drawing& drawing, const PlotFrame& frame) {
        std::vector<Point> corners = data;
        for (Point& corner : corners) corner = frame.clamp_point(frame.to_point(corner.x, corner.y));
        drawing.draw_polygon(corners, fill, stroke);
    });
}

Plot& Plot::add_horizontal_line(double y, const Stroke& stroke) {
    return include_values({}, Vector{y}).add_mark([=](Drawing& drawing, const PlotFrame& frame) {
        draw_clipped_polyline(drawing, frame, {{frame.x.axis().low, y}, {frame.x.axis().high, y}}, stroke);
    });
}

Plot& Plot::add_vertical_line(double x, const Stroke& stroke) {
    return include_values(Vector{x}, {}).add_mark([=](Drawing& drawing, const PlotFrame& frame) {
        draw_clipped_polyline(drawing, frame, {{x, frame.y.axis().low}, {x, frame.y.axis().high}}, stroke);
    });
}

Plot& Plot::add_straight_line(double intercept, double slope, const Stroke& stroke) {
    return add_mark([=](Drawing& drawing, const PlotFrame& frame) {
        const auto evaluate_line = [&](double x) { return Point{x, intercept + slope * x}; };
        draw_clipped_polyline(drawing, frame, {evaluate_line(frame.x.axis().low), evaluate_line(frame.x.axis().high)},
                              stroke);
    });
}

Plot& Plot::add_text(Point anchor, std::string text, const TextStyle& style) {
    return add_mark([anchor, style, content = std::move(text)](Drawing& drawing, const PlotFrame& frame) {
        drawing.draw_text(frame.to_point(anchor.x, anchor.y), content, style);
    });
}

Plot& Plot::add_label(Point anchor, std::string text, Colour colour) {
    labels_.push_back({anchor, std::move(text), colour});
    return *this;
}

Plot& Plot::add_note(std::string text, Colour colour) {
    notes_.push_back({std::move(text), colour, colour == colours::none ? Symbol::none : Symbol::line});
    return *this;
}

void Plot::draw(Drawing& drawing, const PlotFrame& frame) const {
    const size_t first_shape = drawing.shapes.size();
    for (const Mark& mark : marks_) mark(drawing, frame);
    if (drawing.shapes.size() == first_shape)
        drawing.draw_text(frame.area.centre(), "No data", {body_font_size, Align::centre, false, colours::dark_grey});
    if (!notes_.empty() || !labels_.empty()) {
        TextPlacer placer(drawing, first_shape, frame.area);
        if (!notes_.empty()) placer.place_note(notes_);
        for (const Label& item : labels_)
            placer.place_label(frame.to_point(item.anchor.x, item.anchor.y), item.text, item.colour);
    }
    draw_category_notes(drawing, *this, frame);
    drawing.draw_text(
        {frame.area.centre().x, frame.area.top - compute_category_note_margins(*this, frame.area.width()).top - 6},
        truncate_to_width(subtitle, frame.area.width() + 8, small_font_size), {.align = Align::centre});
}

Plot::operator Panel() const {
    struct ResolvedPlot {
        Plot plot;
        AxisScale x;
        AxisScale y;
    };
    const auto resolved =
        std::make_shared<const ResolvedPlot>(ResolvedPlot{*this, {x_axis, x_values_}, {y_axis, y_values_}});
    Panel panel{title, height, aspect, std::max(min_width, x_axis.categories.size() * 9.0)};
    panel.legend = legend;
    if (const size_t row_count = y_axis.categories.size(); row_count > 0 && height == 0)
        panel.height = std::min(row_count * std::clamp(120.0 / row_count, 8.5, 16.0), 600.0);
    panel.compute_margins = [resolved](const PanelSpace& space) {
        const Margins& extra = resolved->plot.extra_margins;
        Margins margins = resolved->x.compute_bottom_margins(space.width);
        margins.expand_to(resolved->y.compute_left_margins(space.height, space.label_width));
        margins.expand_to(compute_category_note_margins(resolved->plot, space.width));
        if (!resolved->plot.subtitle.empty()) margins.top += 7;
        return Margins{std::max(margins.left, extra.left), margins.top + extra.top, margins.right + extra.right,
                       margins.bottom + extra.bottom};
    };
    panel.draw = [resolved](Drawing& drawing, const Box& area, const PanelSpace& space) {
        resolved->plot.draw(drawing, {area, resolved->x, resolved->y});
        resolved->x.draw_bottom_axis(drawing, area);
        resolved->y.draw_left_axis(drawing, area, space.label_width);
    };
    return panel;
}
}  // namespace progsig
