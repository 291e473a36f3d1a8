#include "validation/predictions.hpp"

#include <algorithm>
#include <tuple>

#include "core/format.hpp"
#include "core/text.hpp"
#include "learn/folds.hpp"
#include "learn/signature.hpp"
#include "results/tables/validation.hpp"
#include "validation/risk_model.hpp"

namespace progsig {
namespace {
/// Prefers, in order, a cohort with the variables and events, out-of-sample scores, no `test` role, and most events.
size_t select_development_cohort(const ValidationContext& context, const Names& variable_names) {
    const auto make_priority_key = [&](const EvaluationCohort& cohort) {
        const size_t nonconstant_count = select_nonconstant_variables(cohort, variable_names).size();
        const size_t event_count = select_complete_cases(cohort, variable_names).survival.event_count();
        return std::tuple(event_count > 0 && (nonconstant_count > 0 || variable_names.empty()),
                          cohort.basis != Basis::training, cohort.source->cohort.role != Role::test, event_count);
    };
    return std::max_element(context.cohorts_with_follow_up.begin(), context.cohorts_with_follow_up.end(),
                            [&](const auto& first, const auto& second) {
                                return make_priority_key(first) < make_priority_key(second);
                            }) -
           context.cohorts_with_follow_up.begin();
}

RiskPrediction predict_from_risk_model(const RiskModel& model, const char* name, const EvaluationCohort& cohort) {
    return {name, model.predict_log_hazards(cohort), Indices(cohort.size()), {[hazard = model.hazard](double years) {
                return hazard.evaluate_at(years);
            }}};
}

RiskPrediction predict_from_signature(const AbsoluteRisk& risk, const EvaluationCohort& cohort) {
    Vector log_hazard = cohort.score;
    for (double& value : log_hazard) value = risk.slope * (value - risk.centre);
    const auto compute_cumulative_hazard = [&risk](double years) {
        return -std::log(risk.predict_survival(risk.centre, years));
    };
    return {"score",
            log_hazard,
            Indices(cohort.size()),
            {compute_cumulative_hazard},
            cohort.source->cohort.role == Role::train};
}

/// Ten-fold cross-validation of `model` in the cohort that it was fitted to. If the fit of a fold fails, the
/// predictions of its patients are missing.
RiskPrediction predict_out_of_fold(const RiskModel& model, const char* name, const EvaluationCohort& full_cohort,
                                   std::uint64_t seed) {
    const Indices usable_indices = find_observed_indices(model.predict_log_hazards(full_cohort));
    const EvaluationCohort cohort = full_cohort.select_patients(usable_indices);
    const Folds folds = make_folds(cohort.survival, 10, Random(seed, "risk model folds"));
    RiskPrediction prediction{name, Vector(full_cohort.size(), missing), Indices(full_cohort.size())};
    for (size_t fold = 0; fold < folds.fold_count; ++fold) {
        const Indices test_indices = folds.get_held_out_indices(fold);
        try {
            const RiskPrediction fold_prediction =
                predict_from_risk_model(fit_risk_model(cohort.select_patients(folds.get_training_indices(fold)),
                                                       model.design, model.uses_score),
                                        name, cohort.select_patients(test_indices));
            for (size_t k = 0; k < test_indices.size(); ++k) {
                prediction.log_hazard[usable_indices[test_indices[k]]] = fold_prediction.log_hazard[k];
                prediction.baseline_indices[usable_indices[test_indices[k]]] = prediction.hazards.size();
            }
            prediction.hazards.push_back(fold_prediction.hazards.front());
        } catch (const FitError&) {
            continue;
        }
    }
    return prediction;
}

void add_nomogram(const RiskModel& model, const EvaluationCohort& cohort, const Vector& horizons, Results& results) {
    results.add_table(schema::nomogram, make_nomogram_table(model, cohort, horizons));
    TypedTable table(schema::nomogram_model);
    std::vector<ClinicalDesign::Term> terms = model.design.terms();
    terms.push_back({ClinicalDesign::Term::numeric, "score", "per unit"});
    for (size_t t = 0; t < terms.size(); ++t) {
        const NormalEstimate effect{model.coefficients[t], model.standard_errors[t]};
        add_cohort_row(table, cohort, terms[t].variable_name, terms[t].level, terms[t].reference, effect.value,
                       std::exp(effect.value), std::exp(effect.get_lower_limit()), std::exp(effect.get_upper_limit()),
                       effect.get_p_value());
    }
    results.add_table(schema::nomogram_model, table);
    results.methods.push_back(
        {"Nomogram",
         format_text("A nomogram of the score and {} was drawn from a Cox model in the {} patients of {} who had these "
                     "traits. It was applied unchanged to the other cohorts, and judged in its own by ten-fold "
                     "cross-validation.",
                     join_strings(model.design.get_variable_names()), cohort.size(), cohort.get_name()),
         {"Iasonos et al. 2008, J Clin Oncol 26:1364"}});
}

void add_fitted_predictions(const ValidationContext& context, const char* name, const Names& variable_names,
                            bool uses_score, std::vector<std::vector<RiskPrediction>>& predictions, Results& results) {
    const size_t development_index = select_development_cohort(context, variable_names);
    const EvaluationCohort& full_cohort = context.cohorts_with_follow_up[development_index];
    const EvaluationCohort cohort = select_complete_cases(full_cohort, variable_names);
    const ClinicalDesign design(select_nonconstant_variables(cohort, variable_names), context.options.ordered);
    if (!variable_names.empty() && design.terms().empty()) return;
    try {
        const RiskModel model = fit_risk_model(cohort, design, uses_score);
        if (uses_score && !variable_names.empty()) add_nomogram(model, cohort, context.options.horizons, results);
        if (variable_names.empty())
            results.add_note(validation_section_id,
                             format_text("The score comes without absolute risks, so they were fitted in {}, and are "
                                         "judged there by cross-validation.",
                                         cohort.get_name()));
        if (uses_score && cohort.basis == Basis::training)
            results.add_warning(
                validation_section_id,
                format_text("Absolute risks were fitted in {}, where the score may have been trained; they "
                            "would then be too extreme.",
                            cohort.get_name()));
        for (size_t c = 0; c < predictions.size(); ++c) {
            RiskPrediction prediction = c == development_index
                                            ? predict_out_of_fold(model, name, full_cohort, context.seed)
                                            : predict_from_risk_model(model, name, context.cohorts_with_follow_up[c]);
            if (!find_observed_indices(prediction.log_hazard).empty()) predictions[c].push_back(std::move(prediction));
        }
    } catch (const FitError& error) {
        results.add_warning(validation_section_id, format_text("The risk model '{}' cannot be fitted in {}: {}.", name,
                                                               cohort.get_name(), error.what()));
    }
}
}  // namespace

RiskPrediction RiskPrediction::select_patients(const Indices& patient_indices) const {
    return {model, progsig::select_elements(log_hazard, patient_indices),
            progsig::select_elements(baseline_indices, patient_indices), hazards, is_in_sample};
}

Vector RiskPrediction::predict_survival(double years) const {
    Vector cumulative_hazards(hazards.size());
    for (size_t h = 0; h < hazards.size(); ++h) cumulative_hazards[h] = hazards[h](years);
    if (std::isnan(compute_sum(cumulative_hazards)))
        throw FitError("the model's follow-up ends before year {:g}", years);
    Vector probabilities(log_hazard.size());
    for (size_t i = 0; i < probabilities.size(); ++i)
        probabilities[i] = std::exp(-std::exp(std::log(cumulative_hazards[baseline_indices[i]]) + log_hazard[i]));
    return probabilities;
}

std::vector<std::vector<RiskPrediction>> predict_risks(const ValidationContext& context, Results& results) {
    std::vector<std::vector<RiskPrediction>> predictions(context.cohorts_with_follow_up.size());
    if (predictions.empty()) return predictions;
    if (context.signature != nullptr && !context.signature->risk.times.empty())
        for (size_t c = 0; c < predictions.size(); ++c)
            predictions[c].push_back(
                predict_from_signature(context.signature->risk, context.cohorts_with_follow_up[c]));
    else
        add_fitted_predictions(context, "score", {}, true, predictions, results);
    if (const Names& variable_names = context.options.adjust; !variable_names.empty()) {
        add_fitted_predictions(context, "traits", variable_names, false, predictions, results);
        add_fitted_predictions(context, "nomogram", variable_names, true, predictions, results);
    }
    return predictions;
}
}  // namespace progsig
