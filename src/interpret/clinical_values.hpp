#pragma once
#include "interpret/inference.hpp"
#include "io/text_table.hpp"

namespace progsig {
/// Empties the cells that are words for a missing value, such as `unknow` and `not_reported`.
[[nodiscard]] TextColumn clear_missing_words(TextColumn column);

/// Returns the canonical spelling of a level; empty if it means "cannot be assessed"; unchanged if unrecognised.
[[nodiscard]] std::string normalise_level(const std::string& variable_name, const std::string& cell);
/// True for a canonical stage, grade or TNM level.
[[nodiscard]] bool is_stage_level(std::string_view level);
/// Returns 0 to 4 for each stage, and `missing` for any other cell.
[[nodiscard]] Vector parse_stage_ranks(const TextColumn& column);
/// Returns 0 for M0, 1 for M1 and `missing` for MX; empty if `column` has any other value.
[[nodiscard]] Vector parse_metastasis_ranks(const TextColumn& column);

struct CleanValues {
    TextColumn column;
    Indices stray_rows;  // emptied, since they are rare text among numbers or stages
};
/// Resolves missing-value words, top-coded ages and stray spellings. The evidence is empty if no cell changed.
[[nodiscard]] Inference<CleanValues> infer_clinical_values(const std::string& variable_name, const TextColumn& column);
}  // namespace progsig
