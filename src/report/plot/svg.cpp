#include <openssl/evp.h>

#include "core/format.hpp"
#include "report/plot/drawing.hpp"

namespace progsig {
namespace {
double round_to_hundredths(double length) {
    return std::round(length * 100) / 100 + 0.0;
}

std::string format_svg_paint(std::string_view property, Colour colour) {
    if (colour.opacity == 0) return format_text(R"( {}="none")", property);
    std::string paint = format_text(R"( {}="#{:06x}")", property, colour.rgb);
    if (colour.opacity < 1) paint += format_text(R"( {}-opacity="{}")", property, round_to_hundredths(colour.opacity));
    return paint;
}

std::string encode_base64(const std::string& bytes) {
    std::string text(4 * (bytes.size() / 3 + 1) + 1, '\0');
    text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                                reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
    return text;
}

struct SvgWriter {
    std::string out;

    void append_path_command(char command, Point to) {
        out += format_text("{}{} {}", command, round_to_hundredths(to.x), round_to_hundredths(to.y));
    }

    void operator()(const Drawing::Path& path) {
        out += "<path d=\"";
        for (const std::vector<Point>& subpath : path.subpaths) {
            append_path_command('M', subpath.front());
            for (size_t i = 1; i < subpath.size(); ++i) {
                if (subpath[i].y == subpath[i - 1].y)
                    out += format_text("H{}", round_to_hundredths(subpath[i].x));
                else if (subpath[i].x == subpath[i - 1].x)
                    out += format_text("V{}", round_to_hundredths(subpath[i].y));
                else
                    append_path_command('L', subpath[i]);
            }
            if (path.closed) out += 'Z';
        }
        out += '"' + format_svg_paint("fill", path.fill);
        if (path.stroke.colour.opacity > 0) {
            out += format_svg_paint("stroke", path.stroke.colour);
            out += format_text(R"( stroke-width="{}")", round_to_hundredths(path.stroke.width));
            if (path.stroke.dashed) out += format_text(R"( stroke-dasharray="{}")", dash_length);
        }
        out += "/>\n";
    }

    // A dot is a near-zero-length stroke with round caps: a quarter of the bytes of a circle element.
    void operator()(const Drawing::Dots& dots) {
        out += "<path d=\"";
        for (const Point& centre : dots.centres) {
            append_path_command('M', centre);
            out += "h.01";
        }
        out += format_text("\" fill=\"none\"{} stroke-width=\"{}\" stroke-linecap=\"round\"/>\n",
                           format_svg_paint("stroke", dots.colour), round_to_hundredths(2 * dots.radius));
    }

    void operator()(const Drawing::Text& text) {
        const TextStyle& style = text.style;
        const double x = round_to_hundredths(text.baseline.x);
        const double y = round_to_hundredths(text.baseline.y);
        out += format_text(R"(<text x="{}" y="{}" font-size="{}")", x, y, round_to_hundredths(style.size));
        if (style.align != Align::left)
            out += style.align == Align::centre ? R"( text-anchor="middle")" : R"( text-anchor="end")";
        if (style.bold) out += R"( font-weight="bold")";
        if (style.colour != colours::black) out += format_svg_paint("fill", style.colour);
        if (style.angle != 0)
            out += format_text(" transform=\"rotate({} {} {})\"", round_to_hundredths(-style.angle), x, y);
        out += format_text(">{}</text>\n", escape_markup(text.text));
    }

    void operator()(const Drawing::Image& image) {
        out += format_text(
            "<image x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" preserveAspectRatio=\"none\" "
            "image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" "
            "xlink:href=\"data:image/png;base64,{}\"/>\n",
            round_to_hundredths(image.box.left), round_to_hundredths(image.box.top),
            round_to_hundredths(image.box.width()), round_to_hundredths(image.box.height()),
            encode_base64(render_png(image)));
    }
};
}  // namespace

std::string render_svg(const Drawing& drawing) {
    SvgWriter writer{format_text(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{0:.1f}mm\" "
        "height=\"{1:.1f}mm\" viewBox=\"0 0 {2} {3}\" font-family=\"{4},'Liberation Sans',Helvetica,sans-serif\" "
        "stroke-linejoin=\"round\" text-rendering=\"geometricPrecision\">\n"
        "<rect width=\"{2}\" height=\"{3}\" fill=\"#ffffff\"/>\n",
        drawing.width / millimetre, drawing.height / millimetre, round_to_hundredths(drawing.width),
        round_to_hundredths(drawing.height), figure_font)};
    for (const Drawing::Shape& shape : drawing.shapes) std::visit(writer, shape);
    return writer.out + "</svg>\n";
}
}  // namespace progsig
