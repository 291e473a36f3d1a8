#include "io/memory_input.hpp"

#include <charconv>

#include "core/parallel.hpp"
#include "io/limits.hpp"
#include "io/lines.hpp"

namespace progsig {
namespace {
/// Quotes the first field of a line if it could be read as a comment, or, in a single column, as several fields.
std::string format_first_field(std::string_view text, bool is_only_field) {
    std::string field = escape_field(text);
    const bool is_ambiguous =
        text.find_first_of("#!^") == 0 || (is_only_field && text.find_first_of(",; ") != text.npos);
    return is_ambiguous && !field.starts_with('"') ? '"' + field + '"' : field;
}

void append_exact_number(std::string& line, double value) {
    std::array<char, 400> digits;  // NOLINT(*-member-init)
    char* const end = digits.data() + digits.size();
    // Fixed notation for integers, since they may be IDs: 100000, not 1e+05.
    if (std::isnan(value))
        line += "NA";
    else if (value == std::floor(value))
        line.append(digits.data(), std::to_chars(digits.data(), end, value, std::chars_format::fixed).ptr);
    else
        line.append(digits.data(), std::to_chars(digits.data(), end, value).ptr);
}

/// get_cell(row, column) returns a Cell.
template <class GetCell>
std::string format_delimited_text(const Names& header, size_t row_count, const std::string& label, GetCell get_cell) {
    constexpr double bytes_per_cell = 2 * 20;  // once in its line, and once in the joined text
    require_memory(bytes_per_cell * static_cast<double>(row_count * header.size()), label);
    constexpr size_t block_size = 64;
    const size_t line_count = row_count + 1;
    Names blocks((line_count + block_size - 1) / block_size);
    parallel_for_blocks(line_count, block_size, [&](size_t begin, size_t end) {
        std::string& text = blocks[begin / block_size];
        for (size_t line = begin; line < end; ++line)
            for (size_t j = 0; j < header.size(); ++j) {
                const Cell& cell = line == 0 ? Cell(header[j]) : get_cell(line - 1, j);
                if (cell.is_text())
                    text += j == 0 ? format_first_field(cell.to_string(), header.size() == 1)
                                   : escape_field(cell.to_string());
                else
                    append_exact_number(text, cell.number());
                text += j + 1 < header.size() ? '\t' : '\n';
            }
    });
    std::string text;
    for (const std::string& block : blocks) text += block;
    return text;
}

struct MemoryInputFormatter {
    const std::string& label;

    std::string operator()(const MatrixInput& matrix) const {
        Names header{""};
        append(header, matrix.column_names);
        return format_delimited_text(header, matrix.row_names.size(), label, [&](size_t i, size_t j) {
            return j == 0 ? Cell(matrix.row_names[i]) : Cell(matrix.values[i, j - 1]);
        });
    }
    std::string operator()(const Table& table) const {
        return format_delimited_text(table.column_names(), table.row_count(), label,
                                     [&](size_t i, size_t j) { return table.get_cell(i, j); });
    }
    std::string operator()(const GeneSets& sets) const {
        std::string text;
        for (const GeneSet& set : sets) {
            text += format_first_field(set.name, false) + "\tNA";
            for (const std::string& gene : set.genes) (text += '\t') += escape_field(gene);
            text += '\n';
        }
        return text;
    }
    std::string operator()(const FileContents& contents) const { return contents.bytes; }
};
}  // namespace

std::string format_memory_input(const InputSource& input) {
    return std::visit(MemoryInputFormatter{input.label()}, *input.data());
}
}  // namespace progsig
