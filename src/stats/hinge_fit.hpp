#pragma once
#include "core/matrix.hpp"

namespace progsig {
/// The optimisation problem of a linear SVM. With z = (w, unpenalised terms), and a_k the rows of a matrix A:
///
///     minimise |w|^2 / 2 + costs'z + sum_k max(0, targets_k - a_k'z)
///
/// Each subclass implements the products with its A in the most efficient way.
class HingeProblem {
public:
    size_t penalised_count = 0;  // the length of w
    Vector costs;                // one for each entry of z
    Vector targets;
    double initial_multiplier = 0.5;  // in (0, 1); fewest steps are needed where this times A'1 equals the costs

    virtual ~HingeProblem() = default;
    /// A z.
    [[nodiscard]] virtual Vector compute_margins(Values z) const = 0;
    /// A'v.
    [[nodiscard]] virtual Vector multiply_transposed(Values v) const = 0;
    /// The lower triangle of A' diag(weights) A.
    [[nodiscard]] virtual Matrix compute_weighted_gram(Values weights) = 0;
};

/// Returns the optimal z, by a primal-dual interior-point method (Mehrotra 1992). A step costs O(rows x length of z
/// squared), and about 20 steps suffice however collinear the columns are, whereas pairwise descent slows down with
/// collinearity and with the row count. Throws FitError if the method does not converge.
[[nodiscard]] Vector minimise_hinge_loss(HingeProblem& problem);
/// Overload for a dense A and zero costs. To weight a hinge term, scale its row and its target.
[[nodiscard]] Vector minimise_hinge_loss(Matrix a, Vector targets, size_t penalised_count);
}  // namespace progsig
