#include "report/charts/network.hpp"

#include <algorithm>
#include "core/names.hpp"
#include "report/plot/number_formatting.hpp"
#include "results/tables/description.hpp"

namespace progsig {
namespace {
void draw_network_node(Drawing& drawing, const Box& box, const Table& levels) {
    drawing.draw_rectangle(box, colours::white, {colours::dark_grey, 0.6});
    drawing.draw_text(
        {box.centre().x, box.top + 7},
        truncate_to_width(levels.get_string(0, schema::network_nodes.node), box.width() - 4, small_font_size),
        {.align = Align::centre, .bold = true});
    const std::vector<Colour> level_colours = assign_level_colours(levels.get_strings(schema::network_nodes.level));
    for (size_t k = 0; k < levels.row_count(); ++k) {
        const double y = box.top + 17 + 9 * k;
        const double probability = levels.get_number(k, schema::network_nodes.probability);
        drawing.draw_rectangle({box.left + 2, y - 4, box.left + 2 + probability * (box.width() - 4), y + 4},
                               level_colours[k].make_tint(0.35));
        drawing.draw_text({box.left + 4, y}, truncate_to_width(levels.get_string(k, schema::network_nodes.level),
                                                               box.width() - 26, small_font_size));
        drawing.draw_text({box.right - 4, y}, format_fixed(100 * probability, 0) + "%", {.align = Align::right});
    }
}

void draw_network_arrow(Drawing& drawing, Point from, Point to) {
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    const Point head_vector{4 * (to.x - from.x) / length, 4 * (to.y - from.y) / length};
    const Point base{to.x - head_vector.x, to.y - head_vector.y};
    drawing.draw_line(from, base, {colours::dark_grey, 0.6});
    drawing.draw_polygon({to,
                          {base.x - head_vector.y / 2.5, base.y + head_vector.x / 2.5},
                          {base.x + head_vector.y / 2.5, base.y - head_vector.x / 2.5}},
                         colours::dark_grey);
}
}  // namespace

Drawing draw_network_diagram(const Table& levels, const Table& edges) {
    const Names nodes = levels.get_unique_strings(schema::network_nodes.node);
    std::vector<Box> boxes(nodes.size());
    Drawing drawing{wide_column_width, 4};
    for (size_t depth = 0; depth <= std::ranges::max(levels.numbers(schema::network_nodes.depth)); ++depth) {
        const Names layer_nodes = levels.filter_rows(schema::network_nodes.depth, std::to_string(depth))
                                      .get_unique_strings(schema::network_nodes.node);
        const double slot_width = drawing.width / layer_nodes.size();
        const double half_width = std::min(35.0, 0.46 * slot_width);
        const double top = drawing.height + (depth > 0 ? 26 : 0);
        for (size_t k = 0; k < layer_nodes.size(); ++k) {
            const double bottom =
                top + 14 + 9 * levels.filter_rows(schema::network_nodes.node, layer_nodes[k]).row_count();
            boxes[NameIndex(nodes).find(layer_nodes[k])] = {(k + 0.5) * slot_width - half_width, top,
                                                            (k + 0.5) * slot_width + half_width, bottom};
            drawing.height = std::max(drawing.height, bottom + 4);
        }
    }
    for (size_t row = 0; row < edges.row_count(); ++row) {
        const Box& from = boxes[NameIndex(nodes).find(edges.get_string(row, schema::network_edges.from))];
        const Box& to = boxes[NameIndex(nodes).find(edges.get_string(row, schema::network_edges.to))];
        const double x_offset = std::clamp((from.centre().x - to.centre().x) / 6, -0.4 * to.width(), 0.4 * to.width());
        draw_network_arrow(drawing, {from.centre().x, from.bottom}, {to.centre().x + x_offset, to.top});
    }
    for (size_t k = 0; k < nodes.size(); ++k)
        draw_network_node(drawing, boxes[k], levels.filter_rows(schema::network_nodes.node, nodes[k]));
    return drawing;
}
}  // namespace progsig
