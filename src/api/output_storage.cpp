#include "api/output_storage.hpp"

#include <algorithm>

#include "io/model_file.hpp"

namespace progsig {
namespace {
std::uint32_t pack_rgba(Colour colour) {
    return colour.rgb << 8U | static_cast<std::uint32_t>(std::lround(255 * colour.opacity));
}
}  // namespace

template <class Element>
Element* OutputStorage::allocate_array(size_t count) {
    if (count == 0) return nullptr;
    Element* const elements = std::pmr::polymorphic_allocator<Element>(&memory_).allocate(count);
    std::uninitialized_value_construct_n(elements, count);
    return elements;
}

template <class Items, class Convert>
auto OutputStorage::export_array(const Items& items, Convert convert) {
    auto* const elements = allocate_array<std::decay_t<decltype(std::invoke(convert, items[0]))>>(items.size());
    std::ranges::transform(items, elements, convert);
    return elements;
}

const char* OutputStorage::export_string(std::string_view text) {
    char* const copy = allocate_array<char>(text.size() + 1);
    std::ranges::copy(text, copy);
    return copy;
}

progsig_table OutputStorage::export_table(std::string_view name, const Table& table) {
    const size_t row_count = table.row_count();
    const Names& column_names = table.column_names();
    const auto export_column = [&](size_t j) {
        auto* const numbers = allocate_array<double>(row_count);
        const char** strings = nullptr;
        for (size_t row = 0; row < row_count; ++row) {
            const Cell& cell = table.get_cell(row, j);
            numbers[row] = cell.number();
            if (!cell.is_text()) continue;
            if (strings == nullptr) strings = allocate_array<const char*>(row_count);
            strings[row] = export_string(cell.to_string());
        }
        return progsig_column{export_string(column_names[j]), numbers, strings};
    };
    return {export_string(name), row_count, column_names.size(),
            export_array(make_index_range(column_names.size()), export_column)};
}

progsig_results OutputStorage::export_results(const Results& results) {
    const auto export_named_table = [&](const Results::NamedTable& entry) {
        return export_table(entry.name, entry.table);
    };
    const auto export_note = [&](const Results::Note& note) {
        return progsig_note{export_string(note.section), note.is_warning ? PROGSIG_WARNING : PROGSIG_NOTE,
                            export_string(note.text)};
    };
    const auto export_method = [&](const Results::Method& method) {
        return progsig_method{
            export_string(method.title), export_string(method.text), method.references.size(),
            export_array(method.references, [&](const std::string& text) { return export_string(text); })};
    };
    return {results.tables.size(),  export_array(results.tables, export_named_table),
            results.notes.size(),   export_array(results.notes, export_note),
            results.methods.size(), export_array(results.methods, export_method)};
}

progsig_model OutputStorage::export_model(const Signature& signature) {
    const auto* linear = std::get_if<LinearScorer>(&signature.scorer);
    Table features({"feature", "coefficient", "importance"});
    for (size_t j = 0; j < signature.features.size(); ++j)
        features.add_row({signature.features[j].get_name(), linear != nullptr ? linear->coefficients[j] : missing,
                          j < signature.importance.size() ? signature.importance[j] : missing});
    return {export_string(format_model(signature)), export_string(signature.model),
            export_string(signature.outcome_name), signature.cut_off, export_table("features", features)};
}

progsig_shape OutputStorage::export_points(progsig_shape_kind kind, std::span<const Point> points) {
    return {kind, points.size(), export_array(points, &Point::x), export_array(points, &Point::y)};
}

progsig_shape OutputStorage::export_shape(const Drawing::Path& path) {
    std::vector<Point> points;
    for (const std::vector<Point>& subpath : path.subpaths) append(points, subpath);
    progsig_shape shape = export_points(path.closed ? PROGSIG_POLYGONS : PROGSIG_LINES, points);
    shape.colour = pack_rgba(path.stroke.colour);
    shape.path_count = path.subpaths.size();
    shape.path_lengths = export_array(path.subpaths, std::ranges::size);
    shape.fill = pack_rgba(path.fill);
    shape.line_width = path.stroke.width;
    shape.is_dashed = path.stroke.dashed;
    return shape;
}

progsig_shape OutputStorage::export_shape(const Drawing::Dots& dots) {
    progsig_shape shape = export_points(PROGSIG_DOTS, dots.centres);
    shape.colour = pack_rgba(dots.colour);
    shape.radius = dots.radius;
    return shape;
}

progsig_shape OutputStorage::export_shape(const Drawing::Text& text) {
    progsig_shape shape = export_points(PROGSIG_TEXT, {&text.baseline, 1});
    shape.colour = pack_rgba(text.style.colour);
    shape.text = export_string(text.text);
    shape.font_size = text.style.size;
    shape.alignment = static_cast<int>(text.style.align) / 2.0;
    shape.angle = text.style.angle;
    shape.is_bold = text.style.bold;
    return shape;
}

progsig_shape OutputStorage::export_shape(const Drawing::Image& image) {
    const Point centre = image.box.centre();
    progsig_shape shape = export_points(PROGSIG_IMAGE, {&centre, 1});
    shape.width = image.box.width();
    shape.height = image.box.height();
    shape.pixel_row_count = image.column_count == 0 ? 0 : image.pixels.size() / image.column_count;
    shape.pixel_column_count = image.column_count;
    shape.pixels = export_array(image.pixels, std::identity());
    return shape;
}

progsig_output OutputStorage::export_output(const CommandOutput& output) {
    progsig_figure* figure = nullptr;
    if (const Drawing& drawing = output.figure; !drawing.shapes.empty()) {
        const auto export_any_shape = [&](const Drawing::Shape& shape) {
            return std::visit([&](const auto& alternative) { return export_shape(alternative); }, shape);
        };
        figure = allocate_array<progsig_figure>(1);
        *figure = {drawing.width, drawing.height, drawing.shapes.size(),
                   export_array(drawing.shapes, export_any_shape)};
    }
    return {export_string(output.text),
            output.text.size(),
            export_results(output.results),
            export_string(output.main_table),
            output.models.size(),
            export_array(output.models, [&](const Signature& model) { return export_model(model); }),
            figure};
}
}  // namespace progsig
