#pragma once
#include <optional>

#include "core/results.hpp"

namespace progsig {
/// Why a sample, gene or clinical value was excluded, changed or imputed. exclusion.cpp has the text of each, and
/// derives the kind of item from the order of the groups.
enum class ExclusionReason {
    // A measured sample that is removed from its cohort.
    unusable_sample,  // detail: the fault
    in_earlier_file,
    control_sample,
    normal_tissue,     // detail: the whole text
    repeated_sample,   // detail: the patient's retained sample
    repeated_patient,  // in another cohort; detail: the evidence
    not_in_cohort,
    not_in_clinical_table,
    fails_condition,   // detail: the condition
    missing_outcome,   // detail: the fault
    missing_variable,  // detail: the variable
    missing_score,
    // A sample that was never measured, or that remains in its cohort.
    not_measured,
    missing_endpoint,     // detail: the endpoint and the fault
    skipped_by_analysis,  // detail: the whole text
    // A gene; detail: the whole text, except where noted.
    dropped_gene,
    merged_gene,
    imputed_gene,  // detail: the count of values and the fill value
    // A clinical value; detail: the variable.
    imputed_value,
};

struct Exclusion {
    ExclusionReason reason;
    std::string detail;

    /// Returns the text of the column `reason` in the table `excluded`.
    [[nodiscard]] std::string to_string() const;
    /// Returns to_string() without a detail that differs for each sample, for counting samples by reason.
    [[nodiscard]] std::string format_category() const;
};
/// One element per sample or row; empty if it is included.
using Exclusions = std::vector<std::optional<Exclusion>>;

/// Adds a row for the item `name` to the table `excluded`, and updates Results::excluded_sample_count.
void add_exclusion(Results& results, std::string_view cohort, std::string_view name, const Exclusion& exclusion);
}  // namespace progsig
