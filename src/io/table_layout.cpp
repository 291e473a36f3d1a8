#include "io/table_layout.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/limits.hpp"

namespace progsig {
namespace {
constexpr size_t inspected_line_count = 60;

// GEO marks its metadata with ! and ^, and a line sep=; tells Excel the separator.
bool is_comment_line(const Line& line) {
    return line.text.starts_with('#') || line.text.starts_with('!') || line.text.starts_with('^') ||
           line.text.starts_with("```") || (line.text.starts_with("sep=") && line.text.size() == 5);
}

struct LineShape {
    size_t field_count = 0;
    size_t filled_count = 0;
    bool has_values = false;  // a number or NA, which is rare in a header
    bool ends_empty = false;
};

LineShape measure_line_shape(const Line& line, char separator) {
    const Fields fields = split_fields(line.text, separator);
    LineShape shape{fields.size(), 0, false, fields.back().empty()};
    for (const std::string_view field : fields) {
        if (field.empty()) continue;
        ++shape.filled_count;
        shape.has_values = shape.has_values || is_missing_text(field) || is_numeric_text(field);
    }
    return shape;
}

std::vector<LineShape> measure_line_shapes(std::span<const Line> lines, char separator) {
    std::vector<LineShape> shapes;
    for (const Line& line : lines) shapes.push_back(measure_line_shape(line, separator));
    return shapes;
}

/// Returns the most frequent field count (the larger on ties) and the number of lines that have it.
std::pair<size_t, size_t> find_modal_width(std::span<const LineShape> shapes) {
    std::map<size_t, size_t> line_counts_by_width;
    for (const LineShape& shape : shapes) ++line_counts_by_width[shape.field_count];
    return *std::max_element(line_counts_by_width.rbegin(), line_counts_by_width.rend(),
                             [](const auto& a, const auto& b) { return a.second < b.second; });
}

char find_separator(std::span<const Line> lines) {
    const size_t tabbed_count = std::count_if(
        lines.begin(), lines.end(), [](const Line& line) { return line.text.find('\t') != std::string_view::npos; });
    if (2 * tabbed_count >= lines.size()) return '\t';
    char best = '\t';
    size_t max_agreeing_count = 0;
    for (const char separator : {';', ','}) {
        const auto [width, agreeing_count] = find_modal_width(measure_line_shapes(lines, separator));
        if (width > 1 && agreeing_count > max_agreeing_count) {
            best = separator;
            max_agreeing_count = agreeing_count;
        }
    }
    if (max_agreeing_count > 0) return best;
    const std::vector<LineShape> spaced = measure_line_shapes(lines, ' ');
    const auto [width, agreeing_count] = find_modal_width(spaced);
    return width > 1 && agreeing_count + 1 >= lines.size() && spaced.back().has_values ? ' ' : '\t';
}

// Title lines have fewer filled cells than the header. So does a header without a label for the row names, but then the
// first full line contains values or resembles the following lines.
size_t find_header(std::span<const Line> lines, const std::vector<LineShape>& shapes) {
    const auto compare_filled_count = [](const LineShape& a, const LineShape& b) {
        return a.filled_count < b.filled_count;
    };
    const size_t fullest_index = std::max_element(shapes.begin(), shapes.end(), compare_filled_count) - shapes.begin();
    const bool after_gap = fullest_index > 0 && lines[fullest_index].number > lines[fullest_index - 1].number + 1;
    const bool before_values = fullest_index + 1 < shapes.size() && shapes[fullest_index + 1].has_values;
    const size_t width = find_modal_width(shapes).first;
    if (!shapes[fullest_index].has_values && (after_gap || before_values) && shapes[fullest_index].field_count <= width)
        return fullest_index;
    const size_t max_filled_count = std::min(shapes[fullest_index].filled_count, width);
    return std::find_if(shapes.begin(), shapes.end(),
                        [&](const LineShape& shape) {
                            return 2 * shape.filled_count > max_filled_count ||
                                   shape.filled_count + 1 >= max_filled_count;
                        }) -
           shapes.begin();
}

// Some tools write "#gene<TAB>..." as the header, and GEO's sample lines, transposed, start with "!Sample_".
bool is_commented_header(const Line& comment, const LineShape& next, char separator) {
    const LineShape shape = measure_line_shape(comment, separator);
    if (shape.field_count != next.field_count || shape.has_values) return false;
    if (!comment.text.starts_with("!Sample_")) return comment.text.starts_with('#') && next.has_values;
    return next.has_values || comment.text.substr(1).contains("!Sample_");
}

void check_line_limits(const Line& line, const std::string& source) {
    if (line.text.size() > 64 * max_feature_count)
        throw InputError("{}, row {}: the line exceeds the limit of 64 MB.", source, line.number);
    if (line.text.size() <= 2 * max_feature_count) return;
    for (const char separator : {'\t', ';', ',', ' '})
        if (static_cast<size_t>(std::count(line.text.begin(), line.text.end(), separator)) > 2 * max_feature_count)
            throw InputError("{}, row {}: the field count exceeds the limit of {}.", source, line.number,
                             format_count(max_feature_count, "feature"));
}

// In a spreadsheet, a table may start in the second or a later column.
void remove_leading_empty_columns(TableLayout& table) {
    size_t empty_count = 0;
    while (empty_count + 1 < table.header.size() && table.header[empty_count].empty()) ++empty_count;
    for (const Line& row : table.rows) empty_count = std::min(empty_count, row.text.find_first_not_of(table.separator));
    if (table.separator == ' ') return;
    table.header.erase(table.header.begin(), table.header.begin() + empty_count);
    for (Line& row : table.rows) row.text.remove_prefix(empty_count);
}
}  // namespace

std::string format_cell_location(std::string_view source, size_t line, std::string_view column) {
    return format_text("{}, row {}, column {}", source, line, quote_cell(column));
}

void TableLayout::split_row(size_t row, Fields& fields) const {
    split_fields(rows[row].text, separator, fields);
    while (fields.size() > header.size() && fields.back().empty()) fields.pop_back();
    if (fields.size() != header.size())
        throw InputError("{}, row {}: it has {} where the header in row {} has {}. {}", source, rows[row].number,
                         format_count(fields.size(), "field"), header_line, header.size(),
                         row + 1 == rows.size() && fields.size() < header.size()
                             ? "The file may be truncated, or this row may be a footnote."
                             : "Check for a missing or extra separator.");
}

TableLayout find_table(std::string_view text, const std::string& source) {
    return find_table(split_lines(text, source), source);
}

TableLayout find_table(std::vector<Line> lines, const std::string& source) {
    const size_t first = std::find_if_not(lines.begin(), lines.end(), is_comment_line) - lines.begin();
    if (first == lines.size()) throw InputError("{}: the file is empty, or contains only comments.", source);
    if (const std::string start = to_lower_case(lines[first].text.substr(0, 9));
        start == "<!doctype" || start.starts_with("<html"))
        throw InputError("{}: this is a web page, not a table. Download the file itself.", source);
    const std::span<const Line> leading_lines(&lines[first], std::min(inspected_line_count, lines.size() - first));
    for (const Line& line : leading_lines) check_line_limits(line, source);
    TableLayout table{source, find_separator(leading_lines)};
    const std::vector<LineShape> shapes = measure_line_shapes(leading_lines, table.separator);
    const size_t title_row_count = find_header(leading_lines, shapes);
    const bool commented =
        first > 0 && title_row_count == 0 && is_commented_header(lines[first - 1], shapes[0], table.separator);
    const size_t header_index = commented ? first - 1 : first + title_row_count;
    table.header_line = lines[header_index].number;
    if (!is_valid_utf8(lines[header_index].text))
        throw InputError(
            "{}, row {}: the text encoding is not UTF-8 or UTF-16. Save the file as UTF-8 (in Excel, \"CSV UTF-8\") or "
            "as .xlsx.",
            source, table.header_line);
    for (const std::string_view name :
         split_fields(lines[header_index].text.substr(commented ? 1 : 0), table.separator))
        table.header.push_back(unescape_field(name));

    const auto body_shapes = std::span(shapes).subspan(header_index + 1 - first);
    const auto is_wider = [&](const LineShape& shape) {
        return shape.field_count > table.header.size() && !shape.ends_empty;
    };
    if (!body_shapes.empty() && find_modal_width(body_shapes).first == table.header.size() + 1 &&
        std::any_of(body_shapes.begin(), body_shapes.end(), is_wider))
        table.header.insert(table.header.begin(), "");
    const auto fills_last_column = [&](const Line& line) {
        const Fields fields = split_fields(line.text, table.separator);
        return fields.size() >= table.header.size() && !fields[table.header.size() - 1].empty();
    };
    const auto inspected = leading_lines.subspan(header_index + 1 - first);
    const auto last_name =
        std::find_if(table.header.rbegin(), table.header.rend(), [](const auto& name) { return !name.empty(); });
    const size_t named_count = std::max<size_t>(table.header.rend() - last_name, 1);
    if (named_count + 100 < table.header.size()) table.header.resize(named_count + 100);
    while (table.header.size() > named_count && std::none_of(inspected.begin(), inspected.end(), fills_last_column))
        table.header.pop_back();

    lines.erase(lines.begin(), lines.begin() + header_index + 1);
    std::erase_if(lines, [&](const Line& line) {
        return is_comment_line(line) &&
               split_fields(line.text, table.separator).size() < std::max<size_t>(table.header.size(), 2);
    });
    table.rows = std::move(lines);
    remove_leading_empty_columns(table);
    return table;
}
}  // namespace progsig
