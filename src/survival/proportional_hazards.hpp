#pragma once
#include "core/matrix.hpp"
#include "core/outcome.hpp"

namespace progsig {
/// Score tests of whether a Cox model's coefficients vary with time as b + c g(t), g being one minus the Kaplan-Meier
/// curve just before t (Grambsch and Therneau 1994), as in R's cox.zph. Ties use Efron's method.
class ProportionalHazardsTest {
public:
    /// `coefficients` are the model's finite estimates for x, patients x covariates. O(n p^2).
    ProportionalHazardsTest(const Matrix& x, Values coefficients, const Survival& survival);

    /// The chi-square statistic, with one degree of freedom per column, for c = 0 in `column_indices`.
    /// Throws FitError if there are too few distinct event times.
    [[nodiscard]] double compute_statistic(const Indices& column_indices) const;

private:
    Vector score_;        // for b, then for c
    Matrix information_;  // likewise
};
}  // namespace progsig
