#include "io/text_table.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"
#include "io/table_layout.hpp"

namespace progsig {
bool TextColumn::is_numeric() const {
    const auto is_value = [](const std::string& cell) { return is_missing_text(cell) || is_numeric_text(cell); };
    return std::all_of(cells.begin(), cells.end(), is_value) &&
           std::any_of(cells.begin(), cells.end(), is_numeric_text);
}

Names TextColumn::get_distinct_values() const {
    Names values = compute_name_union(cells, {});
    std::erase_if(values, is_missing_text);
    return values;
}

Vector TextColumn::parse_numbers() const {
    const DecimalDetection detection =
        decimal == Decimal::detect ? detect_decimal(Fields(cells.begin(), cells.end())) : DecimalDetection{decimal};
    if (detection.ambiguous_index != invalid_index)
        throw_cell_error(detection.ambiguous_index, format_ambiguous_number_error(cells[detection.ambiguous_index]));
    Vector values(cells.size());
    for (size_t row = 0; row < cells.size(); ++row) {
        values[row] = parse_number(cells[row], detection.decimal).value_or(infinity);
        if (std::isinf(values[row])) throw_cell_error(row, format_invalid_number_error(cells[row]));
    }
    return values;
}

TextColumn TextColumn::select_rows(const Indices& row_indices) const {
    TextColumn subset{name, source, {}, {}, decimal};
    for (const size_t row : row_indices) {
        subset.cells.push_back(row == invalid_index ? "" : cells[row]);
        subset.line_numbers.push_back(row == invalid_index ? 0 : line_numbers[row]);
    }
    return subset;
}

void TextColumn::throw_cell_error(size_t row, std::string_view message) const {
    throw InputError("{}: {}", format_cell_location(source, line_numbers[row], name), message);
}

const TextColumn* TextTable::find_column(std::string_view name) const {
    Indices matches = find_indices(columns.size(), [&](size_t j) { return columns[j].name == name; });
    if (const std::string key = make_name_key(name); matches.empty() && !key.empty())
        matches = find_indices(columns.size(), [&](size_t j) { return make_name_key(columns[j].name) == key; });
    for (const size_t j : matches)
        if (columns[j].cells != columns[matches.front()].cells)
            throw InputError("{}: columns {} ({}) and {} ({}) both match {} but have different values. Rename one.",
                             source, matches.front() + 1, quote_cell(columns[matches.front()].name), j + 1,
                             quote_cell(columns[j].name), quote_cell(name));
    return matches.empty() ? nullptr : &columns[matches.front()];
}

const TextColumn* TextTable::find_any_column(const Names& names) const {
    for (const std::string& name : names)
        if (const TextColumn* match = find_column(name)) return match;
    return nullptr;
}

const TextColumn& TextTable::find_id_column_or_first(const Names& names) const {
    // An empty name would match R's unnamed column of row names.
    for (const std::string& name : names)
        if (const TextColumn* match = name.empty() ? nullptr : find_column(name)) return *match;
    return columns.at(0);
}

const TextColumn* TextTable::find_value_column(const TextColumn& ids) const {
    const Indices candidates = find_indices(columns.size(), [&](size_t j) {
        return &columns[j] != &ids && (columns.size() == 2 || columns[j].is_numeric());
    });
    return candidates.size() == 1 ? &columns[candidates.front()] : nullptr;
}

const TextColumn& TextTable::get_column(std::string_view name) const {
    const TextColumn* match = find_column(name);
    if (match == nullptr)
        throw InputError("{}: there is no column {}. {}", source, quote_cell(name),
                         format_suggestion(name, get_names(columns)));
    return *match;
}

TextTable TextTable::select_rows(const Indices& row_indices) const {
    TextTable subset{source, {}};
    for (const TextColumn& source_column : columns) subset.columns.push_back(source_column.select_rows(row_indices));
    return subset;
}

void TextTable::add_column(std::string name, Names cells) {
    Indices line_numbers = columns.empty() ? Indices() : columns.front().line_numbers;
    for (size_t row = line_numbers.size(); row < cells.size(); ++row) line_numbers.push_back(row + 1);
    columns.push_back({std::move(name), source, std::move(cells), std::move(line_numbers), Decimal::point});
}

void TextTable::add_id_column(std::string name, Names cells) {
    add_column(std::move(name), std::move(cells));
    std::rotate(columns.begin(), columns.end() - 1, columns.end());
}

TextTable to_text_table(const TableLayout& layout, const TableOptions& options) {
    const Names requested_keys = make_name_keys(options.selected_columns);
    const NameIndex requested_index(requested_keys);
    const Indices column_indices = find_indices(layout.header.size(), [&](size_t j) {
        return requested_keys.empty() || requested_index.contains(make_name_key(layout.header[j]));
    });
    require_memory(
        static_cast<double>(sizeof(std::string) + sizeof(size_t)) * column_indices.size() * layout.rows.size(),
        layout.source);
    TextTable table{layout.source, {}};
    for (const size_t j : column_indices)
        table.columns.push_back({layout.header[j], layout.source, {}, {}, options.decimal});
    Fields fields;
    for (size_t row = 0; row < layout.rows.size(); ++row) {
        layout.split_row(row, fields);
        for (size_t k = 0; k < column_indices.size(); ++k) {
            table.columns[k].cells.push_back(unescape_field(fields[column_indices[k]]));
            table.columns[k].line_numbers.push_back(layout.rows[row].number);
        }
    }
    return table;
}

TextTable parse_text_table(std::string_view text, const std::string& source, const TableOptions& options) {
    std::vector<Line> platform = extract_platform_lines(text, source);
    const TableLayout layout = platform.empty() ? find_table(text, source) : find_table(std::move(platform), source);
    return to_text_table(layout, options);
}

TextTable read_text_table(const InputSource& input, const TableOptions& options) {
    const TableText text = read_table_text(FileSet(input), options.sheet, options.decimal);
    return parse_text_table(text.bytes.view, text.source, {options.sheet, text.decimal, options.selected_columns});
}
}  // namespace progsig
