#pragma once
#include "cohort/load_assay.hpp"
#include "io/assay_reader.hpp"

// The steps of load_assay(), for callers that select samples between them. Diagnostics go to `results`, under `label`.
namespace progsig {
/// `decoded` converts log2(count + 1) to counts, reads impossible cells as missing, and refuses an ambiguous scale.
/// `as_stored` does none of these.
enum class ValueMode { decoded, as_stored };

/// Resolves the orientation, scale and names, and drops duplicate rows and mostly missing samples. `sample_ids`, if
/// given, are used to detect the orientation.
[[nodiscard]] Assay clean_assay(Measurements measurements, const AssayInput& input, Results& results,
                                const std::string& label, const Names& sample_ids = {},
                                ValueMode mode = ValueMode::decoded);
/// Drops features with too many missing values and imputes the rest. Only the samples in `reference_indices` (all if
/// empty) determine the dropped features and the imputed values.
[[nodiscard]] Assay impute_missing_values(Assay assay, const AssayInput& input, Results& results,
                                          const std::string& label, const Indices& reference_indices = {});
/// Records the reader's messages, then runs both steps.
[[nodiscard]] Assay clean_measurements(Measurements measurements, const AssayInput& input, Results& results,
                                       const std::string& label, ValueMode mode = ValueMode::decoded);
}  // namespace progsig
