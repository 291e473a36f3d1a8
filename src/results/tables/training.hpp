#pragma once
#include "results/schema.hpp"

// The tables of model selection, permutation tests and classifiers.
namespace progsig::schema {
/// Univariate Cox regression of each candidate, by ascending p.
PROGSIG_TABLE(screen, (text, feature), (number, coefficient, se, hazard_ratio, lower, upper, z), (p_value, p, fdr),
              (flag, kept));
/// One row per model and cohort.
PROGSIG_TABLE(models, (text, model, status), (number, features), (text, cohort, role), (c_index, c_index), (number, se),
              (text, basis));
/// `same_as` is an earlier model with identical scores. `near_best`: no significant difference from the grid's best.
PROGSIG_TABLE(ranking, (text, model), (number, mean_c, rank), (flag, saved), (text, same_as), (flag, near_best));
/// `estimate` is "expected", "development", "paper-style", "grid-expected" or "training". `basis` is prose here.
PROGSIG_TABLE(performance, (text, estimate), (c_index, c_index), (number, lower, upper), (text, basis));
/// By descending importance. `coefficient` is NA unless the model is linear.
PROGSIG_TABLE(coefficients, (text, feature), (number, coefficient, importance));
/// Only the features that are non-zero at some penalty.
PROGSIG_TABLE(lasso_path, (number, lambda), (text, feature), (number, coefficient));
/// `error` is the cross-validated deviance per patient, or the AIC or BIC.
PROGSIG_TABLE(lasso_tuning, (number, lambda, error, se, features), (flag, chosen));

/// `time` is in years. `group` is "low" or "high".
#define PROGSIG_SCORE_COLUMNS (text, cohort, sample), (number, score), (text, group, basis), (number, time, event)
PROGSIG_TABLE(scores, PROGSIG_SCORE_COLUMNS);
/// The table `scores` of a study. The last two columns are out-of-fold, and NA for patients not used in fitting.
PROGSIG_COLUMNS(StudyScores, PROGSIG_SCORE_COLUMNS, (number, held_out_score), (text, held_out_group));
/// The most important features as the model reads them: z-scores, or 0/1 for a gene pair.
PROGSIG_TABLE(signature_expression, (text, cohort, sample, feature), (number, value));

/// `null` is get_null_model_name(); `observed` and `mean` are C-indices.
PROGSIG_TABLE(null_tests, (text, null), (number, observed, mean), (p_value, p), (number, draws), (text, detail));
PROGSIG_TABLE(null_distribution, (text, null), (c_index, c_index));
/// `frequency` is the proportion of half-samples that select the feature.
PROGSIG_TABLE(selection_frequency, (text, feature), (number, frequency), (flag, in_signature));
/// The saved model, fitted to the cohort `train` alone. NA where `test` is not independent of the fit.
PROGSIG_TABLE(cohort_matrix, (text, train, test), (c_index, c_index));

PROGSIG_TABLE(classifiers, (text, classifier, status), (flag, saved), (number, features), (text, cohort, basis),
              (number, cases, controls, auc, lower, upper));
PROGSIG_TABLE(classifier_roc, (text, classifier, cohort, basis), (number, sensitivity, specificity));
/// `auc_drop` is the decrease in out-of-fold AUC when the feature is permuted.
PROGSIG_TABLE(classifier_importance, (text, classifier, feature), (number, auc_drop));
/// As lasso_tuning, with the penalty in `value`.
PROGSIG_TABLE(classifier_lasso, (text, parameter), (number, value, error, se, features), (flag, chosen));
/// The saved classifier's metrics at its cut-off.
PROGSIG_TABLE(classifier_calls, (text, cohort, basis, measure), (number, value, lower, upper));
PROGSIG_TABLE(classifier_scores, (text, cohort, sample), (number, score), (text, group),
              (number, probability, case_, held_out_score));
/// The intercept, then the features by descending magnitude.
PROGSIG_TABLE(classifier_coefficients, (text, feature), (number, coefficient));
}  // namespace progsig::schema
