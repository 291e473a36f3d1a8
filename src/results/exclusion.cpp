#include "results/exclusion.hpp"

#include <utility>

#include "core/format.hpp"
#include "results/tables/study.hpp"

namespace progsig {
namespace {
constexpr std::string_view repeated_sample_text = "the patient has another sample";

std::string_view get_exclusion_kind(ExclusionReason reason) {
    if (reason < ExclusionReason::dropped_gene) return "sample";
    return reason < ExclusionReason::imputed_value ? "gene" : "value";
}
}  // namespace

std::string Exclusion::to_string() const {
    using enum ExclusionReason;
    switch (reason) {
        case in_earlier_file:
            return "an earlier file has this sample";
        case control_sample:
            return "a control or cell line, by its barcode";
        case repeated_sample:
            return format_text("{}, which is kept: {}", repeated_sample_text, detail);
        case not_in_cohort:
            return "not a patient of the cohort";
        case not_in_clinical_table:
            return "not in the clinical table";
        case fails_condition:
            return format_text("does not meet '{}'", detail);
        case missing_variable:
            return format_text("has no value of '{}'", detail);
        case missing_score:
            return "it has no score";
        case not_measured:
            return "in the clinical table, but not measured";
        case missing_endpoint:
            return "kept, but not for " + detail;
        case imputed_gene:
            return "kept, with " + detail;
        case imputed_value:
            return detail + " is missing: the cohort's mean stands in";
        case unusable_sample:
        case normal_tissue:
        case repeated_patient:
        case missing_outcome:
        case skipped_by_analysis:
        case dropped_gene:
        case merged_gene:
            return detail;
    }
    std::unreachable();
}

std::string Exclusion::format_category() const {
    return reason == ExclusionReason::repeated_sample ? std::string(repeated_sample_text) : to_string();
}

void add_exclusion(Results& results, std::string_view cohort, std::string_view name, const Exclusion& exclusion) {
    TypedTable row(schema::excluded);
    row.add_row({cohort, get_exclusion_kind(exclusion.reason), name, exclusion.to_string()});
    results.add_table(schema::excluded, std::move(row));
    if (exclusion.reason < ExclusionReason::not_measured) ++results.excluded_sample_count;
}
}  // namespace progsig
