#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/html.hpp"
#include "report/plot/label_formatting.hpp"
#include "report/plot/number_formatting.hpp"

namespace progsig {
namespace {
std::string format_column_heading(const ColumnSpec& column) {
    return column.label.empty() ? to_sentence_case(join_strings(split_string(column.name, '_'), " "))
                                : std::string(column.label);
}

std::string render_cell_html(const Cell& cell, ColumnFormat format) {
    if (cell.is_text()) {
        constexpr double max_cell_width = 1500;  // in ems: enough for a paragraph
        // In a table wider than the page, a browser would wrap every text to its longest word.
        const std::string text =
            format == ColumnFormat::gene_set ? format_gene_set_name(cell.to_string()) : cell.to_string();
        return (text.size() > 20 ? "<td class=\"long\">" : "<td>") +
               escape_markup(truncate_to_width(text, max_cell_width, 1));
    }
    const double number = cell.number();
    const bool is_p_value = format == ColumnFormat::p_value;
    const std::string text = !is_p_value                    ? format_display_number(number)
                             : number > 0 && number < 0.001 ? format_text("{:.1e}", number)
                                                            : format_p_value(number);
    return format_text("<td class=\"number{}\">{}", std::isnan(number) ? " na" : "", escape_markup(text));
}

bool has_only_numeric_cells(const Table& table, size_t column) {
    for (size_t row = 0; row < table.row_count(); ++row)
        if (table.get_cell(row, column).is_text()) return false;
    return true;
}
}  // namespace

std::string render_table_link(const std::string& name) {
    return format_text("<a href=\"tables/{0}.tsv\">{0}.tsv</a>", escape_markup(name));
}

std::string render_table_html(const Table& table, const TableExcerpt& excerpt) {
    constexpr size_t max_columns = 16;
    const Table selected = excerpt.select_rows ? excerpt.select_rows(table) : Table();
    const Table& source = excerpt.select_rows ? selected : table;
    if (source.row_count() == 0) return {};
    Names columns = excerpt.columns.empty() ? source.column_names()
                                            : intersect_names(get_column_names(excerpt.columns), source.column_names());
    const bool columns_truncated = columns.size() > max_columns;
    if (columns_truncated) columns.resize(max_columns);
    const Table visible_table =
        source.select_rows(make_index_range(std::min(source.row_count(), excerpt.max_rows))).select_columns(columns);

    const TableSchema* table_schema = find_schema(excerpt.name);
    std::vector<ColumnSpec> specs;
    for (const std::string& name : columns)
        specs.push_back(table_schema != nullptr ? table_schema->get_column_spec(name) : ColumnSpec(name));

    std::string html = "<div class=\"scroll\"><table>\n<tr>";
    for (size_t j = 0; j < columns.size(); ++j)
        html += (has_only_numeric_cells(visible_table, j) ? "<th class=\"number\">" : "<th>") +
                escape_markup(format_column_heading(specs[j]));
    for (size_t i = 0; i < visible_table.row_count(); ++i) {
        html += "\n<tr>";
        for (size_t j = 0; j < columns.size(); ++j)
            html += render_cell_html(visible_table.get_cell(i, j), specs[j].format);
    }
    html += "\n</table></div>\n<p class=\"source\">";
    if (visible_table.row_count() < table.row_count())
        html += format_text("The whole table has {}. ", format_count(table.row_count(), "row"));
    if (columns_truncated)
        html += format_text("{} of {}. ", max_columns, format_count(source.column_names().size(), "column"));
    html += render_table_link(excerpt.name) + "</p>\n";
    const std::string caption = escape_markup(excerpt.caption);
    return excerpt.collapsed ? format_text("<details><summary>{}</summary>\n{}</details>\n", caption, html)
                             : format_text("<h3>{}</h3>\n{}", caption, html);
}
}  // namespace progsig
