#include "learn/linear/stepwise_cox.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "learn/linear/design.hpp"
#include "survival/cox_likelihood.hpp"

namespace progsig {
Fit fit_stepwise_cox(const TrainingSet& data, StepDirection direction, const LearnOptions& options) {
    const CentredDesign design = make_centred_design(data);
    const size_t event_count = data.y.event_count();
    if (direction != StepDirection::forward && design.x.column_count() >= event_count)
        throw FitError("too many genes for an unpenalised model: {} with {}",
                       format_count(design.x.column_count(), "feature"), format_count(event_count, "event"));

    const RiskSets risk_sets(data.y);
    CoxLikelihood likelihood(risk_sets);
    const StepwiseFit result =
        fit_stepwise(likelihood, design.x.select_rows(risk_sets.patients()),
                     {.direction = direction, .fixed_count = design.covariate_count, .max_column_count = event_count});
    if (result.column_indices.size() >= event_count)
        throw FitError("too many genes for an unpenalised model: the stepwise search selected one for each of {}",
                       format_count(event_count, "event"));
    if (!result.fit.has_converged())
        throw FitError("the fit diverges: an infinite coefficient in a model of {} with {}",
                       format_count(result.column_indices.size(), "feature"), format_count(event_count, "event"));

    Vector coefficients(design.x.column_count());
    for (size_t k = 0; k < result.column_indices.size(); ++k)
        coefficients[result.column_indices[k]] = result.fit.coefficients[k];
    if (count_selected_genes(coefficients, design.covariate_count) == 0)
        throw FitError("the stepwise search selects no gene: none lowers the AIC");
    Fit fit = linear_fit(design.to_original_coefficients(coefficients));
    if (options.keep_path) {
        const Indices moves = make_index_range(result.aic.size());
        fit.tuning = make_tuning_curve("moves", Vector(moves.begin(), moves.end()), result.aic, {},
                                       Vector(moves.size(), missing), moves.back());
    }
    return fit;
}
}  // namespace progsig
