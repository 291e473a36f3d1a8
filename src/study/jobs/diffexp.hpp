#pragma once
#include "cohort/cohorts.hpp"
#include "study/discover/differential_expression.hpp"

namespace progsig {
struct DiffexpRequest {
    InputSource expression;
    CohortSource cohort;  // its clinical tables, conditions and input options
    ComparisonDesign comparison;
    DifferentialThresholds thresholds;
    InputSource sets;
    BiotypeFilter biotype_filter;
};
[[nodiscard]] Results run_differential_expression(DiffexpRequest request);
}  // namespace progsig
