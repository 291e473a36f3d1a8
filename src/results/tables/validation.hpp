#pragma once
#include "results/schema.hpp"

// The statistics of scored cohorts. Intervals are 95%, and times in years. A table with the columns `patients`,
// `events` and `status`, except competing_risks, ends in pooled rows over the cohorts whose basis is not "training"
// (validation/estimate_table.hpp).
namespace progsig::schema {
/// `group` is "low" or "high". Each curve starts with a row at 0 years; `at_risk` counts the patients followed until at
/// least that time.
#define PROGSIG_CURVE_COLUMNS (text, group), (number, years, at_risk, events, censored, survival, lower, upper)
/// The high group against the low. `p` is the log-rank test's, or in a pooled row that of the random-effects estimate.
/// `low` and `high` count patients; the medians are survival times.
#define PROGSIG_CONTRAST_COLUMNS                                          \
    (number, patients, events, hazard_ratio, lower, upper), (p_value, p), \
        (number, low, high, median_low, median_high), (text, status)
/// The accuracy of the score and of a comparator (`other`), and the paired test of score - other.
#define PROGSIG_PAIRED_COLUMNS                                                                    \
    (number, patients, events, score, score_lower, score_upper, other, other_lower, other_upper), \
        (number, difference, lower, upper), (p_value, p, fdr), (text, status)
/// For two groups, `effect` is the second versus the first. `fdr` is within the cohort.
#define PROGSIG_TEST_COLUMNS                                                                                 \
    (number, patients), (text, test, measure), (number, effect, lower, upper, statistic), (p_value, p, fdr), \
        (text, status)

/// The main endpoint of each cohort.
PROGSIG_TABLE(judged_endpoints, (text, cohort, endpoint));
PROGSIG_TABLE(kaplan_meier, (text, cohort, basis), PROGSIG_CURVE_COLUMNS);
PROGSIG_TABLE(risk_groups, (text, cohort, basis), PROGSIG_CONTRAST_COLUMNS);

/// `measure` is "Harrell's C" (`years` is NA), "Uno's C" or "integrated AUC".
PROGSIG_TABLE(concordance, (text, cohort, basis, measure), (number, years, patients, events, value, lower, upper),
              (text, status));
/// `estimator` is "weighted", or an additional one. `cases` had the event by `years`; `controls` were followed beyond.
PROGSIG_TABLE(time_auc, (text, cohort, basis, estimator),
              (number, years, patients, events, auc, lower, upper, cases, controls), (text, status));
/// The vertices of each curve.
PROGSIG_TABLE(time_roc, (text, cohort, basis, estimator), (number, years, cut_off, sensitivity, specificity));
/// The weighted estimator, in 20 steps up to the last horizon.
PROGSIG_TABLE(auc_curve, (text, cohort, basis), (number, years, patients, events, auc, lower, upper), (text, status));

/// Per standard deviation of the score. `weight` is the cohort's relative weight in the pooled row; NA if it is not
/// pooled.
PROGSIG_TABLE(meta_analysis, (text, cohort, basis), (number, patients, events, hazard_ratio, lower, upper),
              (p_value, p), (number, weight), (text, status));
/// One row. `p` is of Cochran's Q; the prediction interval is of the hazard ratio in a new cohort.
PROGSIG_TABLE(heterogeneity, (number, cohorts, tau_squared, i_squared), (p_value, p),
              (number, prediction_lower, prediction_upper));
/// Each rule's cut-off within each cohort; the risk groups do not use these. `low` and `high` count patients; `p` is
/// corrected for the search.
PROGSIG_TABLE(cut_offs, (text, cohort, basis, rule), (number, cut_off, low, high), (p_value, naive_p, p),
              (text, status));
/// The standardised log-rank statistic: positive if the high group has more events.
PROGSIG_TABLE(cut_off_search, (text, cohort, basis), (number, cut_off, statistic));

/// The `trait` and `level` of the score's own rows in `cox`.
inline constexpr std::string_view score_term_name = "score";
inline constexpr std::string_view score_term_level = "per SD";
/// `model` is "univariable" or "multivariable". `level` is "per SD", "per unit", "per year", "per step", or a level
/// that is compared with `reference`. A pooled multivariable row combines cohorts that each adjusted for their
/// available variables.
PROGSIG_TABLE(cox, (text, cohort, basis, model, trait, level, reference),
              (number, patients, events, hazard_ratio, lower, upper), (p_value, p), (text, status));
/// `trait` is "score", a variable or "all".
PROGSIG_TABLE(proportional_hazards, (text, cohort, basis, model, trait), (number, chi_squared, degrees), (p_value, p),
              (text, status));
/// As `cox`, for the odds of being in the high group, which `events` counts. Rows of the model "stepwise" are not
/// pooled, since their terms are selected within each cohort.
PROGSIG_TABLE(group_logistic, (text, cohort, basis, model, trait, level, reference),
              (number, patients, events, odds_ratio, lower, upper), (p_value, p), (text, status));
/// `trait` is one variable, or the adjustment variables as "age + stage". `difference` is c_both - c_trait. The hazard
/// ratio is per standard deviation of the score, adjusted for `trait`, and `p` is its two-sided test. There is a pooled
/// row even for a single cohort.
PROGSIG_TABLE(added_value, (text, cohort, basis, trait),
              (number, patients, events, c_trait, c_trait_lower, c_trait_upper, c_both, c_both_lower, c_both_upper),
              (number, difference, lower, upper, hazard_ratio, hazard_ratio_lower, hazard_ratio_upper), (p_value, p),
              (text, status));
/// `kind` is "trait" or "gene"; `measure` is "C" (`years` is NA) or "AUC". `fdr` is within cohort, kind, measure and
/// years.
PROGSIG_TABLE(score_against, (text, cohort, basis, kind, rival, measure), (number, years), PROGSIG_PAIRED_COLUMNS);

PROGSIG_TABLE(subgroups, (text, cohort, basis, trait, level), PROGSIG_CONTRAST_COLUMNS);
PROGSIG_TABLE(subgroup_kaplan_meier, (text, cohort, basis, trait, level), PROGSIG_CURVE_COLUMNS);
/// Whether the score's hazard ratio differs between the levels. `fdr` is within the cohort.
PROGSIG_TABLE(subgroup_interaction, (text, cohort, basis, trait), (number, chi_squared, degrees), (p_value, p, fdr),
              (text, status));

/// Each endpoint other than a cohort's main one. The hazard ratio is per standard deviation.
PROGSIG_TABLE(endpoints, (text, cohort, basis, endpoint), (number, patients, events), (c_index, c_index),
              (number, c_lower, c_upper, hazard_ratio, lower, upper), (p_value, p), (text, status));
PROGSIG_TABLE(endpoint_groups, (text, cohort, basis, endpoint), PROGSIG_CONTRAST_COLUMNS);
PROGSIG_TABLE(endpoint_kaplan_meier, (text, cohort, basis, endpoint), PROGSIG_CURVE_COLUMNS);
/// With death as the competing event. Each curve starts with a row at 0 years.
PROGSIG_TABLE(cumulative_incidence, (text, cohort, basis, endpoint, group),
              (number, years, at_risk, events, competing, incidence, lower, upper));
/// Gray's test.
PROGSIG_TABLE(competing_risks, (text, cohort, basis, endpoint), (number, patients, events, competing, chi_squared),
              (p_value, p), (text, status));

/// Here and below, `model` is "score", "traits" (the adjustment variables only) or "nomogram" (both). `slope` is the
/// calibration slope, ideally 1.
PROGSIG_TABLE(risk_models, (text, cohort, basis, model), (number, patients, events), (c_index, c_index),
              (number, c_lower, c_upper, slope, lower, upper), (text, status));
/// Survival in up to five bins of patients.
PROGSIG_TABLE(calibration, (text, cohort, basis, model), (number, years, patients, predicted, observed, lower, upper));
/// `ratio` is the observed over the expected risk.
PROGSIG_TABLE(calibration_overall, (text, cohort, basis, model),
              (number, years, patients, events, ratio, lower, upper, observed, expected), (text, status));
/// `measure` is "at horizon" or "integrated". `gain` is over the cohort's Kaplan-Meier estimate as null model.
PROGSIG_TABLE(brier, (text, cohort, basis, model, measure),
              (number, years, patients, events, brier, lower, upper, gain, gain_lower, gain_upper), (text, status));
/// 20 steps up to the last horizon. This curve and the next use the patients to whom all of a cohort's models apply,
/// and a point is pooled only if every poolable cohort has it: both depend more on a cohort's event rate than on the
/// model.
PROGSIG_TABLE(brier_curve, (text, cohort, basis, model),
              (number, years, patients, events, brier, lower, upper, gain, gain_lower, gain_upper), (text, status));
/// `model` may also be "treat all".
PROGSIG_TABLE(decision_curve, (text, cohort, basis, model),
              (number, years, threshold, patients, events, net_benefit, lower, upper), (text, status));
/// The axes from top to bottom, one row per tick, and the cohort that they were fitted in. `kind` is "points",
/// "predictor", "total" or "survival"; `position` is horizontal, from 0 to 1.
PROGSIG_TABLE(nomogram, (text, cohort, basis, axis, kind, label), (number, points, position));
PROGSIG_TABLE(nomogram_model, (text, cohort, basis, trait, level, reference),
              (number, coefficient, hazard_ratio, lower, upper), (p_value, p));

/// `outcome` is a clinical variable and `case` the level that a high score predicts; `events` counts the cases. `p` is
/// DeLong's test of AUC = 0.5, and NA when pooled.
PROGSIG_TABLE(binary_auc, (text, cohort, basis, outcome, case_), (number, patients, events, auc, lower, upper),
              (p_value, p), (text, status));
PROGSIG_TABLE(binary_roc, (text, cohort, basis, outcome, case_), (number, cut_off, sensitivity, specificity));
/// The high group, classified as cases. `measure` is "sensitivity", "specificity", "PPV", "NPV" or "accuracy". Pooled
/// rows sum the counts.
PROGSIG_TABLE(binary_calls, (text, cohort, basis, outcome, case_, measure),
              (number, count, total, value, lower, upper));
/// AUCs, by DeLong's test.
PROGSIG_TABLE(binary_against, (text, cohort, basis, outcome, case_, kind, rival), PROGSIG_PAIRED_COLUMNS);

/// C-indices; NA in cohorts used to train either model. `fdr` is within the cohort.
PROGSIG_TABLE(published, (text, cohort, basis, signature), PROGSIG_PAIRED_COLUMNS);
/// Per standard deviation.
PROGSIG_TABLE(published_cox, (text, cohort, basis, signature), (number, patients, events, hazard_ratio, lower, upper),
              (p_value, p), (text, status));
/// `weight_found` is the fraction of the sum of absolute coefficients.
PROGSIG_TABLE(published_coverage, (text, cohort, basis, signature), (number, genes, genes_found, weight_found),
              (text, missing_genes));

/// Has a column "NAME (n = N)" for each cohort after `level`. Its cells are "count (percent)", "median (quartiles)" or
/// "mean (SD)". The test is in a variable's first row; a row "missing" counts the patients without a value.
PROGSIG_TABLE(baseline, (text, trait, level, test), (p_value, p, fdr));
/// The same by risk group. `fdr` is within the cohort.
PROGSIG_TABLE(baseline_groups, (text, cohort, trait, level, low, high, test), (p_value, p, fdr));
PROGSIG_TABLE(score_by_trait, (text, cohort, basis, trait), PROGSIG_TEST_COLUMNS);
/// The observations of each test, in the order of the levels. `level` is empty for a number, and `value` NA for a
/// level.
PROGSIG_TABLE(trait_values, (text, cohort, basis, trait, level), (number, value), (text, sample), (number, score),
              (text, group));

/// The signature's top-ranked genes, individually and per standard deviation. `fdr` is within the cohort.
PROGSIG_TABLE(gene_cox, (text, cohort, basis, gene), (number, patients, events, hazard_ratio, lower, upper),
              (p_value, p, fdr), (text, status));
/// Cut within each cohort; `p` is corrected for a log-rank search.
PROGSIG_TABLE(gene_groups, (text, cohort, basis, gene), PROGSIG_CONTRAST_COLUMNS);
PROGSIG_TABLE(gene_kaplan_meier, (text, cohort, basis, gene), PROGSIG_CURVE_COLUMNS);
/// Tumour versus normal. `patients` counts pairs, or samples if unpaired.
PROGSIG_TABLE(tumour_normal, (text, cohort, basis, gene), PROGSIG_TEST_COLUMNS);
/// `tissue` is "normal" or "tumour".
PROGSIG_TABLE(tumour_normal_values, (text, cohort, basis, gene, tissue, sample), (number, value));
/// Of all the signature's genes. The shares are proportions of the variance.
PROGSIG_TABLE(pca, (text, cohort, basis, sample, group), (number, pc1, pc2, pc1_share, pc2_share));
}  // namespace progsig::schema
