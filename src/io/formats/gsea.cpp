// GSEA's matrix (GCT) and class labels (CLS).
#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"
#include "io/matrix_parser.hpp"

namespace progsig {
namespace {
Names split_line_tokens(std::string_view line, std::string_view separators = " \t") {
    Names tokens;
    for (size_t start = 0; (start = line.find_first_not_of(separators, start)) != std::string_view::npos;) {
        const size_t end = std::min(line.find_first_of(separators, start), line.size());
        tokens.emplace_back(line.substr(start, end - start));
        start = end;
    }
    return tokens;
}

/// Returns an empty list unless `line` contains only non-negative integers.
Indices parse_line_counts(std::string_view line) {
    Indices counts;
    for (const std::string& token : split_line_tokens(line, " \t,;\"")) {
        if (token.size() > 9 || token.find_first_not_of("0123456789") != std::string::npos) return {};
        counts.push_back(std::stoul(token));
    }
    return counts;
}
}  // namespace

bool is_gct(std::string_view text) {
    const std::string_view start = text.substr(0, 8);
    return start.find("#1.2") != std::string_view::npos || start.find("#1.3") != std::string_view::npos;
}

Measurements parse_gct_measurements(const TableText& text, const AssayOptions& options) {
    const std::vector<Line> lines = split_lines(text.bytes.view, text.source);
    Indices shape = lines.size() < 4 ? Indices() : parse_line_counts(lines[1].text);
    if (shape.size() == 2) append(shape, Indices{1, 0});
    if (shape.size() != 4)
        throw InputError("{}: a GCT file has its numbers of rows and columns on its second line, and then a table.",
                         text.source);
    const size_t row_annotation_count = shape[2];
    const size_t sample_annotation_count = shape[3];
    require_matrix_fits(shape[1], shape[0], text.source);
    TableLayout table = find_table({lines.begin() + 2, lines.end()}, text.source);
    if (table.rows.size() != shape[0] + sample_annotation_count ||
        table.header.size() != 1 + row_annotation_count + shape[1])
        throw InputError(
            "{}, row {}: it declares {} of {}, but the table has {} of {}. The file may be truncated. If it was "
            "edited, correct the numbers.",
            text.source, lines[1].number, format_count(shape[0] + sample_annotation_count, "row"),
            format_count(1 + row_annotation_count + shape[1], "field"), table.rows.size(), table.header.size());
    const auto first_sample = static_cast<std::ptrdiff_t>(1 + row_annotation_count);
    TextTable samples{text.source};
    samples.add_column("sample", {table.header.begin() + first_sample, table.header.end()});
    Fields fields;
    for (size_t row = 0; row < sample_annotation_count; ++row) {
        table.split_row(row, fields);
        samples.add_column(unescape_field(fields.front()), {fields.begin() + first_sample, fields.end()});
    }
    table.rows.erase(table.rows.begin(), table.rows.begin() + sample_annotation_count);
    AssayOptions matrix_options{.id_column = options.id_column.empty() ? table.header.front() : options.id_column,
                                .excluded_columns = {table.header.begin(), table.header.begin() + first_sample},
                                .decimal = options.decimal};
    Measurements matrix = parse_matrix(std::move(table), std::move(matrix_options));
    if (sample_annotation_count > 0) matrix.clinical.push_back(std::move(samples));
    return matrix;
}

bool is_cls(std::string_view text) {
    if (text.starts_with("#numeric")) return true;
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    return end < 40 && parse_line_counts(text.substr(0, end)).size() == 3 &&
           trim_whitespace(text.substr(end, 40)).starts_with('#');
}

TextTable parse_cls_table(std::string_view text, const std::string& source) {
    const std::vector<Line> lines = split_lines(text, source);
    if (lines.size() < 3) throw InputError("{}: a CLS file has three lines: counts, class names and labels.", source);
    const auto extract_name = [](const Line& line) { return line.text.substr(line.text.find('#') + 1); };
    TextTable table{.source = source, .in_sample_order = true};
    if (lines[0].text.starts_with('#')) {
        for (size_t k = 1; k + 1 < lines.size(); k += 2) {
            Names values = split_line_tokens(lines[k + 1].text);
            if (k > 1 && values.size() != table.row_count())
                throw InputError("{}, row {}: it has {} where the first profile has {}.", source, lines[k + 1].number,
                                 format_count(values.size(), "value"), table.row_count());
            table.add_column(std::string(trim_whitespace(extract_name(lines[k]))), std::move(values));
        }
        return table;
    }
    const Indices counts = parse_line_counts(lines[0].text);
    const Names classes = split_line_tokens(extract_name(lines[1]));
    Names labels;
    for (const Line& line : std::span(lines).subspan(2)) append(labels, split_line_tokens(line.text));
    const Names distinct_labels = compute_name_union(labels, {});
    if (counts.size() != 3 || labels.size() != counts[0] || classes.size() != counts[1] ||
        distinct_labels.size() > classes.size())
        throw InputError("{}: its first line does not match its {} of {} kinds and its {}.", source,
                         format_count(labels.size(), "label"), distinct_labels.size(),
                         format_count(classes.size(), "class name"));
    // Labels are class names, 0-based class indices, or arbitrary codes assigned to classes in order of first use.
    Names numeric_codes;
    for (size_t k = 0; k < classes.size(); ++k) numeric_codes.push_back(std::to_string(k));
    const auto covers_labels = [&](const Names& codes) {
        return intersect_names(distinct_labels, codes).size() == distinct_labels.size();
    };
    const NameIndex codes(covers_labels(classes)         ? classes
                          : covers_labels(numeric_codes) ? std::as_const(numeric_codes)
                                                         : distinct_labels);
    table.add_column("class", select_elements(classes, codes.find_each(labels)));
    return table;
}
}  // namespace progsig
