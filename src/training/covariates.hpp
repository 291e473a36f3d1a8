#pragma once
#include "training/dataset.hpp"

namespace progsig {
/// Encodes clinical variables for the rows of `data`: one column for a numeric or ordinal variable, and one per level
/// after the first for a factor. Columns are centred within each cohort, and missing values are imputed with the cohort
/// mean. Throws InputError if a train cohort does not have one of the variables.
[[nodiscard]] Matrix make_covariate_matrix(const Dataset& data, std::span<const Cohort> cohorts,
                                           const Names& variable_names, Results* results);
}  // namespace progsig
