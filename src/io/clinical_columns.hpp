#pragma once
#include "io/text_table.hpp"

// Infers the roles of a clinical table's columns from their names and values.
namespace progsig {
enum class TimeUnit { from_name, days, weeks, months, years };
/// Returns `from_name` if the name has no unit, as in OS.time.
[[nodiscard]] TimeUnit parse_unit_from_name(std::string_view column);
/// Returns the unit in the column's name, or in a unit column such as Xena's OS.unit; otherwise `from_name`.
[[nodiscard]] TimeUnit find_declared_unit(const TextTable& table, std::string_view column);
/// Applies make_name_key after removing a GDC entity prefix or suffix: `diagnoses.ajcc_stage`, `gender.demographic`.
[[nodiscard]] std::string make_field_key(std::string_view column);
/// Returns "os", "dfs", "pfi", ..., or an empty string.
[[nodiscard]] std::string parse_endpoint_from_name(std::string_view column);

/// Returns 1 for an event and 0 for censoring, from 0, 1, Dead, LIVING, 1:Recurred and similar; otherwise `missing`.
[[nodiscard]] double parse_event_code(std::string_view cell);
/// True for a column named like `censored` or `alive`, in which 1 and yes may denote either state.
[[nodiscard]] bool is_event_coding_ambiguous(const TextColumn& column);

struct OutcomeColumns {
    std::string name;
    std::string time;
    std::string event;
};
/// Returns the time and event column pairs detected as survival outcomes, overall survival first.
[[nodiscard]] std::vector<OutcomeColumns> detect_outcome_columns(const TextTable& table);

/// Finds the column for "age", "sex", "stage" or "grade" by its common names. Returns null unless at least half of its
/// values are present.
[[nodiscard]] const TextColumn* find_standard_variable(const TextTable& table, std::string_view variable);
inline constexpr std::string_view standard_variables[] = {"age", "sex", "stage", "grade"};

[[nodiscard]] bool is_normal_tissue_label(std::string_view cell);
/// Returns the tissue type column if it labels both tumour and normal samples; otherwise null.
[[nodiscard]] const TextColumn* find_tissue_column(const TextTable& table);
/// Returns the patient ID column, or null.
[[nodiscard]] const TextColumn* find_patient_column(const TextTable& table);

/// In a table with samples in rows, true if `column` names an outcome or a standard clinical variable rather than a
/// gene.
[[nodiscard]] bool is_clinical_name(std::string_view column);
/// True if `header` belongs to a combined clinical and expression table: it has one of `declared_columns`, or two
/// clinical names.
[[nodiscard]] bool has_clinical_columns(const Names& header, const Names& declared_columns);
/// In a combined table, true if `column` is declared or contains a clinical keyword, as `days_to_relapse` does.
[[nodiscard]] bool is_clinical_column(std::string_view column, const Names& declared_columns);
}  // namespace progsig
