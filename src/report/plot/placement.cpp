#include "report/plot/placement.hpp"

#include <algorithm>
#include <numbers>
#include <tuple>

namespace progsig {
namespace {
constexpr double occupancy_cell_size = 2;
constexpr double faint_path_cost = 1e-3;  // only breaks ties in favour of unoccupied positions
constexpr double dot_overlap_cost = 12;   // high enough to prefer a leader line to covering a point

/// Text stays legible on a confidence band.
bool is_faint_path(const Drawing::Path& path) {
    return path.stroke.colour.opacity == 0 && path.fill.opacity < 0.5;
}

void sample_segment(Point from, Point to, const auto& visit) {
    const int step_count =
        1 + static_cast<int>(std::min(std::hypot(to.x - from.x, to.y - from.y), 2000.0) / occupancy_cell_size);
    for (int i = 0; i <= step_count; ++i)
        visit(Point{std::lerp(from.x, to.x, 1.0 * i / step_count), std::lerp(from.y, to.y, 1.0 * i / step_count)});
}
}  // namespace

TextPlacer::TextPlacer(Drawing& drawing, size_t first_shape, const Box& area)
    : drawing_(drawing),
      area_(area),
      column_count_(1 + static_cast<size_t>(area.width() / occupancy_cell_size)),
      row_count_(1 + static_cast<size_t>(area.height() / occupancy_cell_size)),
      occupancy_(column_count_ * row_count_) {
    for (const Drawing::Shape& shape : std::span(drawing.shapes).subspan(first_shape)) {
        if (const auto* text = std::get_if<Drawing::Text>(&shape)) text_boxes_.push_back(text->compute_bounds());
        if (const auto* dots = std::get_if<Drawing::Dots>(&shape))
            for (const Point& centre : dots->centres) mark_occupied(centre, dot_overlap_cost);
        if (const auto* path = std::get_if<Drawing::Path>(&shape))
            for (const std::vector<Point>& subpath : path->subpaths)
                for (size_t i = 1; i < subpath.size(); ++i)
                    sample_segment(subpath[i - 1], subpath[i], [&](Point point) {
                        mark_occupied(point, is_faint_path(*path) ? faint_path_cost : 1);
                    });
    }
}

size_t TextPlacer::to_cell_index(double offset, size_t cell_count) {
    return static_cast<size_t>(std::clamp(offset / occupancy_cell_size, 0.0, cell_count - 1.0));
}

void TextPlacer::mark_occupied(Point point, double weight) {
    double& cell = occupancy_[to_cell_index(point.y - area_.top, row_count_) * column_count_ +
                              to_cell_index(point.x - area_.left, column_count_)];
    cell = std::max(cell, weight);
}

double TextPlacer::compute_overlap_cost(const Box& box) const {
    if (box.left < area_.left || box.right > area_.right || box.top < area_.top - 2 || box.bottom > area_.bottom ||
        std::any_of(text_boxes_.begin(), text_boxes_.end(), [&](const Box& text) { return text.overlaps(box); }))
        return infinity;
    double total_cost = 0;
    for (size_t row = to_cell_index(box.top - area_.top, row_count_);
         row <= to_cell_index(box.bottom - area_.top, row_count_); ++row)
        for (size_t j = to_cell_index(box.left - area_.left, column_count_);
             j <= to_cell_index(box.right - area_.left, column_count_); ++j)
            total_cost += occupancy_[row * column_count_ + j];
    return total_cost;
}

void TextPlacer::place_note(const std::vector<LegendKey>& lines) {
    constexpr double inset = 4;
    constexpr double pitch = small_font_size * 1.3;
    std::vector<LegendKey> visible_lines = lines;
    visible_lines.resize(std::min(lines.size(), static_cast<size_t>(area_.height() / pitch)));
    double width = 0;
    for (LegendKey& line : visible_lines) {
        const double symbol_width =
            line.compute_width(small_font_size) - measure_text_width(line.label, small_font_size);
        line.label = truncate_to_width(line.label, area_.width() - inset - 1 - symbol_width, small_font_size);
        width = std::max(width, line.compute_width(small_font_size));
    }
    const double height = visible_lines.size() * pitch;
    const double right = area_.right - width - 0.5;
    const double lower_y = std::max(area_.top, area_.bottom - height - inset / 2);
    Box best_box;
    double min_cost = missing;
    for (const Point corner : {Point{right, area_.top}, Point{area_.left + inset, lower_y}, Point{right, lower_y},
                               Point{area_.left + inset, area_.top}}) {
        const Box box{corner.x, corner.y, corner.x + width, corner.y + height};
        if (const double cost = compute_overlap_cost(box); !(cost >= min_cost))
            std::tie(best_box, min_cost) = std::pair(box, cost);
    }
    if (min_cost >= 1)
        drawing_.draw_rectangle({best_box.left - 1, best_box.top, best_box.right, best_box.bottom},
                                colours::white.scale_opacity(0.7));
    for (size_t i = 0; i < visible_lines.size(); ++i)
        visible_lines[i].draw(drawing_, {best_box.left, best_box.top + (i + 0.5) * pitch}, small_font_size);
    text_boxes_.push_back(best_box);
}

void TextPlacer::place_label(Point anchor, const std::string& text, Colour colour) {
    if (!std::isfinite(anchor.x + anchor.y)) return;
    const std::string label = truncate_to_width(text, area_.width() / 2, small_font_size);
    const double half_width = measure_text_width(label, small_font_size) / 2 + 0.7;
    const double half_height = small_font_size / 2 + 0.3;
    constexpr double min_distance = 2.5;
    Box best_box;
    double min_cost = infinity;
    for (const double distance : {min_distance, 7.0, 13.0, 20.0, 30.0})
        for (int direction = 0; direction < 12; ++direction) {
            const double direction_x = std::cos(direction * std::numbers::pi / 6);
            const double direction_y = std::sin(direction * std::numbers::pi / 6);
            const Point centre{
                anchor.x + direction_x * distance + std::clamp(1.5 * direction_x, -1.0, 1.0) * half_width,
                anchor.y - direction_y * distance - std::clamp(1.5 * direction_y, -1.0, 1.0) * half_height};
            const Box box{centre.x - half_width, centre.y - half_height, centre.x + half_width, centre.y + half_height};
            if (const double cost = compute_overlap_cost(box) + distance / 3; cost < min_cost)
                std::tie(best_box, min_cost) = std::pair(box, cost);
        }
    if (min_cost == infinity) return;
    const Point edge{std::clamp(anchor.x, best_box.left, best_box.right),
                     std::clamp(anchor.y, best_box.top, best_box.bottom)};
    if (std::hypot(edge.x - anchor.x, edge.y - anchor.y) > min_distance + 1) {
        drawing_.draw_line(anchor, edge, {colours::dark_grey, 0.3});
        sample_segment(anchor, edge, [&](Point point) { mark_occupied(point); });
    }
    drawing_.draw_text(best_box.centre(), label, {.align = Align::centre, .colour = colour});
    text_boxes_.push_back(best_box);
}
}  // namespace progsig
