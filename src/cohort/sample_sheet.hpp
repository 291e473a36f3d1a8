#pragma once
#include "cohort/cohorts.hpp"
#include "cohort/data_log.hpp"
#include "interpret/inference.hpp"

// The steps that turn a CohortSource into a Cohort.
namespace progsig {
/// A row of the table `interpretation`, before the cohort records it.
struct PendingInference {
    std::string decision;
    std::string key;
    Inference<std::string> inference;
};

/// The samples of one assay, each with its clinical row.
struct SampleSheet {
    Names samples;
    Names patients;  // equal for the samples of one patient, in every assay
    std::vector<bool> is_normal;
    Exclusions exclusions;
    TextTable clinical;  // one row per sample; empty cells if no table lists it
    std::vector<bool> is_listed;
    Names unmeasured_patients;  // patients of the clinical table without a sample
    Indices unmatched_tables;
    Names notes;
    Names warnings;
    std::vector<PendingInference> inferences;
};
/// Matches samples to clinical rows, and keeps one tumour and one normal sample of each patient.
[[nodiscard]] SampleSheet build_sample_sheet(const Names& samples, const std::vector<TextTable>& tables,
                                             const CohortSource& source);

/// Like build_sample_sheet, for the clinical tables in `inputs`. Throws InputError if no row matches a sample.
[[nodiscard]] SampleSheet read_clinical_sample_sheet(const Names& samples, const InputSources& inputs,
                                                     const CohortSource& source = {});

struct ParsedEndpoint {
    Endpoint endpoint;
    Names missing_reasons;  // per row; empty if the outcome is present
    std::string note;
    Names warnings;
    std::vector<PendingInference> inferences;
};
[[nodiscard]] ParsedEndpoint read_endpoint(const TextTable& clinical, const EndpointSource& source, double min_days);

/// Returns the variable name in an entry of CohortSource::clinical_variables.
[[nodiscard]] std::string parse_variable_name(std::string_view request);
/// Reads the `requested` clinical variables, or the standard ones if `requested` is empty.
[[nodiscard]] std::vector<ClinicalVariable> read_clinical_variables(const TextTable& clinical, const Names& requested,
                                                                    const DataLog& log);
/// Excludes each row that fails `condition` on a variable or column.
/// A missing value fails every condition.
[[nodiscard]] Exclusions evaluate_row_condition(const std::string& condition, const TextTable& clinical,
                                                const Names& variables);

/// Merges `parts` on their shared features on the log2 scale, with ComBat correction for the source file.
[[nodiscard]] Assay merge_batches(std::vector<Assay> parts, const Names& labels, const std::string& label,
                                  Results& results);
/// Returns the clinical columns that `source` refers to.
[[nodiscard]] Names list_referenced_columns(const CohortSource& source);
}  // namespace progsig
