#include "survival/cox.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/distributions.hpp"
#include "survival/cox_likelihood.hpp"

namespace progsig {
double CoxFit::compute_likelihood_ratio_p() const {
    return compute_chi_squared_upper_p(std::max(0.0, 2 * (log_likelihood - null_log_likelihood)),
                                       get_degrees_of_freedom());
}

CoxFit fit_cox(const Matrix& x, const Survival& y, const CoxOptions& options) {
    if (x.column_count() > 0 && x.row_count() != y.size())
        throw std::logic_error("covariates and outcome differ in length");
    const auto is_finite = [](double value) { return std::isfinite(value); };
    if (!std::ranges::all_of(x.values(), is_finite) || !std::ranges::all_of(y.time, is_finite))
        throw FitError("a value is missing or infinite");
    if (y.event_count() == 0) throw FitError("there are no events");

    const RiskSets risk_sets(y, options.ties);
    CoxLikelihood likelihood(risk_sets);
    likelihood.evaluate(Vector(risk_sets.row_count()));
    const double null_log_likelihood = likelihood.log_likelihood();
    return {maximise_likelihood(likelihood, risk_sets.reorder_and_centre(x)), null_log_likelihood};
}

CoxFit fit_cox(Values x, const Survival& y, const CoxOptions& options) {
    return fit_cox(Matrix(x.size(), 1, Vector(x.begin(), x.end())), y, options);
}
}  // namespace progsig
