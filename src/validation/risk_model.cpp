#include "validation/risk_model.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "results/tables/validation.hpp"
#include "stats/summary.hpp"
#include "survival/baseline_hazard.hpp"
#include "survival/cox.hpp"
#include "validation/estimate_table.hpp"

namespace progsig {
namespace {
/// One predictor's contribution to the linear predictor: at its ticks, and its range in the cohort.
struct NomogramAxis {
    std::string name;
    Names labels;
    Vector effects;
    double min_effect = 0;
    double max_effect = 0;
};

/// Returns ticks in [low, high], spaced by 1, 2 or 5 times a power of ten, with at most `max_step_count` steps.
Vector make_nomogram_ticks(double low, double high, double max_step_count) {
    const double power = std::pow(10, std::floor(std::log10((high - low) / max_step_count)));
    double step = power;
    for (const double factor : {2, 5, 10})
        if ((high - low) / step > max_step_count) step = factor * power;
    Vector values;
    for (auto k = static_cast<std::int64_t>(std::ceil(low / step - 1e-9)); k * step <= high + 1e-9 * step; ++k)
        values.push_back(k * step);
    return values;
}

NomogramAxis make_numeric_nomogram_axis(std::string name, Values values, double coefficient) {
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    NomogramAxis axis{std::move(name),
                      {},
                      {},
                      std::min(coefficient * *low, coefficient * *high),
                      std::max(coefficient * *low, coefficient * *high)};
    for (const double value : make_nomogram_ticks(*low, *high, 10)) {
        axis.labels.push_back(format_text("{:g}", value));
        axis.effects.push_back(coefficient * value);
    }
    return axis;
}

NomogramAxis make_variable_nomogram_axis(const RiskModel& model, const Matrix& x, const std::string& variable_name) {
    const Indices term_indices = model.design.get_term_indices(variable_name);
    const ClinicalDesign::Term& first = model.design.terms()[term_indices.front()];
    const double coefficient = model.coefficients[term_indices.front()];
    if (first.kind == ClinicalDesign::Term::numeric)
        return make_numeric_nomogram_axis(variable_name, x.column(term_indices.front()), coefficient);
    NomogramAxis axis{variable_name, first.levels, {0}};
    for (size_t level = 1; level < first.levels.size(); ++level)
        axis.effects.push_back(first.kind == ClinicalDesign::Term::trend ? coefficient * level
                                                                         : model.coefficients[term_indices[level - 1]]);
    axis.min_effect = *std::min_element(axis.effects.begin(), axis.effects.end());
    axis.max_effect = *std::max_element(axis.effects.begin(), axis.effects.end());
    return axis;
}
}  // namespace

Matrix RiskModel::make_predictor_matrix(const EvaluationCohort& cohort) const {
    Matrix x = design.encode_variables(cohort.variables, cohort.size());
    if (uses_score) x.append_column(cohort.score);
    return x;
}

Vector RiskModel::predict_log_hazards(const EvaluationCohort& cohort) const {
    Vector values = sum_weighted_columns(make_predictor_matrix(cohort), coefficients);
    for (double& value : values) value -= centre;
    return values;
}

RiskModel fit_risk_model(const EvaluationCohort& cohort, const ClinicalDesign& design, bool uses_score) {
    cohort.require_events_and_variation();
    RiskModel model{design, uses_score};
    Survival survival = cohort.survival;
    survival.stratum.clear();
    const CoxFit fit = fit_cox(model.make_predictor_matrix(cohort), survival);
    if (!fit.has_converged()) throw FitError("a coefficient is infinite, as when a level has no events");
    model.coefficients = fit.get_zero_filled_coefficients();
    for (size_t j = 0; j < model.coefficients.size(); ++j) model.standard_errors.push_back(fit.get_standard_error(j));
    model.centre = compute_mean(model.predict_log_hazards(cohort));
    model.hazard = estimate_baseline_hazard(model.predict_log_hazards(cohort), survival);
    model.hazard.times.push_back(
        std::nextafter(*std::max_element(survival.time.begin(), survival.time.end()), infinity));
    model.hazard.values.push_back(missing);
    return model;
}

Table make_nomogram_table(const RiskModel& model, const EvaluationCohort& cohort, const Vector& horizons) {
    const Matrix x = model.make_predictor_matrix(cohort);
    std::vector<NomogramAxis> axes{make_numeric_nomogram_axis("score", cohort.score, model.coefficients.back())};
    for (const std::string& variable_name : model.design.get_variable_names())
        axes.push_back(make_variable_nomogram_axis(model, x, variable_name));
    double max_effect_range = 0;
    double min_total_effect = 0;
    double max_total_effect = 0;
    for (const NomogramAxis& axis : axes) {
        max_effect_range = std::max(max_effect_range, axis.max_effect - axis.min_effect);
        min_total_effect += axis.min_effect;
        max_total_effect += axis.max_effect;
    }
    if (max_effect_range == 0) throw FitError("no predictor has an effect");
    const double points_per_effect = 100 / max_effect_range;
    const double total_points = points_per_effect * (max_total_effect - min_total_effect);

    TypedTable table(schema::nomogram);
    for (const double points : make_nomogram_ticks(0, 100, 10))
        add_cohort_row(table, cohort, "Points", "points", format_text("{:g}", points), points, points / 100);
    for (const NomogramAxis& axis : axes)
        for (size_t k = 0; k < axis.labels.size(); ++k) {
            const double points = std::clamp(points_per_effect * (axis.effects[k] - axis.min_effect), 0.0, 100.0);
            add_cohort_row(table, cohort, axis.name, "predictor", axis.labels[k], points, points / 100);
        }
    for (const double points : make_nomogram_ticks(0, total_points, 12))
        add_cohort_row(table, cohort, "Total points", "total", format_text("{:g}", points), points,
                       points / total_points);
    for (const double years : horizons)
        for (const double survival : {0.99, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01}) {
            const double effect = model.centre + std::log(-std::log(survival) / model.hazard.evaluate_at(years));
            const double points = points_per_effect * (effect - min_total_effect);
            if (points >= 0 && points <= total_points)
                add_cohort_row(table, cohort, format_text("{:g}-year survival", years), "survival",
                               format_text("{:g}", survival), points, points / total_points);
        }
    return table;
}
}  // namespace progsig
