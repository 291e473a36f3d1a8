#include "report/charts/chords.hpp"

#include <numbers>

#include "core/names.hpp"
#include "results/tables/description.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Angles run clockwise from the top.
struct ChordRing {
    Point centre;
    double radius;

    [[nodiscard]] Point to_point(double angle, double radial_offset = 0) const {
        return {centre.x + (radius + radial_offset) * std::sin(angle),
                centre.y - (radius + radial_offset) * std::cos(angle)};
    }
    void add_arc(std::vector<Point>& outline, double from, double to, double radial_offset = 0) const {
        const double step_count = std::ceil(std::abs(to - from) / 0.03) + 1;
        for (size_t k = 0; k <= step_count; ++k)
            outline.push_back(to_point(from + (to - from) * k / step_count, radial_offset));
    }
    /// A quadratic Bezier curve whose control point is the centre.
    void add_chord(std::vector<Point>& outline, double from, double to) const {
        const Point a = to_point(from);
        const Point b = to_point(to);
        for (size_t k = 1; k < 24; ++k) {
            const double t = k / 24.0;
            const auto evaluate_bezier = [t](double p, double c, double q) {
                return (1 - t) * (1 - t) * p + 2 * t * (1 - t) * c + t * t * q;
            };
            outline.push_back({evaluate_bezier(a.x, centre.x, b.x), evaluate_bezier(a.y, centre.y, b.y)});
        }
    }
};

void draw_chords(Drawing& drawing, const ChordRing& ring, const Table& pairs, const ColourScale& scale) {
    const Names names = compute_name_union(pairs.get_strings(schema::PairCorrelations::first),
                                           pairs.get_strings(schema::PairCorrelations::second));
    const Indices first_indices = NameIndex(names).find_each(pairs.get_strings(schema::PairCorrelations::first));
    const Indices second_indices = NameIndex(names).find_each(pairs.get_strings(schema::PairCorrelations::second));
    const Vector rho = pairs.numbers(schema::PairCorrelations::rho);
    Vector totals(names.size());
    for (size_t k = 0; k < rho.size(); ++k)
        for (const size_t end : {first_indices[k], second_indices[k]}) totals[end] += std::abs(rho[k]);
    constexpr double gap = 0.08;
    const double angle_per_unit = (2 * std::numbers::pi - gap * names.size()) / compute_sum(totals);
    Vector next_angles(names.size());
    double angle = gap / 2;
    for (size_t v = 0; v < names.size(); ++v) {
        next_angles[v] = angle;
        angle += angle_per_unit * totals[v];
        std::vector<Point> band;
        ring.add_arc(band, next_angles[v], angle, 1.5);
        ring.add_arc(band, angle, next_angles[v], 5);
        drawing.draw_polygon(band, colours::dark_grey);
        const double middle = (next_angles[v] + angle) / 2;
        const double side = std::sin(middle);
        drawing.draw_text(ring.to_point(middle, 11), names[v],
                          {.align = std::abs(side) < 0.15 ? Align::centre
                                    : side > 0            ? Align::left
                                                          : Align::right});
        angle += gap;
    }
    for (size_t k = rho.size(); k-- > 0;) {
        const double width = angle_per_unit * std::abs(rho[k]);
        double& a = next_angles[first_indices[k]];
        double& b = next_angles[second_indices[k]];
        std::vector<Point> ribbon;
        ring.add_arc(ribbon, a, a + width);
        ring.add_chord(ribbon, a + width, b);
        ring.add_arc(ribbon, b, b + width);
        ring.add_chord(ribbon, b + width, a);
        drawing.draw_polygon(ribbon, scale.map_value(rho[k]).scale_opacity(0.8), {colours::white, 0.2});
        a += width;
        b += width;
    }
}
}  // namespace

Drawing draw_chord_diagram(const Table& pairs) {
    const ColourScale scale{"Spearman's ρ", -1, 1, 0};
    Panel panel{.aspect = 0.8, .draw = [=](Drawing& drawing, const Box& area, const PanelSpace&) {
                    draw_chords(drawing, {area.centre(), area.height() / 2 - 18}, pairs, scale);
                }};
    panel.legend.add(scale);
    return arrange(panel, single_column_width);
}
}  // namespace progsig
