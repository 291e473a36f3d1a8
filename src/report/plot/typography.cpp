#include "report/plot/typography.hpp"

#include <cairo.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <memory>

#include "core/text.hpp"
#include "report/plot/fonts.hpp"

namespace progsig {
namespace {
std::u32string decode_printable_text(std::string_view text) {
    std::u32string code_points = boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size());
    std::replace_if(
        code_points.begin(), code_points.end(),
        [](char32_t c) { return c < 0x20 || c == 0x7f || (c >= 0xfdd0 && c <= 0xfdef) || (c & 0xfffeU) == 0xfffe; },
        U' ');
    return code_points;
}

std::string encode_code_points(const std::u32string& code_points) {
    return boost::locale::conv::utf_to_utf<char>(code_points);
}

using ScaledFont = std::unique_ptr<cairo_scaled_font_t, void (*)(cairo_scaled_font_t*)>;
constexpr double measurement_font_size = 256;

ScaledFont create_unhinted_font(const char* family, cairo_font_weight_t weight) {
    cairo_font_face_t* face = cairo_toy_font_face_create(family, CAIRO_FONT_SLANT_NORMAL, weight);
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    const cairo_matrix_t size{measurement_font_size, 0, 0, measurement_font_size, 0, 0};
    const cairo_matrix_t identity{1, 0, 0, 1, 0, 0};
    ScaledFont font(cairo_scaled_font_create(face, &size, &identity, options), cairo_scaled_font_destroy);
    cairo_font_options_destroy(options);
    cairo_font_face_destroy(face);
    return font;
}

double measure_glyph_advance(const ScaledFont& font, char32_t code_point) {
    cairo_text_extents_t extents;
    cairo_scaled_font_text_extents(font.get(), encode_code_points({code_point}).c_str(), &extents);
    return extents.x_advance / measurement_font_size;
}

/// Unhinted advances of one font weight, in ems.
class FontMetrics {
public:
    explicit FontMetrics(cairo_font_weight_t weight)
        : weight_(weight), font_(create_unhinted_font(figure_font, weight)) {
        for (char32_t code_point = U' '; code_point < ascii_advances_.size(); ++code_point)
            ascii_advances_[code_point] = measure_glyph_advance(font_, code_point);
    }

    [[nodiscard]] double get_advance(char32_t code_point) const {
        if (code_point < ascii_advances_.size()) return ascii_advances_[code_point];
        // East Asian characters are one em wide in any font.
        if (code_point >= 0x2e80) return 1;
        const std::string& family = find_font_family(code_point);
        return family.empty() || family == figure_font
                   ? measure_glyph_advance(font_, code_point)
                   : measure_glyph_advance(create_unhinted_font(family.c_str(), weight_), code_point);
    }

private:
    cairo_font_weight_t weight_;
    ScaledFont font_;
    std::array<double, 127> ascii_advances_{};
};

const FontMetrics& get_font_metrics(bool bold) {
    static const FontMetrics regular_metrics(CAIRO_FONT_WEIGHT_NORMAL);
    static const FontMetrics bold_metrics(CAIRO_FONT_WEIGHT_BOLD);
    return bold ? bold_metrics : regular_metrics;
}
}  // namespace

std::string sanitise_text(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
    return encode_code_points(decode_printable_text(text));
}

std::string escape_markup(std::string_view text) {
    std::string result;
    for (const char character : sanitise_text(text)) {
        if (character == '&')
            result += "&amp;";
        else if (character == '<')
            result += "&lt;";
        else if (character == '>')
            result += "&gt;";
        else if (character == '"')
            result += "&quot;";
        else
            result += character;
    }
    return result;
}

std::vector<FontRun> split_font_runs(std::string_view text) {
    std::vector<FontRun> runs;
    for (const char32_t code_point : decode_printable_text(text)) {
        const std::string& font = find_font_family(code_point);
        if (runs.empty() || runs.back().font != font) runs.push_back({font});
        runs.back().text += encode_code_points({code_point});
    }
    return runs;
}

double measure_text_width(std::string_view text, double size, bool bold) {
    const FontMetrics& metrics = get_font_metrics(bold);
    double ems = 0;
    for (const char32_t code_point : decode_printable_text(text)) ems += metrics.get_advance(code_point);
    return ems * size;
}

double measure_max_text_width(const Names& texts, double size, bool bold) {
    double width = 0;
    for (const std::string& text : texts) width = std::max(width, measure_text_width(text, size, bold));
    return width;
}

std::string truncate_to_width(std::string_view text, double width, double size, bool bold) {
    if (measure_text_width(text, size, bold) <= width + 1e-6) return std::string(text);
    const FontMetrics& metrics = get_font_metrics(bold);
    const std::u32string code_points = decode_printable_text(text);
    double remaining_ems = width / size - metrics.get_advance(U'…');
    size_t head_length = 0;
    size_t tail_length = 0;
    while (head_length + tail_length < code_points.size()) {
        const bool from_end = head_length > 2 * tail_length + 1;
        remaining_ems -=
            metrics.get_advance(code_points[from_end ? code_points.size() - 1 - tail_length : head_length]);
        if (remaining_ems < 0) break;
        ++(from_end ? tail_length : head_length);
    }
    return encode_code_points(code_points.substr(0, head_length) + U'…' +
                              code_points.substr(code_points.size() - tail_length));
}

Names wrap_to_width(std::string_view text, double width, double size, size_t max_lines, bool bold) {
    Names lines;
    for (const std::string& word : split_string(text, ' ')) {
        if (word.empty()) continue;
        if (!lines.empty() &&
            (lines.size() == max_lines || measure_text_width(lines.back() + " " + word, size, bold) <= width))
            lines.back() += " " + word;
        else
            lines.push_back(word);
    }
    for (std::string& line : lines) line = truncate_to_width(line, width, size, bold);
    return lines;
}
}  // namespace progsig
