#include "report/plot/drawing.hpp"

#include <algorithm>
#include <numbers>
#include <unordered_set>

namespace progsig {
namespace {
bool is_drawable(Point point) {
    return std::isfinite(point.x) && std::isfinite(point.y);
}

/// Whether `middle` lies on a horizontal or vertical segment between `before` and `after`.
bool is_redundant_vertex(Point before, Point middle, Point after) {
    const double dot_product =
        (middle.x - before.x) * (after.x - middle.x) + (middle.y - before.y) * (after.y - middle.y);
    return dot_product > 0 &&
           ((before.x == middle.x && middle.x == after.x) || (before.y == middle.y && middle.y == after.y));
}

std::vector<Point> simplify_polyline(const std::vector<Point>& points) {
    constexpr double min_distance = 0.2;  // one dot at 360 dots per inch
    std::vector<Point> simplified;
    for (const Point& point : points) {
        if (!is_drawable(point)) continue;
        if (simplified.size() > 1 && is_redundant_vertex(simplified[simplified.size() - 2], simplified.back(), point))
            simplified.back() = point;
        else if (simplified.empty() || &point == &points.back() ||
                 std::abs(point.x - simplified.back().x) + std::abs(point.y - simplified.back().y) >= min_distance)
            simplified.push_back(point);
    }
    return simplified;
}

/// Returns `origin` shifted along and below the baseline of text that is rotated by `angle` degrees.
Point offset_along_text(Point origin, double parallel_offset, double normal_offset, double angle) {
    const double radians = angle * std::numbers::pi / 180;
    return {origin.x + parallel_offset * std::cos(radians) + normal_offset * std::sin(radians),
            origin.y - parallel_offset * std::sin(radians) + normal_offset * std::cos(radians)};
}
}  // namespace

double Drawing::Text::compute_start_offset() const {
    if (style.align == Align::left) return 0;
    return -measure_text_width(text, style.size, style.bold) / (style.align == Align::centre ? 2 : 1);
}

Box Drawing::Text::compute_bounds() const {
    const double start_offset = compute_start_offset();
    Box box{infinity, infinity, -infinity, -infinity};
    for (const double parallel_offset : {start_offset, start_offset + measure_text_width(text, style.size, style.bold)})
        for (const double normal_offset : {-0.73 * style.size, 0.2 * style.size}) {
            const Point corner = offset_along_text(baseline, parallel_offset, normal_offset, style.angle);
            box = {std::min(box.left, corner.x), std::min(box.top, corner.y), std::max(box.right, corner.x),
                   std::max(box.bottom, corner.y)};
        }
    return box;
}

void Drawing::add_subpath(std::vector<Point> points, bool closed, Colour fill, const Stroke& stroke, bool may_merge) {
    if (points.size() < 2 || !std::all_of(points.begin(), points.end(), is_drawable)) return;
    Path* last_shape = may_merge && !shapes.empty() ? std::get_if<Path>(&shapes.back()) : nullptr;
    if (last_shape != nullptr && last_shape->closed == closed && last_shape->fill == fill &&
        last_shape->stroke == stroke)
        last_shape->subpaths.push_back(std::move(points));
    else
        shapes.emplace_back(Path{{std::move(points)}, closed, fill, stroke});
}

void Drawing::draw_line(Point from, Point to, const Stroke& stroke) {
    add_subpath({from, to}, false, colours::none, stroke, true);
}

void Drawing::draw_polyline(const std::vector<Point>& points, const Stroke& stroke) {
    add_subpath(simplify_polyline(points), false, colours::none, stroke, true);
}

void Drawing::draw_polygon(const std::vector<Point>& points, Colour fill, const Stroke& stroke) {
    add_subpath(simplify_polyline(points), true, fill, stroke, false);
}

void Drawing::draw_rectangle(const Box& box, Colour fill, const Stroke& stroke) {
    const auto [left, right] = std::minmax(box.left, box.right);
    const auto [top, bottom] = std::minmax(box.top, box.bottom);
    if (std::isnan(box.width() + box.height())) return;
    add_subpath({{left, top}, {right, top}, {right, bottom}, {left, bottom}}, true, fill, stroke, true);
}

void Drawing::draw_dots(const std::vector<Point>& centres, double radius, Colour colour) {
    if (!(radius > 0)) return;
    const double cell_size = radius * (centres.size() > 1500 ? 0.8 : 0.1);
    std::unordered_set<std::int64_t> occupied_cells;
    std::vector<Point> visible_centres;
    for (const Point& centre : centres)
        if (is_drawable(centre) &&
            occupied_cells.insert(std::llround(centre.x / cell_size) * 1000003 + std::llround(centre.y / cell_size))
                .second)
            visible_centres.push_back(centre);
    if (visible_centres.empty()) return;
    Dots* last_shape = shapes.empty() ? nullptr : std::get_if<Dots>(&shapes.back());
    if (last_shape != nullptr && last_shape->radius == radius && last_shape->colour == colour)
        append(last_shape->centres, visible_centres);
    else
        shapes.emplace_back(Dots{std::move(visible_centres), radius, colour});
}

void Drawing::draw_text(Point anchor, std::string_view text, const TextStyle& style) {
    constexpr double half_cap_height = 0.355;
    if (text.empty() || !is_drawable(anchor)) return;
    shapes.emplace_back(
        Text{offset_along_text(anchor, 0, half_cap_height * style.size, style.angle), sanitise_text(text), style});
}

void Drawing::draw_text_lines(Point anchor, const Names& lines, const TextStyle& style) {
    for (size_t i = 0; i < lines.size(); ++i)
        draw_text(offset_along_text(anchor, 0, (i - (lines.size() - 1) / 2.0) * line_height * style.size, style.angle),
                  lines[i], style);
}

void Drawing::embed_drawing(const Drawing& other, Point corner) {
    const auto translate_point = [&](Point& point) { point = {point.x + corner.x, point.y + corner.y}; };
    for (Shape shape : other.shapes) {
        if (auto* path = std::get_if<Path>(&shape))
            for (std::vector<Point>& subpath : path->subpaths)
                std::for_each(subpath.begin(), subpath.end(), translate_point);
        if (auto* dots = std::get_if<Dots>(&shape))
            std::for_each(dots->centres.begin(), dots->centres.end(), translate_point);
        if (auto* text = std::get_if<Text>(&shape)) translate_point(text->baseline);
        if (auto* image = std::get_if<Image>(&shape)) {
            const Box box = image->box;
            image->box = {box.left + corner.x, box.top + corner.y, box.right + corner.x, box.bottom + corner.y};
        }
        shapes.push_back(std::move(shape));
    }
}

void Drawing::draw_image(Image image) {
    if (!image.pixels.empty()) shapes.emplace_back(std::move(image));
}
}  // namespace progsig
