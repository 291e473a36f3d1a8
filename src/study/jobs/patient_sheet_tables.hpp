#pragma once
#include "core/results.hpp"
#include "learn/signature.hpp"

namespace progsig {
/// Returns the tables that report/patient_sheet.hpp renders. `x` is the samples x features model input, and
/// `scaling_reference` names the reference used to scale it. If `horizons` is empty, survival is not estimated.
[[nodiscard]] Results make_patient_sheet_tables(const Signature& signature, const Names& samples, const Matrix& x,
                                                Values horizons, const std::string& scaling_reference);
}  // namespace progsig
