#pragma once
#include "io/text_table.hpp"

// The vocabulary in assets/clinical-terms.tsv, and the column names that are built from it.
namespace progsig {
/// Throws std::logic_error for an unknown `category`.
[[nodiscard]] const Names& get_terms(std::string_view category);
[[nodiscard]] bool is_term(std::string_view category, std::string_view token);
[[nodiscard]] bool has_term(std::string_view category, const Names& tokens);

/// Like tokenise_name, without the affixes of an export (`diagnoses.`, `.samples`, `:ch1`) or a bracketed coding.
/// Splits compounds (`OSstatus`), and joins "follow" and "up".
[[nodiscard]] Names tokenise_field(std::string_view column);

/// The end point of a duration that only some patients have, as in `days_to_death` and `last_contact_days_to`.
enum class TimeRole { none, death, recurrence, last_contact };
[[nodiscard]] TimeRole classify_time_name(std::string_view column);
/// Returns the numbers of `column`, with `missing` for any text.
[[nodiscard]] Vector parse_numeric_cells(TextColumn column);
/// Returns the column named as the vital status, or else the first whose values all say dead or alive, or null.
[[nodiscard]] const TextColumn* find_vital_status_column(const TextTable& table);
/// True if `tokens` name a tumour, such as "primary" or "adenocarcinoma".
[[nodiscard]] bool has_tumour_term(const Names& tokens);
/// True for a column of a two-colour array's second channel, if the first channel is a tumour in every sample.
[[nodiscard]] bool is_reference_channel(const TextTable& table, const TextColumn& column);
/// True if the clinical field names are in the first column instead of the header, as in Firehose's tables.
[[nodiscard]] bool has_patients_in_columns(const TextTable& table);
}  // namespace progsig
