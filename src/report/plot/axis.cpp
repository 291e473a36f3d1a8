#include "report/plot/axis.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "report/plot/number_formatting.hpp"

namespace progsig {
namespace {
constexpr double tick_length = 2.5;
constexpr double tick_label_offset = tick_length + 2;
constexpr double tick_line_height = small_font_size * line_height;
constexpr double axis_title_line_height = body_font_size * line_height;

/// Very small and very large values use an exponent, with enough digits to distinguish adjacent ticks.
std::string format_tick_label(double value, int decimals) {
    const double magnitude = std::abs(value);
    if (magnitude >= 1e12 || (decimals > 5 && magnitude < 1e-4 && magnitude > 0))
        return format_text("{}{:.6g}", value < 0 ? "−" : "", magnitude);
    return decimals == 0 || (magnitude == 0 && decimals > 5) ? format_display_number(value)
                                                             : format_fixed(value, decimals);
}

std::vector<Tick> compute_linear_ticks(double low, double high, double target_count, bool integer_ticks) {
    const double raw_step = (high - low) / std::max(target_count, 1.0);
    const double power = std::pow(10.0, std::floor(std::log10(raw_step)));
    std::vector<Tick> ticks;
    for (const double multiple : {10.0, 5.0, 2.0, 1.0, 0.5, 0.2}) {
        if (multiple * power > raw_step * 1.6) continue;
        const double step = integer_ticks ? std::max(1.0, multiple * power) : multiple * power;
        const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
        const double first = std::ceil(low / step - 1e-9);
        ticks.clear();
        for (int i = 0; i < 100 && (first + i) * step <= high + step * 1e-9; ++i) {
            const double value = (first + i) * step;
            ticks.push_back({value, format_tick_label(value, decimals)});
        }
        if (ticks.size() >= 2) break;
    }
    return ticks;
}

std::vector<Tick> compute_log_ticks(double low, double high, double target_count) {
    const double decades = std::log10(high) - std::log10(low);
    if (decades < 0.7) return compute_linear_ticks(low, high, target_count, false);
    const double ticks_per_decade = target_count / decades;
    const Vector multiples = decades < 1                              ? Vector{1, 2, 3, 5}
                             : ticks_per_decade >= 2 || decades < 1.4 ? Vector{1, 2, 5}
                             : ticks_per_decade >= 1.4 || decades < 2 ? Vector{1, 3}
                                                                      : Vector{1};
    const int stride = std::max(1, static_cast<int>(std::min(std::round(1 / ticks_per_decade), decades / 2)));
    std::vector<Tick> ticks;
    for (int power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high) + 1e-9; ++power)
        for (const double multiple : multiples) {
            const double value = multiple * std::pow(10.0, power);
            if (power % stride == 0 && value >= low * (1 - 1e-9) && value <= high * (1 + 1e-9))
                ticks.push_back({value, format_text("{:g}", value)});
        }
    return ticks;
}

Names get_tick_labels(const std::vector<Tick>& ticks) {
    Names labels;
    for (const Tick& tick : ticks) labels.push_back(tick.label);
    return labels;
}

/// Stride between visible labels when each has `slot_width` points perpendicular to its baseline.
size_t compute_label_stride(double slot_width) {
    return static_cast<size_t>(std::max(1.0, std::ceil(small_font_size / std::max(slot_width, 1e-3))));
}

std::vector<Tick> compute_vertical_ticks(const AxisScale& scale, double height, double label_width) {
    if (scale.axis().hidden) return {};
    const std::vector<Tick> all_ticks = scale.compute_ticks(std::clamp(height / 25, 2.0, 6.0));
    const size_t stride = scale.axis().categories.empty() ? 1 : compute_label_stride(height / all_ticks.size());
    std::vector<Tick> visible_ticks;
    for (size_t i = 0; i < all_ticks.size(); i += stride)
        visible_ticks.push_back(
            {all_ticks[i].value, truncate_to_width(all_ticks[i].label, label_width, small_font_size)});
    return visible_ticks;
}

double compute_tick_label_height(const AxisScale& scale, double width) {
    const Axis& axis = scale.axis();
    if (axis.hidden) return 2;
    return tick_label_offset + (axis.categories.empty()
                                    ? tick_line_height
                                    : SlotLabels(axis.categories, width / axis.categories.size()).height());
}
}  // namespace

void Margins::expand_to(const Margins& other) {
    *this = {std::max(left, other.left), std::max(top, other.top), std::max(right, other.right),
             std::max(bottom, other.bottom)};
}

AxisScale::AxisScale(Axis axis, Values values) : axis_(std::move(axis)) {
    if (!axis_.categories.empty()) {
        axis_.low = -0.5;
        axis_.high = axis_.categories.size() - 0.5;
        return;
    }
    const auto transform_value = [&](double value) { return axis_.log ? std::log10(value) : value; };
    const bool fixed_low = std::isfinite(transform_value(axis_.low));
    const bool fixed_high = std::isfinite(transform_value(axis_.high));
    double low = infinity;
    double high = -infinity;
    for (const double value : values) {
        if (!std::isfinite(transform_value(value))) continue;
        low = std::min(low, transform_value(value));
        high = std::max(high, transform_value(value));
    }
    if (low > high) low = high = 0;
    if (fixed_low) low = transform_value(axis_.low);
    if (fixed_high) high = transform_value(axis_.high);
    double padding = 0.04 * (high - low);
    if (high - low <= 1e-9 * std::abs(low)) {
        low = high = fixed_low ? low : high;
        padding = low == 0 ? 1 : std::abs(low) / 10;
        if (fixed_low && fixed_high) high += padding;
    }
    if (!fixed_low) low -= padding;
    if (!fixed_high) high += padding;
    axis_.low = axis_.log ? std::pow(10.0, std::max(low, -307.0)) : low;
    axis_.high = axis_.log ? std::pow(10.0, std::min(high, 308.0)) : high;
}

double AxisScale::to_fraction(double value) const {
    if (axis_.log) return (std::log(value) - std::log(axis_.low)) / (std::log(axis_.high) - std::log(axis_.low));
    return (value - axis_.low) / (axis_.high - axis_.low);
}

std::vector<Tick> AxisScale::compute_ticks(double target_count) const {
    if (axis_.categories.empty())
        return axis_.log ? compute_log_ticks(axis_.low, axis_.high, target_count)
                         : compute_linear_ticks(axis_.low, axis_.high, target_count, axis_.integer_ticks);
    std::vector<Tick> ticks;
    for (const std::string& name : axis_.categories) ticks.push_back({static_cast<double>(ticks.size()), name});
    return ticks;
}

std::vector<Tick> AxisScale::compute_horizontal_ticks(double length) const {
    std::vector<Tick> visible_ticks = compute_ticks(std::clamp(length / 30, 2.0, 8.0));
    const auto labels_overlap = [&](const Tick& left, const Tick& right) {
        return (to_fraction(right.value) - to_fraction(left.value)) * length <
               (measure_text_width(left.label, small_font_size) + measure_text_width(right.label, small_font_size)) /
                       2 +
                   3;
    };
    while (axis_.categories.empty() &&
           std::adjacent_find(visible_ticks.begin(), visible_ticks.end(), labels_overlap) != visible_ticks.end())
        visible_ticks =
            select_elements(visible_ticks, find_indices(visible_ticks.size(), [](size_t i) { return i % 2 == 0; }));
    return visible_ticks;
}

Margins AxisScale::compute_bottom_margins(double width) const {
    Margins margins{.bottom =
                        compute_tick_label_height(*this, width) +
                        wrap_to_width(axis_.title, width, body_font_size, 2).size() * (axis_title_line_height + 1)};
    if (axis_.hidden) return margins;
    if (!axis_.categories.empty()) {
        const double slot_width = width / axis_.categories.size();
        margins.left = std::max(0.0, SlotLabels(axis_.categories, slot_width).overhang() - slot_width / 2);
    } else {
        margins.left = margins.right =
            measure_max_text_width(get_tick_labels(compute_horizontal_ticks(width)), small_font_size) / 2;
    }
    return margins;
}

void AxisScale::draw_bottom_axis(Drawing& drawing, const Box& area) const {
    if (!axis_.hidden) {
        const std::vector<Tick> visible_ticks = compute_horizontal_ticks(area.width());
        const auto compute_x = [&](const Tick& tick) { return area.left + to_fraction(tick.value) * area.width(); };
        drawing.draw_line({area.left, area.bottom}, {area.right, area.bottom});
        if (visible_ticks.size() * small_font_size <= area.width())
            for (const Tick& tick : visible_ticks)
                drawing.draw_line({compute_x(tick), area.bottom}, {compute_x(tick), area.bottom + tick_length});
        if (axis_.categories.empty()) {
            for (const Tick& tick : visible_ticks)
                drawing.draw_text({compute_x(tick), area.bottom + tick_label_offset + small_font_size / 2}, tick.label,
                                  {.align = Align::centre});
        } else {
            SlotLabels(axis_.categories, area.width() / visible_ticks.size())
                .draw(drawing, {compute_x(visible_ticks.front()), area.bottom + tick_label_offset});
        }
    }
    const Names title = wrap_to_width(axis_.title, area.width(), body_font_size, 2);
    const double top = area.bottom + compute_tick_label_height(*this, area.width()) + 1;
    drawing.draw_text_lines({area.centre().x, top + title.size() * axis_title_line_height / 2}, title,
                            {body_font_size, Align::centre});
}

Margins AxisScale::compute_left_margins(double height, double label_width) const {
    const double title_height =
        wrap_to_width(axis_.title, height + 10, body_font_size, 3).size() * axis_title_line_height;
    const double tick_label_width =
        measure_max_text_width(get_tick_labels(compute_vertical_ticks(*this, height, label_width)), small_font_size);
    return {
        .left = (axis_.hidden ? 0 : tick_label_offset + tick_label_width) + (title_height > 0 ? title_height + 3 : 0),
        .top = 3,
        .bottom = 3};
}

void AxisScale::draw_left_axis(Drawing& drawing, const Box& area, double label_width) const {
    const std::vector<Tick> visible_ticks = compute_vertical_ticks(*this, area.height(), label_width);
    const auto compute_y = [&](const Tick& tick) {
        const double offset = to_fraction(tick.value) * area.height();
        return axis_.categories.empty() ? area.bottom - offset : area.top + offset;
    };
    if (!axis_.hidden) drawing.draw_line({area.left, area.top}, {area.left, area.bottom});
    for (const Tick& tick : visible_ticks)
        drawing.draw_line({area.left - tick_length, compute_y(tick)}, {area.left, compute_y(tick)});
    for (const Tick& tick : visible_ticks)
        drawing.draw_text({area.left - tick_label_offset, compute_y(tick)}, tick.label, {.align = Align::right});
    const Names title = wrap_to_width(axis_.title, area.height() + 10, body_font_size, 3);
    const double left = area.left - compute_left_margins(area.height(), label_width).left;
    drawing.draw_text_lines({left + title.size() * axis_title_line_height / 2, area.centre().y}, title,
                            {.size = body_font_size, .align = Align::centre, .angle = 90});
}

SlotLabels::SlotLabels(const Names& names, double slot_width) : lines_(names.size()), slot_width_(slot_width) {
    bool fits_horizontally = true;
    for (size_t i = 0; i < names.size() && fits_horizontally; ++i) {
        lines_[i] = wrap_to_width(names[i], slot_width - 2, small_font_size, 2);
        fits_horizontally = std::none_of(lines_[i].begin(), lines_[i].end(),
                                         [](const std::string& line) { return line.find("…") != std::string::npos; });
        height_ = std::max(height_, lines_[i].size() * tick_line_height);
    }
    if (fits_horizontally) return;
    constexpr double max_label_width = 110;
    constexpr double sin_45 = 0.7071;
    angle_ = slot_width * sin_45 >= small_font_size ? 45 : 90;
    height_ = 0;
    std::fill(lines_.begin(), lines_.end(), Names{});
    for (size_t i = 0; i < names.size(); i += compute_label_stride(slot_width)) {
        lines_[i] = {truncate_to_width(names[i], max_label_width, small_font_size)};
        const double length = measure_max_text_width(lines_[i], small_font_size);
        height_ = std::max(height_, angle_ == 90 ? length + 1 : (length + small_font_size) * sin_45 + 1);
        if (angle_ == 45) overhang_ = std::max(overhang_, (length + small_font_size / 2) * sin_45 - i * slot_width);
    }
}

void SlotLabels::draw(Drawing& drawing, Point first_anchor) const {
    for (size_t i = 0; i < lines_.size(); ++i) {
        const double y_offset = angle_ == 0 ? lines_[i].size() * tick_line_height / 2 - 0.6 : angle_ == 45 ? 1.5 : 0;
        drawing.draw_text_lines({first_anchor.x + i * slot_width_, first_anchor.y + y_offset}, lines_[i],
                                {.align = angle_ == 0 ? Align::centre : Align::right, .angle = angle_});
    }
}
}  // namespace progsig
