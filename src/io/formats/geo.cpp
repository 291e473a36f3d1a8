// GEO's series matrix and platform files.
#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"
#include "io/matrix_parser.hpp"

namespace progsig {
namespace {
using LineRange = std::span<const Line>;

LineRange::iterator find_marker(LineRange lines, std::string_view marker) {
    return std::find_if(lines.begin(), lines.end(), [&](const Line& line) {
        return line.text.substr(line.text.starts_with('"') ? 1 : 0).starts_with(marker);
    });
}

/// The lines between !NAME_table_begin and !NAME_table_end.
std::vector<Line> extract_marked_table(LineRange lines, const std::string& name, const std::string& source) {
    const auto begin = find_marker(lines, "!" + name + "_table_begin");
    const auto end = find_marker({begin, lines.end()}, "!" + name + "_table_end");
    if (end == lines.end())
        throw InputError("{}: the line !{}_table_end is missing, so the file is truncated. Download it again.", source,
                         name);
    return {begin + 1, end};
}

/// Replaces the text in each pair of brackets by underscores, so that its punctuation is not taken for a delimiter.
std::string mask_bracketed_text(std::string text) {
    for (size_t begin = text.find_first_of("(["); begin != std::string::npos; begin = text.find_first_of("([", begin)) {
        const size_t end = text.find(text[begin] == '(' ? ')' : ']', begin);
        if (end == std::string::npos) break;
        text.replace(begin, end - begin, end - begin, '_');
    }
    return text;
}

/// A cell's "key: value" pairs. Some submitters put several into one cell, with semicolons between them.
std::vector<std::pair<std::string, std::string>> parse_characteristics(const std::string& cell) {
    const auto find_delimiter = [](const std::string& part) {
        const std::string masked = mask_bracketed_text(part);
        const size_t spaced = masked.find(": ");
        return spaced != std::string::npos ? spaced : masked.find_first_of(":=");
    };
    Names parts;
    size_t offset = 0;
    for (const std::string& masked : split_string(mask_bracketed_text(cell), ';')) {
        if (!trim_whitespace(masked).empty()) parts.push_back(cell.substr(offset, masked.size()));
        offset += masked.size() + 1;
    }
    // In `status 1=dead; 0=alive: 1`, the part before the first colon belongs to the key.
    if (std::ranges::any_of(parts, [&](const auto& part) { return find_delimiter(part) == std::string::npos; }) ||
        (parts.size() > 1 && !parts.front().contains(':') && parts.back().contains(": ")))
        parts = {cell};
    std::vector<std::pair<std::string, std::string>> pairs;
    for (const std::string& part : parts) {
        const size_t delimiter = find_delimiter(part);
        if (delimiter == std::string::npos)
            pairs.emplace_back("", part);
        else
            pairs.emplace_back(trim_whitespace(part.substr(0, delimiter)), trim_whitespace(part.substr(delimiter + 1)));
    }
    return pairs;
}

// If a sample lacks a characteristic, its later ones shift up a line, so each cell is assigned by its own key.
class SeriesSampleTableBuilder {
public:
    SeriesSampleTableBuilder(const std::string& source, size_t sample_count)
        : table{source}, sample_count_(sample_count) {}

    void add_line(const Line& line, const Fields& fields) {
        const std::string_view label = fields.front();
        const bool characteristics = label.starts_with("!Sample_characteristics_ch");
        const bool is_plain_attribute = is_one_of(
            label, {"!Sample_title", "!Sample_source_name_ch1", "!Sample_source_name_ch2", "!Sample_description"});
        if (!characteristics && !is_plain_attribute && label != "!Sample_geo_accession") return;
        if (fields.size() <= sample_count_)
            throw InputError("{}, row {}: it describes {} of the {}.", table.source, line.number, fields.size() - 1,
                             format_count(sample_count_, "sample"));
        characteristics_line_count_ += characteristics;
        std::string_view name = label.substr(std::string_view("!Sample_").size());
        if (name.ends_with("_ch1")) name.remove_suffix(4);
        for (size_t i = 0; i < sample_count_; ++i) {
            const std::string cell = unescape_field(fields[i + 1]);
            if (!characteristics) {
                set_cell(std::string(name), i, cell, line.number);
                continue;
            }
            for (auto& [key, value] : parse_characteristics(cell)) {
                if (key.empty()) key = format_text("characteristics_{}", characteristics_line_count_);
                if (!label.ends_with("ch1")) key += "_ch2";
                const size_t occurrence = ++key_counts_[{to_lower_case(key), i}];
                set_cell(occurrence == 1 ? key : format_text("{}_{}", key, occurrence), i, value, line.number);
            }
        }
    }

    TextTable table;

private:
    void set_cell(const std::string& name, size_t sample, const std::string& value, size_t line) {
        const auto [entry, inserted] = column_indices_.try_emplace(to_lower_case(name), table.columns.size());
        if (inserted) {
            require_memory(40.0 * sample_count_ * column_indices_.size(), table.source);
            table.columns.push_back({name, table.source, Names(sample_count_), Indices(sample_count_, line)});
        }
        TextColumn& column = table.columns[entry->second];
        if (!column.cells[sample].empty()) return;
        column.cells[sample] = value;
        column.line_numbers[sample] = line;
    }

    size_t sample_count_;
    size_t characteristics_line_count_ = 0;
    std::map<std::string, size_t> column_indices_;
    std::map<std::pair<std::string, size_t>, size_t> key_counts_;  // by key and sample
};

TextTable parse_series_sample_lines(LineRange lines, const std::string& source) {
    lines = {lines.begin(), find_marker(lines, "!series_matrix_table_begin")};
    const auto accessions = find_marker(lines, "!Sample_geo_accession");
    Fields fields = accessions == lines.end() ? Fields() : split_fields(accessions->text, '\t');
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    if (fields.size() < 2 || fields.front() != "!Sample_geo_accession")
        throw InputError("{}: a series matrix has a tab-separated line !Sample_geo_accession. Download it again.",
                         source);
    SeriesSampleTableBuilder builder(source, fields.size() - 1);
    builder.add_line(*accessions, fields);
    for (const Line& line : lines) builder.add_line(line, split_fields(line.text, '\t'));
    return std::move(builder.table);
}
}  // namespace

bool is_series_matrix(std::string_view text) {
    return text.substr(0, 20).find("!Series_") != std::string_view::npos;
}

TextTable parse_series_samples(std::string_view text, const std::string& source) {
    return parse_series_sample_lines(split_lines(text, source), source);
}

Measurements parse_series_measurements(const TableText& text, const AssayOptions& options) {
    const std::vector<Line> lines = split_lines(text.bytes.view, text.source);
    std::vector<Line> table = extract_marked_table(lines, "series_matrix", text.source);
    if (table.size() < 2)
        throw InputError(
            "{}: its table is empty, as is usual for a sequencing series. Specify the series' supplementary file as "
            "`expression`, and this file as `clinical`.",
            text.source);
    Measurements series = parse_matrix(find_table(std::move(table), text.source), {.decimal = options.decimal});
    series.clinical = {parse_series_sample_lines(lines, text.source)};
    if (const auto platform = find_marker(lines, "!Sample_platform_id\t"); platform != LineRange(lines).end())
        series.notes.push_back(format_text("a GEO series on platform {}, whose annotation serves as `id_map`",
                                           quote_cell(split_fields(platform->text, '\t').back())));
    return series;
}

std::vector<Line> extract_platform_lines(std::string_view text, const std::string& source) {
    if (text.substr(0, 8).find('^') == std::string_view::npos) return {};
    if (text.find("!platform_table_begin") == std::string_view::npos) return {};
    return extract_marked_table(split_lines(text, source), "platform", source);
}
}  // namespace progsig
