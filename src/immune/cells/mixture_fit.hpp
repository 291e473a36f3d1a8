#pragma once
#include "core/matrix.hpp"

namespace progsig {
/// Least squares of many mixtures on one set of profiles: min |A x - b|^2 under constraints on x.
/// A'A is formed once. Each solver throws FitError if the profiles are linearly dependent or b is not finite.
class MixtureFit {
public:
    /// A is genes x cell types.
    explicit MixtureFit(Matrix profiles);

    /// x >= 0, by the active-set method (Lawson and Hanson 1974).
    [[nodiscard]] Vector solve_non_negative(Values mixture) const;
    /// x >= 0 and sum(x) <= 1.
    [[nodiscard]] Vector solve_proportions(Values mixture) const;
    /// Drops the cell type with the most negative coefficient and refits until none is negative (Abbas et al. 2009).
    /// A dropped type is never added again, so this is not always the optimum.
    [[nodiscard]] Vector solve_by_elimination(Values mixture) const;

private:
    struct SubproblemSolution;
    [[nodiscard]] Vector project_mixture(Values mixture) const;
    [[nodiscard]] SubproblemSolution solve_subproblem(const Indices& free_indices, Values projected,
                                                      bool sum_is_one) const;
    [[nodiscard]] Vector run_active_set(Vector x, Values projected, bool sum_is_one) const;

    Matrix profiles_;
    Matrix gram_;
};
}  // namespace progsig
