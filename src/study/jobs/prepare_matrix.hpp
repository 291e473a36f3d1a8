#pragma once
#include "cohort/cohorts.hpp"

namespace progsig {
struct PrepareRequest {
    AssaySource source;
    InputSource samples;  // the table that contains the batch column and `protected_columns`
    Names protected_columns;
};
/// Returns every sample of the input files under its original id.
[[nodiscard]] Assay prepare_matrix(const PrepareRequest& request, Results& results);
}  // namespace progsig
