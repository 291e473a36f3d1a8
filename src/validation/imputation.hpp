#pragma once
#include "core/cohort.hpp"
#include "core/random.hpp"
#include "stats/accuracy.hpp"

namespace progsig {
/// Returns one imputation by chained equations (van Buuren 2007). In each of ten iterations, each incomplete variable
/// is regressed on the others and on `auxiliary` (patients x predictors, complete) in a bootstrap sample of its
/// observed rows, and each missing value is copied from one of the five donors with the nearest prediction, so it is
/// always an observed value. An unordered variable is predicted per level. Each variable needs at least one observed
/// value.
[[nodiscard]] std::vector<ClinicalVariable> impute_clinical_variables(std::vector<ClinicalVariable> variables,
                                                                      const Matrix& auxiliary, Random random);

/// Rubin's (1987) rules: the mean estimate, with variance within + (1 + 1/m) between the m imputations.
[[nodiscard]] NormalEstimate combine_imputations(std::span<const NormalEstimate> estimates);
}  // namespace progsig
