#include <cairo-pdf.h>
#include <cairo.h>

#include <algorithm>
#include <memory>
#include <numbers>

#include "core/errors.hpp"
#include "report/plot/drawing.hpp"

namespace progsig {
namespace {
using Surface = std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)>;

void check_cairo(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) throw Error("cairo: {}", cairo_status_to_string(status));
}

cairo_status_t append_bytes(void* buffer, const unsigned char* bytes, unsigned length) {
    static_cast<std::string*>(buffer)->append(reinterpret_cast<const char*>(bytes), length);
    return CAIRO_STATUS_SUCCESS;
}

Surface create_image_surface(size_t column_count, size_t row_count) {
    Surface surface(
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(column_count), static_cast<int>(row_count)),
        cairo_surface_destroy);
    check_cairo(cairo_surface_status(surface.get()));
    return surface;
}

Surface to_cairo_surface(const Drawing::Image& image) {
    Surface surface = create_image_surface(image.column_count, image.pixels.size() / image.column_count);
    std::copy(image.pixels.begin(), image.pixels.end(),
              reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(surface.get())));
    cairo_surface_mark_dirty(surface.get());
    return surface;
}

std::string encode_png(const Surface& surface) {
    std::string bytes;
    check_cairo(cairo_surface_write_to_png_stream(surface.get(), append_bytes, &bytes));
    return bytes;
}

struct CairoPainter {
    cairo_t* context;

    void set_colour(Colour colour) const {
        const auto get_component = [&](unsigned shift) { return ((colour.rgb >> shift) & 0xffU) / 255.0; };
        cairo_set_source_rgba(context, get_component(16), get_component(8), get_component(0), colour.opacity);
    }

    void operator()(const Drawing::Path& path) const {
        for (const std::vector<Point>& subpath : path.subpaths) {
            cairo_new_sub_path(context);
            for (const Point& point : subpath) cairo_line_to(context, point.x, point.y);
            if (path.closed) cairo_close_path(context);
        }
        if (path.fill.opacity > 0) {
            set_colour(path.fill);
            cairo_fill_preserve(context);
        }
        if (path.stroke.colour.opacity > 0) {
            set_colour(path.stroke.colour);
            cairo_set_line_width(context, path.stroke.width);
            cairo_set_dash(context, &dash_length, path.stroke.dashed ? 1 : 0, 0);
            cairo_stroke(context);
        }
    }

    void operator()(const Drawing::Dots& dots) const {
        for (const Point& centre : dots.centres) {
            cairo_move_to(context, centre.x, centre.y);
            cairo_rel_line_to(context, 0.01, 0);
        }
        set_colour(dots.colour);
        cairo_set_line_width(context, 2 * dots.radius);
        cairo_set_line_cap(context, CAIRO_LINE_CAP_ROUND);
        cairo_stroke(context);
    }

    void operator()(const Drawing::Text& text) const {
        const TextStyle& style = text.style;
        cairo_set_font_size(context, style.size);
        cairo_translate(context, text.baseline.x, text.baseline.y);
        cairo_rotate(context, -style.angle * std::numbers::pi / 180);
        set_colour(style.colour);
        double x_offset = text.compute_start_offset();
        for (const FontRun& run : split_font_runs(text.text)) {
            cairo_select_font_face(context, run.font.empty() ? figure_font : run.font.c_str(), CAIRO_FONT_SLANT_NORMAL,
                                   style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
            cairo_move_to(context, x_offset, 0);
            cairo_show_text(context, run.text.c_str());
            x_offset += measure_text_width(run.text, style.size, style.bold);
        }
    }

    void operator()(const Drawing::Image& image) const {
        const Surface pixels = to_cairo_surface(image);
        const int column_count = cairo_image_surface_get_width(pixels.get());
        const int row_count = cairo_image_surface_get_height(pixels.get());
        cairo_translate(context, image.box.left, image.box.top);
        cairo_scale(context, image.box.width() / column_count, image.box.height() / row_count);
        cairo_set_source_surface(context, pixels.get(), 0, 0);
        cairo_pattern_set_filter(cairo_get_source(context), CAIRO_FILTER_NEAREST);
        cairo_paint(context);
    }
};

void paint_drawing(const Surface& surface, const Drawing& drawing) {
    const std::unique_ptr<cairo_t, void (*)(cairo_t*)> context(cairo_create(surface.get()), cairo_destroy);
    const CairoPainter painter{context.get()};
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(painter.context, options);
    cairo_font_options_destroy(options);
    painter.set_colour(colours::white);
    cairo_paint(painter.context);
    cairo_set_line_join(painter.context, CAIRO_LINE_JOIN_ROUND);
    for (const Drawing::Shape& shape : drawing.shapes) {
        cairo_save(painter.context);
        cairo_new_path(painter.context);
        std::visit(painter, shape);
        cairo_restore(painter.context);
    }
    check_cairo(cairo_status(painter.context));
}
}  // namespace

std::string render_pdf(std::span<const Drawing> pages) {
    std::string bytes;
    const Surface surface(cairo_pdf_surface_create_for_stream(append_bytes, &bytes, pages[0].width, pages[0].height),
                          cairo_surface_destroy);
    // cairo 1.18 would write PDF 1.7, which pdfLaTeX warns about by default.
    cairo_pdf_surface_restrict_to_version(surface.get(), CAIRO_PDF_VERSION_1_4);
    cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");
    for (const Drawing& page : pages) {
        paint_drawing(surface, page);
        cairo_surface_show_page(surface.get());
    }
    cairo_surface_finish(surface.get());
    check_cairo(cairo_surface_status(surface.get()));
    return bytes;
}

std::string render_pdf(const Drawing& drawing) {
    return render_pdf(std::span(&drawing, 1));
}

std::string render_png(const Drawing::Image& image) {
    return encode_png(to_cairo_surface(image));
}
}  // namespace progsig
