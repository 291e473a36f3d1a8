#include "report/charts/heat_map.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/names.hpp"
#include "report/charts/dendrogram.hpp"
#include "report/plot/number_formatting.hpp"

namespace progsig {
namespace {
constexpr double track_pitch = 8;
constexpr double heat_dendrogram_size = 26;
constexpr double heat_label_gap = 3;
constexpr double heat_title_height = body_font_size * line_height + 2;

/// Returns the range of cells [first, second) that `pixel` covers when `pixel_count` pixels span `cell_count`.
std::pair<size_t, size_t> get_pixel_cell_range(size_t pixel, size_t pixel_count, size_t cell_count) {
    const size_t first = pixel * cell_count / pixel_count;
    return {first, std::max(first + 1, (pixel + 1) * cell_count / pixel_count)};
}

/// Upsamples to at least `min_pixels`, because some viewers blur a small image.
size_t compute_pixel_count(size_t cell_count, size_t min_pixels, size_t max_pixels) {
    return cell_count > max_pixels ? max_pixels : cell_count * ((min_pixels + cell_count - 1) / cell_count);
}

Drawing::Image rasterise_heat_map(const Matrix& values, const ColourScale& scale, const Box& area) {
    const size_t row_count = compute_pixel_count(values.row_count(), 160, 400);
    Drawing::Image image{area, compute_pixel_count(values.column_count(), 200, 800), {}};
    image.pixels.resize(row_count * image.column_count);
    for (size_t x = 0; x < image.column_count; ++x) {
        const auto [left, right] = get_pixel_cell_range(x, image.column_count, values.column_count());
        size_t last_top = invalid_index;
        Colour colour;
        for (size_t y = 0; y < row_count; ++y) {
            const auto [top, bottom] = get_pixel_cell_range(y, row_count, values.row_count());
            if (std::exchange(last_top, top) != top) {
                double total = 0;
                double count = 0;
                for (size_t j = left; j < right; ++j)
                    for (size_t i = top; i < bottom; ++i)
                        if (!std::isnan(values(i, j))) total += values(i, j), ++count;
                colour = scale.map_value(count > 0 ? total / count : missing);
            }
            image.pixels[y * image.column_count + x] = colour.rgb;
        }
    }
    return image;
}

class HeatMapPainter {
public:
    explicit HeatMapPainter(HeatMap map) : map_(std::move(map)) {
        map_.scale = map_.scale.resolve_limits(map_.values.values());
        legend.add(map_.scale);
        size_t next_series = 0;
        for (HeatTrack& track : map_.tracks)
            if (track.colours.empty()) assign_track_colours(track, next_series);
        if (map_.format_cell && map_.values.values().size() <= max_vector_cells)
            for (size_t j = 0; j < column_count(); ++j)
                for (size_t i = 0; i < row_count(); ++i) {
                    texts_.push_back(map_.format_cell(i, j));
                    cell_text_width =
                        std::max(cell_text_width, measure_text_width(texts_.back().text, small_font_size, true) + 3);
                }
    }

    Legend legend;
    double cell_text_width = 0;  // minimum cell width that fits every cell text

    [[nodiscard]] Margins compute_margins(const PanelSpace& space) const {
        Margins margins{measure_label_margin(space) + (map_.row_title.empty() ? 0 : heat_title_height),
                        map_.tracks.size() * track_pitch + 2, 1, map_.column_title.empty() ? 1 : heat_title_height + 1};
        if (!map_.column_merge_heights.empty()) margins.top += heat_dendrogram_size;
        if (!map_.row_merge_heights.empty()) margins.right += heat_dendrogram_size;
        if (has_column_labels(space)) {
            const SlotLabels labels(map_.column_names, space.width / column_count());
            margins.bottom += heat_label_gap + labels.height();
            margins.left = std::max(margins.left, labels.overhang() - space.width / column_count() / 2);
        }
        return margins;
    }

    void draw(Drawing& drawing, const Box& area, const PanelSpace& space) const {
        if (map_.values.values().empty())
            return drawing.draw_text(area.centre(), "No data", {body_font_size, Align::centre});
        draw_cells(drawing, area);
        draw_tracks(drawing, area, space);
        const double dendrogram_bottom = area.top - map_.tracks.size() * track_pitch - 2;
        draw_dendrogram(drawing, map_.column_merge_heights,
                        {area.left, dendrogram_bottom - heat_dendrogram_size, area.right, dendrogram_bottom});
        draw_dendrogram(drawing, map_.row_merge_heights,
                        {area.right + 1, area.top, area.right + heat_dendrogram_size, area.bottom}, true);
        for (size_t i = 0; has_row_labels(space) && i < map_.row_names.size(); ++i) {
            const bool bold =
                std::find(map_.bold_row_indices.begin(), map_.bold_row_indices.end(), i) != map_.bold_row_indices.end();
            drawing.draw_text({area.left - heat_label_gap, get_cell_box(area, i, 0).centre().y},
                              truncate_to_width(map_.row_names[i], space.label_width, small_font_size, bold),
                              {small_font_size, Align::right, bold});
        }
        if (has_column_labels(space))
            SlotLabels(map_.column_names, space.width / column_count())
                .draw(drawing, {get_cell_box(area, 0, 0).centre().x, area.bottom + heat_label_gap});
        drawing.draw_text({area.left - measure_label_margin(space) - heat_title_height / 2, area.centre().y},
                          truncate_to_width(map_.row_title, area.height() + 10, body_font_size),
                          {.size = body_font_size, .align = Align::centre, .angle = 90});
        drawing.draw_text({area.centre().x, area.bottom + compute_margins(space).bottom - heat_title_height / 2},
                          truncate_to_width(map_.column_title, area.width() + 10, body_font_size),
                          {body_font_size, Align::centre});
    }

private:
    static constexpr size_t max_vector_cells = 3000;
    [[nodiscard]] size_t row_count() const { return map_.values.row_count(); }
    [[nodiscard]] size_t column_count() const { return map_.values.column_count(); }
    [[nodiscard]] bool has_row_labels(const PanelSpace& space) const {
        return space.height >= row_count() * small_font_size;
    }
    [[nodiscard]] bool has_column_labels(const PanelSpace& space) const {
        return !map_.column_names.empty() && space.width >= column_count() * small_font_size;
    }
    [[nodiscard]] double measure_label_margin(const PanelSpace& space) const {
        double width = measure_max_text_width(get_names(map_.tracks), small_font_size, true);
        if (has_row_labels(space))
            width = std::max({width, measure_max_text_width(map_.row_names, small_font_size),
                              measure_max_text_width(select_elements(map_.row_names, map_.bold_row_indices),
                                                     small_font_size, true)});
        return std::min(width, space.label_width) + heat_label_gap;
    }
    [[nodiscard]] Box get_cell_box(const Box& area, size_t row, size_t column) const {
        const double width = area.width() / column_count();
        const double height = area.height() / row_count();
        return {area.left + column * width, area.top + row * height, area.left + (column + 1) * width,
                area.top + (row + 1) * height};
    }

    void assign_track_colours(HeatTrack& track, size_t& next_series) {
        if (track.levels.empty()) {
            const ColourScale scale = ColourScale{track.name}.resolve_limits(track.numbers);
            for (const double number : track.numbers) track.colours.push_back(scale.map_value(number));
            return legend.add(scale);
        }
        Names levels = compute_name_union(track.levels, {});
        std::sort(levels.begin(), levels.end());
        if (levels == Names{"high", "low"}) std::swap(levels[0], levels[1]);
        const std::vector<Colour> palette = assign_level_colours(levels, next_series);
        next_series += levels.size();
        track.colours = select_elements(palette, NameIndex(levels).find_each(track.levels));
        legend.add(levels, palette, Symbol::square, track.name);
    }

    void draw_cells(Drawing& drawing, const Box& area) const {
        const Box first_cell = get_cell_box(area, 0, 0);
        if (row_count() * column_count() > max_vector_cells || std::min(first_cell.width(), first_cell.height()) < 4)
            return drawing.draw_image(rasterise_heat_map(map_.values, map_.scale, area));
        for (size_t j = 0; j < column_count(); ++j)
            for (size_t i = 0; i < row_count(); ++i) {
                const Box box = get_cell_box(area, i, j);
                drawing.draw_rectangle({box.left + 0.2, box.top + 0.2, box.right - 0.2, box.bottom - 0.2},
                                       map_.scale.map_value(map_.values(i, j)));
            }
        if (first_cell.width() < cell_text_width - 2 || first_cell.height() < small_font_size) return;
        for (size_t k = 0; k < texts_.size(); ++k)
            drawing.draw_text(get_cell_box(area, k % row_count(), k / row_count()).centre(), texts_[k].text,
                              {small_font_size, Align::centre, texts_[k].bold,
                               map_.scale.map_value(map_.values.values()[k]).get_contrast_colour()});
    }

    void draw_tracks(Drawing& drawing, const Box& area, const PanelSpace& space) const {
        double top = area.top - map_.tracks.size() * track_pitch - 1;
        for (const HeatTrack& track : map_.tracks) {
            const Box strip{area.left, top, area.right, top + track_pitch - 1.5};
            const size_t count = track.colours.size();
            draw_colour_strip(drawing, strip, track.colours, count == 0 ? 0 : compute_pixel_count(count, 800, 2000));
            drawing.draw_text({area.left - heat_label_gap, strip.centre().y},
                              truncate_to_width(track.name, space.label_width, small_font_size, true),
                              {small_font_size, Align::right, true});
            top += track_pitch;
        }
    }

    HeatMap map_;
    std::vector<HeatCellText> texts_;  // column by column
};
}  // namespace

HeatMap& HeatMap::show_values(int decimals) {
    format_cell = [cell_values = values, decimals](size_t row, size_t column) {
        return HeatCellText{format_fixed(cell_values(row, column), decimals)};
    };
    return *this;
}

HeatMap& HeatMap::show_significance(Matrix fdr, std::string marker, std::function<std::string(double)> format_value) {
    format_cell = [cell_values = values, fdr = std::move(fdr), marker = std::move(marker),
                   format_value = std::move(format_value)](size_t row, size_t column) {
        const bool is_significant = fdr(row, column) < 0.05;
        return HeatCellText{format_value(cell_values(row, column)) + (is_significant ? marker : ""), is_significant};
    };
    return *this;
}

void draw_colour_strip(Drawing& drawing, const Box& box, std::span<const Colour> strip_colours, size_t pixel_count) {
    Drawing::Image image{box, pixel_count, {}};
    for (size_t x = 0; x < pixel_count; ++x)
        image.pixels.push_back(strip_colours[x * strip_colours.size() / pixel_count].rgb);
    drawing.draw_image(std::move(image));
}

HeatMap::operator Panel() const {
    const auto painter = std::make_shared<const HeatMapPainter>(*this);
    const double row_count = std::max(values.row_count(), size_t{1});
    const double column_count = std::max(values.column_count(), size_t{1});
    const double default_height = row_count > 85 ? 300 : row_count * std::clamp(170 / row_count, 7.2, 18.0);
    Panel panel{title, height > 0 ? height : default_height};
    panel.min_width = std::min(column_count * std::max(7.2, painter->cell_text_width), 400.0);
    panel.max_width = std::max(column_count * std::max(34.0, painter->cell_text_width), 60.0);
    panel.legend = painter->legend;
    panel.compute_margins = [painter](const PanelSpace& space) { return painter->compute_margins(space); };
    panel.draw = [painter](Drawing& drawing, const Box& area, const PanelSpace& space) {
        painter->draw(drawing, area, space);
    };
    return panel;
}

HeatMap make_heat_map(const Table& table, ColumnSpec row, ColumnSpec column, Column<double> value, ColourScale scale,
                      const Names& first_rows, const Names& first_columns) {
    const RowGroups rows(table, row, first_rows);
    const RowGroups columns(table, column, first_columns);
    HeatMap map{Matrix(rows.levels.size(), columns.levels.size(), missing), rows.levels, columns.levels,
                std::move(scale)};
    const Vector numbers = table.numbers(value);
    for (size_t i = 0; i < numbers.size(); ++i)
        map.values(rows.level_indices[i], columns.level_indices[i]) = numbers[i];
    return map;
}
}  // namespace progsig
