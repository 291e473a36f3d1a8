#include "core/format.hpp"
#include "core/random.hpp"
#include "results/tables/validation.hpp"
#include "stats/summary.hpp"
#include "survival/concordance.hpp"
#include "survival/cox.hpp"
#include "survival/integrated_auc.hpp"
#include "survival/time_roc.hpp"
#include "validation/group_comparison.hpp"
#include "validation/roc_rows.hpp"
#include "validation/validation_context.hpp"

namespace progsig {
namespace {
using ScoreStatistic = std::function<double(Values score, const Survival& survival)>;

/// Draws a bootstrap sample that preserves the patients' time order, so that estimators need not sort it.
Indices draw_sorted_bootstrap_sample(size_t patient_count, Random& random) {
    Indices multiplicities(patient_count);
    for (const size_t patient : random.draw_bootstrap_sample(patient_count)) ++multiplicities[patient];
    Indices sample_indices;
    sample_indices.reserve(patient_count);
    for (size_t patient = 0; patient < patient_count; ++patient)
        sample_indices.insert(sample_indices.end(), multiplicities[patient], patient);
    return sample_indices;
}

/// Returns the statistic and its bootstrap standard error. Replicates in which it is undefined are excluded.
NormalEstimate bootstrap_statistic(const ValidationContext& context, const EvaluationCohort& cohort,
                                   const ScoreStatistic& statistic) {
    const double value = statistic(cohort.score, cohort.survival);
    Random random(context.seed, "validation bootstrap " + cohort.get_name());
    Vector replicates(context.options.resample_count);
    for (double& replicate : replicates) {
        const Indices sample_indices = draw_sorted_bootstrap_sample(cohort.size(), random);
        try {
            replicate =
                statistic(select_elements(cohort.score, sample_indices), cohort.survival.select_rows(sample_indices));
        } catch (const FitError&) {
            replicate = missing;
        }
    }
    return {value, compute_standard_deviation(remove_missing_values(replicates))};
}

Table make_concordance_table(const ValidationContext& context) {
    const double years = context.get_last_horizon();
    EstimateTable table(schema::concordance, {{EstimateSpec::proportion, schema::concordance.value}});
    for (const EvaluationCohort& cohort : context.cohorts_with_follow_up) {
        table.add_estimate(cohort, {"Harrell's C", missing}, cohort, [&] {
            cohort.require_events_and_variation();
            return EstimateRow{{to_normal_estimate(compute_concordance(cohort.score, cohort.survival))}};
        });
        const auto require_follow_up = [&] {
            cohort.require_events_and_variation();
            Horizon(cohort.survival, years).require_cases();
        };
        table.add_estimate(cohort, {"Uno's C", years}, cohort, [&] {
            require_follow_up();
            return EstimateRow{
                {to_normal_estimate(compute_concordance(cohort.score, cohort.survival, {PairWeights::uno, years}))}};
        });
        table.add_estimate(cohort, {"integrated AUC", years}, cohort, [&] {
            require_follow_up();
            return EstimateRow{{bootstrap_statistic(context, cohort, [&](Values score, const Survival& survival) {
                return compute_integrated_auc(score, get_coefficient_estimate(fit_cox(score, survival), 0).value,
                                              survival, years);
            })}};
        });
    }
    return table.to_table();
}

RocCurve compute_heagerty_roc(ValidateOptions::RocEstimator estimator, Values score, const Horizon& horizon) {
    if (estimator == ValidateOptions::RocEstimator::kaplan_meier) return compute_kaplan_meier_roc(score, horizon);
    return compute_nearest_neighbour_roc(score, horizon, 0.25 * std::pow(score.size(), -0.2));
}

void add_time_rocs(const ValidationContext& context, Results& results) {
    const ValidateOptions::RocEstimator extra_estimator = context.options.roc;
    const char* extra_estimator_name =
        extra_estimator == ValidateOptions::RocEstimator::kaplan_meier ? "kaplan-meier" : "nearest-neighbour";
    EstimateTable aucs(schema::time_auc, {{EstimateSpec::proportion, schema::time_auc.auc}});
    Table curves(schema::time_roc);
    for (const EvaluationCohort& cohort : context.cohorts_with_follow_up)
        for (const double years : context.options.horizons) {
            aucs.add_estimate(cohort, {"weighted", years}, cohort, [&] {
                cohort.require_events_and_variation();
                const Horizon horizon(cohort.survival, years);
                add_roc_rows(curves, cohort, {"weighted", years}, compute_time_dependent_roc(cohort.score, horizon));
                return EstimateRow{{to_normal_estimate(compute_time_dependent_auc(cohort.score, horizon))},
                                   {horizon.case_count(), horizon.control_count()}};
            });
            if (extra_estimator == ValidateOptions::RocEstimator::weighted) continue;
            aucs.add_estimate(cohort, {extra_estimator_name, years}, cohort, [&] {
                cohort.require_events_and_variation();
                const Horizon horizon(cohort.survival, years);
                add_roc_rows(curves, cohort, {extra_estimator_name, years},
                             compute_heagerty_roc(extra_estimator, cohort.score, horizon));
                const auto compute_extra_auc = [&](Values score, const Survival& survival) {
                    return integrate_roc_curve(compute_heagerty_roc(extra_estimator, score, Horizon(survival, years)));
                };
                return EstimateRow{{bootstrap_statistic(context, cohort, compute_extra_auc)},
                                   {horizon.case_count(), horizon.control_count()}};
            });
        }
    results.add_table(schema::time_auc, aucs.to_table());
    results.add_table(schema::time_roc, curves);
    if (extra_estimator != ValidateOptions::RocEstimator::weighted)
        results.methods.push_back(
            {"Further ROC curves",
             format_text("ROC curves were also drawn by the {} estimator, with intervals from {} bootstrap draws.",
                         extra_estimator_name, context.options.resample_count),
             {"Heagerty et al. 2000, Biometrics 56:337"}});
}

Table make_auc_curve_table(const ValidationContext& context) {
    EstimateTable table(schema::auc_curve, {{EstimateSpec::proportion, schema::auc_curve.auc}});
    for (const EvaluationCohort& cohort : context.cohorts_with_follow_up)
        for (const double years : make_curve_times(context.get_last_horizon()))
            table.add_estimate(cohort, {years}, cohort, [&] {
                cohort.require_events_and_variation();
                return EstimateRow{
                    {to_normal_estimate(compute_time_dependent_auc(cohort.score, Horizon(cohort.survival, years)))}};
            });
    return table.to_table();
}
}  // namespace

Results evaluate_discrimination(const ValidationContext& context) {
    Results results;
    if (context.cohorts_with_follow_up.empty()) return results;
    results.add_table(schema::concordance, make_concordance_table(context));
    results.methods.push_back(
        {"Discrimination",
         format_text("The score was judged as it stood, a higher value meaning a worse outcome in every cohort. "
                     "Discrimination was measured by Harrell's C, by Uno's C and the integrated incident/dynamic AUC "
                     "to {:g} years (interval from {} bootstrap draws), and by time-dependent ROC curves with "
                     "inverse-probability-of-censoring weights. Cohorts to which the score had not been fitted were "
                     "pooled with weights proportional to their events.",
                     context.get_last_horizon(), context.options.resample_count),
         {"Harrell et al. 1982, JAMA 247:2543", "Uno et al. 2011, Stat Med 30:1105",
          "Heagerty and Zheng 2005, Biometrics 61:92", "Blanche et al. 2013, Stat Med 32:5381"}});
    add_time_rocs(context, results);
    results.add_table(schema::auc_curve, make_auc_curve_table(context));
    return results;
}
}  // namespace progsig
