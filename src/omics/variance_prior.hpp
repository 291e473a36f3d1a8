#pragma once
#include "core/types.hpp"

namespace progsig {
/// The scaled inverse chi-squared prior of the genes' true variances.
struct VariancePrior {
    double degrees_of_freedom = 0;  // infinite if the sample variances differ no more than expected by chance
    Vector variances;               // one per gene
};

/// Matches the mean and variance of the log sample variances, each with `degrees_of_freedom` (Smyth 2004).
/// Given the genes' `mean_expression`, the prior is a natural cubic spline in it (Law et al. 2014).
[[nodiscard]] VariancePrior fit_variance_prior(Values variances, double degrees_of_freedom,
                                               Values mean_expression = {});
}  // namespace progsig
