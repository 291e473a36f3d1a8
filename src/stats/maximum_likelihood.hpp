#pragma once
#include "stats/likelihood.hpp"

namespace progsig {
/// A regression fitted by maximum likelihood. Vectors have one entry for each column of x.
struct Regression {
    Vector coefficients;  // `missing` for an aliased or diverging column
    Matrix covariance;    // the inverse information; `missing` in aliased or diverging rows and columns
    double log_likelihood = 0;
    size_t iteration_count = 0;
    Indices aliased_indices;    // excluded: zero information, or linearly dependent on the preceding columns
    Indices diverging_indices;  // the likelihood increases as these go to infinity; other estimates are their limits

    /// Whether the maximum exists.
    [[nodiscard]] bool has_converged() const { return diverging_indices.empty(); }
    /// The number of columns that are not aliased.
    [[nodiscard]] size_t get_degrees_of_freedom() const { return coefficients.size() - aliased_indices.size(); }
    [[nodiscard]] double get_standard_error(size_t j) const { return std::sqrt(covariance(j, j)); }
    [[nodiscard]] double get_z_score(size_t j) const { return coefficients[j] / get_standard_error(j); }
    /// Of the two-sided Wald test.
    [[nodiscard]] double get_p_value(size_t j) const;
    /// The coefficients with 0 for each missing one.
    [[nodiscard]] Vector get_zero_filled_coefficients() const;
};

/// Newton's method with step halving from `start` (zeros if empty), for a likelihood with one lane.
/// On return, `likelihood` is evaluated within a negligible step of the estimate.
[[nodiscard]] Regression maximise_likelihood(Likelihood& likelihood, const Matrix& x, Vector start = {});

/// The columns, ascending, whose information is not all explained by the independent columns before them.
[[nodiscard]] Indices find_independent_columns(const Matrix& information);
}  // namespace progsig
