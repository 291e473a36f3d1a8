#pragma once
#include "io/lines.hpp"

namespace progsig {
/// The header and rows of a table in delimited text. The rows are views into that text.
struct TableLayout {
    std::string source;
    char separator = '\t';
    Names header;  // one per column; empty for an unnamed column, such as R's row names
    size_t header_line = 0;
    std::vector<Line> rows;

    /// Replaces `fields` with one field per column. Throws InputError if `row` has too few, or extra non-empty ones.
    void split_row(size_t row, Fields& fields) const;
};

/// Finds the separator (tab, semicolon, comma or spaces) and the header, below any comments and title rows.
[[nodiscard]] TableLayout find_table(std::string_view text, const std::string& source);
/// Overload for a subset of a text's lines.
[[nodiscard]] TableLayout find_table(std::vector<Line> lines, const std::string& source);

/// Returns the prefix of every message about a cell: "FILE, row 3, column 'age'".
[[nodiscard]] std::string format_cell_location(std::string_view source, size_t line, std::string_view column);
}  // namespace progsig
