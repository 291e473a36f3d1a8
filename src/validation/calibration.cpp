#include <algorithm>

#include "results/tables/validation.hpp"
#include "stats/summary.hpp"
#include "survival/concordance.hpp"
#include "survival/cox.hpp"
#include "survival/kaplan_meier.hpp"
#include "survival/prediction_error.hpp"
#include "validation/group_comparison.hpp"
#include "validation/predictions.hpp"

namespace progsig {
namespace {
class CalibrationTables {
public:
    explicit CalibrationTables(const ValidationContext& context)
        : horizons_(context.options.horizons), last_horizon_(context.get_last_horizon()) {}

    void add_model(const EvaluationCohort& full_cohort, const RiskPrediction& full_prediction) {
        EvaluationCohort cohort = full_cohort.select_observed(full_prediction.log_hazard);
        if (full_prediction.is_in_sample) cohort.basis = Basis::training;
        const RiskPrediction prediction =
            full_prediction.select_patients(find_observed_indices(full_prediction.log_hazard));
        models_.add_estimate(cohort, {prediction.model}, cohort, [&] {
            // Cross-validated predictions are compared within a fold, where they share a baseline.
            Survival survival = cohort.survival;
            if (prediction.hazards.size() > 1) survival.stratum = prediction.baseline_indices;
            if (survival.event_count() == 0) throw FitError("no events");
            require_variation(prediction.log_hazard, "the prediction");
            return EstimateRow{{to_normal_estimate(compute_concordance(prediction.log_hazard, survival)),
                                get_coefficient_estimate(fit_cox(prediction.log_hazard, survival), 0)}};
        });
        for (const double years : horizons_) {
            overall_.add_estimate(cohort, {prediction.model, years}, cohort,
                                  [&] { return estimate_calibration(cohort, prediction, years); });
            brier_.add_estimate(cohort, {prediction.model, "at horizon", years}, cohort,
                                [&] { return estimate_brier_score(cohort, prediction, years); });
        }
        brier_.add_estimate(cohort, {prediction.model, "integrated", last_horizon_}, cohort, [&] {
            (void)make_horizon_with_cases(cohort, last_horizon_);
            (void)prediction.predict_survival(last_horizon_);
            const KaplanMeier curve = fit_kaplan_meier(cohort.survival);
            const Accuracy error = compute_integrated_brier_score(
                [&](double t) { return prediction.predict_survival(t); }, cohort.survival, last_horizon_);
            const Accuracy null_model_error = compute_integrated_brier_score(
                [&](double t) { return Vector(cohort.size(), curve.find_step(t).survival); }, cohort.survival,
                last_horizon_);
            return EstimateRow{{to_normal_estimate(error), compute_paired_difference(null_model_error, error)}};
        });
    }

    /// The models' curves share a figure, so they must be estimated from the same patients.
    void add_curves(const EvaluationCohort& full_cohort, const std::vector<RiskPrediction>& predictions) {
        if (predictions.empty()) return;
        Vector total(full_cohort.size());
        for (const RiskPrediction& prediction : predictions)
            for (size_t i = 0; i < total.size(); ++i) total[i] += prediction.log_hazard[i];
        EvaluationCohort cohort = full_cohort.select_observed(total);
        if (std::ranges::any_of(predictions, &RiskPrediction::is_in_sample)) cohort.basis = Basis::training;
        if (cohort.basis != Basis::training && cohort.survival.event_count() > 0) ++poolable_cohort_count_;
        for (const RiskPrediction& full_prediction : predictions) {
            const RiskPrediction prediction = full_prediction.select_patients(find_observed_indices(total));
            for (const double years : make_curve_times(last_horizon_))
                brier_curve_.add_estimate(cohort, {prediction.model, years}, cohort,
                                          [&] { return estimate_brier_score(cohort, prediction, years); });
            for (const double years : horizons_)
                add_decision_curve(cohort, prediction.model, years, [&] { return prediction.predict_survival(years); });
        }
        for (const double years : horizons_)
            add_decision_curve(cohort, "treat all", years, [&] { return Vector(cohort.size(), 0); });
    }

    void write_to(Results& results) const {
        results.add_table(schema::risk_models, models_.to_table());
        results.add_table(schema::calibration, bins_);
        results.add_table(schema::calibration_overall, overall_.to_table());
        results.add_table(schema::brier, brier_.to_table());
        results.add_table(schema::brier_curve, brier_curve_.to_table(std::max<size_t>(poolable_cohort_count_, 2)));
        results.add_table(schema::decision_curve,
                          decision_curves_.to_table(std::max<size_t>(poolable_cohort_count_, 2)));
    }

private:
    static Horizon make_horizon_with_cases(const EvaluationCohort& cohort, double years) {
        Horizon horizon(cohort.survival, years);
        horizon.require_cases();
        return horizon;
    }

    static EstimateRow estimate_brier_score(const EvaluationCohort& cohort, const RiskPrediction& prediction,
                                            double years) {
        const Horizon horizon = make_horizon_with_cases(cohort, years);
        const Accuracy error = compute_brier_score(prediction.predict_survival(years), horizon);
        const Accuracy null_model_error =
            compute_brier_score(Vector(cohort.size(), horizon.estimate_survival().value), horizon);
        return {{to_normal_estimate(error), compute_paired_difference(null_model_error, error)}};
    }

    EstimateRow estimate_calibration(const EvaluationCohort& cohort, const RiskPrediction& prediction, double years) {
        const NormalEstimate observed_survival = make_horizon_with_cases(cohort, years).estimate_survival();
        const Vector predicted = prediction.predict_survival(years);
        const size_t bin_count = std::clamp<size_t>(cohort.size() / 25, 2, 5);
        for (const CalibrationBin& bin : compute_calibration_bins(predicted, cohort.survival, years, bin_count))
            add_cohort_row(bins_, cohort, prediction.model, years, bin.patient_count, bin.predicted, bin.observed,
                           bin.lower, bin.upper);
        const double observed = 1 - observed_survival.value;
        const double expected = 1 - compute_mean(predicted);
        if (expected <= 0) throw FitError("the model expects no events by year {:g}", years);
        return {{{std::log(observed / expected), observed_survival.standard_error / observed}}, {observed, expected}};
    }

    /// An undefined curve is a single row with the reason as its status.
    void add_decision_curve(const EvaluationCohort& cohort, const std::string& model, double years,
                            const std::function<Vector()>& predict) {
        const PatientCounts counts = cohort;
        try {
            const Horizon horizon = make_horizon_with_cases(cohort, years);
            const Vector predicted = predict();
            for (size_t percent = 2; percent < 100; percent += 2)
                decision_curves_.add_estimate(cohort, {model, years, percent / 100.0}, counts, [&] {
                    return EstimateRow{{compute_net_benefit(predicted, horizon, percent / 100.0)}};
                });
        } catch (const FitError& error) {
            decision_curves_.add_estimate(cohort, {model, years, missing}, counts,
                                          [&] { return EstimateRow{.status = error.what()}; });
        }
    }

    const Vector& horizons_;
    double last_horizon_;
    size_t poolable_cohort_count_ = 0;
    EstimateTable models_{
        schema::risk_models,
        {{EstimateSpec::proportion, schema::risk_models.c_index}, {EstimateSpec::slope, schema::risk_models.slope}}};
    TypedTable<schema::calibration_columns> bins_;
    EstimateTable overall_{schema::calibration_overall, {{EstimateSpec::ratio, schema::calibration_overall.ratio}}};
    EstimateTable brier_{
        schema::brier,
        {{EstimateSpec::proportion, schema::brier.brier}, {EstimateSpec::difference, schema::brier.gain}}};
    EstimateTable brier_curve_{
        schema::brier_curve,
        {{EstimateSpec::proportion, schema::brier_curve.brier}, {EstimateSpec::difference, schema::brier_curve.gain}}};
    EstimateTable decision_curves_{schema::decision_curve,
                                   {{EstimateSpec::difference, schema::decision_curve.net_benefit}}};
};
}  // namespace

Results evaluate_calibration(const ValidationContext& context) {
    Results results;
    const auto predictions = predict_risks(context, results);
    CalibrationTables tables(context);
    for (size_t c = 0; c < predictions.size(); ++c) {
        for (const RiskPrediction& prediction : predictions[c])
            tables.add_model(context.cohorts_with_follow_up[c], prediction);
        tables.add_curves(context.cohorts_with_follow_up[c], predictions[c]);
    }
    tables.write_to(results);
    if (results.find_table(schema::risk_models) != nullptr)
        results.methods.push_back(
            {"Calibration",
             "Predicted survival was compared with Kaplan-Meier estimates in up to five bins of patients, by the ratio "
             "of observed to expected risk, and by the calibration slope. Its overall error was measured by the "
             "censoring-weighted Brier score and its integral, and its use for decisions by net benefit.",
             {"Graf et al. 1999, Stat Med 18:2529", "Vickers et al. 2008, BMC Med Inform Decis Mak 8:53"}});
    return results;
}
}  // namespace progsig
