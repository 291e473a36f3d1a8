#pragma once
#include "core/results.hpp"
#include "report/plot/drawing.hpp"

namespace progsig {
/// An A4 page for each patient, from the tables sheet_facts, sheet_patients, sheet_survival and sheet_features,
/// of which the last two are optional. Every page carries the warnings of the results.
[[nodiscard]] std::vector<Drawing> draw_patient_sheets(const Results& results);
}  // namespace progsig
