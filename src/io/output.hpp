#pragma once
#include "core/table.hpp"

namespace progsig {
/// Formats `table` as TSV with a header. Text that a spreadsheet would evaluate as a formula gets a leading apostrophe.
/// Numbers have 10 significant digits, and a missing one is NA.
[[nodiscard]] std::string table_text(const Table& table);

/// Formats `assay` in the same way, with features in rows.
[[nodiscard]] std::string format_assay(const Assay& assay);

/// Replaces the file atomically, creating its directory if necessary. Throws Error if it cannot be written.
void write_file(const std::string& path, std::string_view bytes);

/// Throws InputError if `output` is one of the input files.
void require_distinct_output(const std::string& output, const Names& inputs);
}  // namespace progsig
