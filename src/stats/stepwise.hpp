#pragma once
#include "stats/maximum_likelihood.hpp"

namespace progsig {
/// `both` and `backward` start from the full model, `forward` from the empty one.
enum class StepDirection { both, backward, forward };

struct StepwiseOptions {
    StepDirection direction = StepDirection::both;
    size_t fixed_count = 0;  // the number of leading columns that every model includes
    /// Groups of the other columns that are added or dropped together, such as a factor's levels. Empty: one per
    /// column.
    std::vector<Indices> terms;
    size_t max_column_count = invalid_index;  // a forward search stops at this column count
};

struct StepwiseFit {
    Indices column_indices;  // of x, ascending; never an aliased column
    Regression fit;  // one entry per selected column. The search stops at the first model that has not converged
    Vector aic;      // of the first model, and after each move
};

/// Adds or drops the term that lowers AIC = -2 l + 2 columns the most, until none does. The likelihood has one lane.
[[nodiscard]] StepwiseFit fit_stepwise(Likelihood& likelihood, const Matrix& x, const StepwiseOptions& options);

/// Stepwise logistic regression of y (0 or 1). `options` indexes the columns of x. The result is indexed as by
/// fit_logistic: column 0 is the intercept, which is always included, and column j + 1 is column j of x.
[[nodiscard]] StepwiseFit fit_stepwise_logistic(const Matrix& x, Values y, StepwiseOptions options = {});
}  // namespace progsig
