#pragma once
#include <variant>

#include "report/plot/colour.hpp"
#include "report/plot/typography.hpp"

namespace progsig {
/// From the top left of the figure; y grows downwards.
struct Point {
    double x = 0;
    double y = 0;
};

struct Box {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
    [[nodiscard]] double width() const { return right - left; }
    [[nodiscard]] double height() const { return bottom - top; }
    [[nodiscard]] Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    [[nodiscard]] bool overlaps(const Box& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
};

struct Stroke {
    Colour colour = colours::black;
    double width = 0.5;
    bool dashed = false;
    bool operator==(const Stroke&) const = default;
};
inline constexpr Stroke no_stroke{colours::none};
/// For a line of no effect or of perfect agreement.
inline constexpr Stroke reference_stroke{colours::grey, 0.5, true};
/// For a selected value, such as a penalty or a cut-off.
inline constexpr Stroke selected_value_stroke{colours::black, 0.5, true};
inline constexpr double dash_length = 2.5;

enum class Align { left, centre, right };

struct TextStyle {
    double size = small_font_size;
    Align align = Align::left;
    bool bold = false;
    Colour colour = colours::black;
    double angle = 0;  // degrees anticlockwise about the anchor
};

/// A figure as a list of shapes in painting order. Shapes with a non-finite coordinate are omitted.
class Drawing {
public:
    struct Path {
        std::vector<std::vector<Point>> subpaths;
        bool closed = false;
        Colour fill = colours::none;
        Stroke stroke;
    };
    struct Dots {
        std::vector<Point> centres;
        double radius = 1;
        Colour colour;
    };
    struct Text {
        Point baseline;  // the point of the baseline that `style.align` refers to
        std::string text;
        TextStyle style;
        /// Returns the offset of the first glyph from `baseline`, in the text direction.
        [[nodiscard]] double compute_start_offset() const;
        /// Returns the axis-aligned bounding box of the glyphs.
        [[nodiscard]] Box compute_bounds() const;
    };
    struct Image {
        Box box;
        size_t column_count = 0;
        std::vector<std::uint32_t> pixels;  // 0xRRGGBB, row by row from the top
    };
    using Shape = std::variant<Path, Dots, Text, Image>;

    double width = 0;
    double height = 0;
    std::vector<Shape> shapes;

    void draw_line(Point from, Point to, const Stroke& stroke = {});
    /// Like `draw_dots`, drops detail below print resolution, so file size depends on area and not on point count.
    void draw_polyline(const std::vector<Point>& points, const Stroke& stroke);
    void draw_polygon(const std::vector<Point>& points, Colour fill, const Stroke& stroke = no_stroke);
    void draw_rectangle(const Box& box, Colour fill, const Stroke& stroke = no_stroke);
    void draw_dots(const std::vector<Point>& centres, double radius, Colour colour);
    /// Draws one line of text, with its cap height vertically centred on `anchor`.
    void draw_text(Point anchor, std::string_view text, const TextStyle& style = {});
    /// Draws `lines` as a block centred on `anchor`, perpendicular to the text direction.
    void draw_text_lines(Point anchor, const Names& lines, const TextStyle& style = {});
    void draw_image(Image image);
    /// Copies another drawing, with its top left at `corner`.
    void embed_drawing(const Drawing& other, Point corner);

private:
    void add_subpath(std::vector<Point> points, bool closed, Colour fill, const Stroke& stroke, bool may_merge);
};

/// Replaces red with `high` and blue with `low` ("#RRGGBB", or empty for no change), including their tints.
/// Colour scales are unaffected.
void replace_colours(Drawing& drawing, std::string_view high, std::string_view low);

/// Uses text elements and no ids, so that one HTML page can embed several drawings.
[[nodiscard]] std::string render_svg(const Drawing& drawing);
/// With embedded fonts and no date.
[[nodiscard]] std::string render_pdf(const Drawing& drawing);
/// All pages have the size of the first.
[[nodiscard]] std::string render_pdf(std::span<const Drawing> pages);
[[nodiscard]] std::string render_png(const Drawing::Image& image);
}  // namespace progsig
