#pragma once
#include "core/results.hpp"
#include "io/output_directory.hpp"

namespace progsig {
/// tables/NAME.tsv for each table.
[[nodiscard]] std::vector<OutputFile> make_table_files(const Results& results);
/// The tables, the figures, report.html and methods.md.
[[nodiscard]] std::vector<OutputFile> make_report_files(const Results& results);

/// Writes the report files and `extra_files` to `output`, replacing the previous run.
void write_report(const OutputDirectory& output, const Results& results,
                  const std::vector<OutputFile>& extra_files = {});
}  // namespace progsig
