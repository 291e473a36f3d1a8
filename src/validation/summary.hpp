#pragma once
#include "core/results.hpp"

namespace progsig {
/// Returns the table `evaluation` of one cohort, from the tables of validate_scores() and compare_risk_groups().
[[nodiscard]] Table summarise_validation(const Results& results, std::string_view cohort);
}  // namespace progsig
