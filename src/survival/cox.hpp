#pragma once
#include "stats/maximum_likelihood.hpp"
#include "survival/risk_sets.hpp"

namespace progsig {
struct CoxOptions {
    Ties ties = Ties::efron;
};

/// The coefficients are log hazard ratios. See Regression for Wald tests, and for aliased and diverging columns.
struct CoxFit : Regression {
    double null_log_likelihood = 0;  // with every coefficient 0

    /// Of the likelihood-ratio test against that null model.
    [[nodiscard]] double compute_likelihood_ratio_p() const;
};

/// Maximises the partial likelihood (survival/cox_likelihood.hpp) of x, patients x covariates, with a baseline hazard
/// for each stratum of y. O(n p^2) per step. Throws FitError if there is no event or a value is not finite.
[[nodiscard]] CoxFit fit_cox(const Matrix& x, const Survival& y, const CoxOptions& options = {});
/// Overload for one covariate, such as a score.
[[nodiscard]] CoxFit fit_cox(Values x, const Survival& y, const CoxOptions& options = {});
}  // namespace progsig
