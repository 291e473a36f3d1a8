#pragma once
#include "io/text_table.hpp"

namespace progsig {
/// Reads the per-sample or per-patient tables of a file, directory or archive in any supported format.
[[nodiscard]] std::vector<TextTable> read_clinical_tables(const InputSource& input, const TableOptions& options = {});
class FileSet;
[[nodiscard]] std::vector<TextTable> read_clinical_tables(const FileSet& files, const TableOptions& options = {});
/// Like read_clinical_tables, but left-joins each later table to the first by case or patient ID.
[[nodiscard]] TextTable read_clinical(const InputSource& input, const TableOptions& options = {});
[[nodiscard]] TextTable join_tables_by_patient(std::vector<TextTable> tables);

/// Adds a sample name column to a table whose rows follow the matrix's sample order (CLS). Other tables are unchanged.
[[nodiscard]] TextTable assign_sample_names(TextTable table, const Names& samples);

/// If `table` has no overall survival but has vital status, days to death and days to last follow-up, adds `os_days`,
/// `os_event` and `os_days_problem` (the reason for a missing value). Returns true if it added them.
bool add_survival_from_days(TextTable& table);

/// Returns the distinct first fields of all lines, excluding a header.
[[nodiscard]] Names read_sample_list(const InputSource& input);
}  // namespace progsig
