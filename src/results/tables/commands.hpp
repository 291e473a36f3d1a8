#pragma once
#include "results/tables/study.hpp"

// The tables that only single commands produce.
namespace progsig::schema {
/// Followed by survival_Ny for each horizon N, or by a classifier's `probability`.
PROGSIG_TABLE(predictions, (text, sample), (number, score), (text, group));
/// One cohort's main estimates from the validation tables.
PROGSIG_TABLE(evaluation, (text, measure), (number, value, lower, upper), (p_value, p), (text, basis, status));

/// The patient sheet's lines about the model.
PROGSIG_TABLE_OF(sheet_facts, KeyValues);
PROGSIG_TABLE(sheet_patients, (text, sample), (number, score), (text, group), (number, cut_off));
/// `typical` is the survival at the training patients' mean score; `listed` marks a requested horizon.
PROGSIG_TABLE(sheet_survival, (text, sample), (number, years, survival, typical), (flag, listed));
/// `contribution` is to the score, and NA unless the model is linear.
PROGSIG_TABLE(sheet_features, (text, sample, feature), (number, value, contribution));

/// Followed by a 0/1 column for each requested gene.
PROGSIG_TABLE(tmb_by_sample, (text, sample), (number, mutations, tmb), (text, tmb_class));
/// Followed by a column for each measure.
PROGSIG_COLUMNS(SampleValues, (text, sample));
PROGSIG_TABLE_OF(immune, SampleValues);
PROGSIG_TABLE_OF(tide, SampleValues);
/// The imputed responses. With --show accuracy, the columns are those of DrugAccuracies instead.
PROGSIG_TABLE_OF(drugs, SampleValues);
/// Followed by each subtype's score and the classifier's diagnostics.
PROGSIG_TABLE(cms, (text, sample, call, nearest));

/// One row per probe set. `matched` counts the probes that support the gene `symbol`.
PROGSIG_TABLE(probes, (text, id, symbol, type), (number, probes, matched), (text, status));

/// The ground truth of a simulated study. `effect` is the log hazard ratio per standard deviation.
PROGSIG_TABLE(truth, (text, feature, type, part), (number, effect));
}  // namespace progsig::schema
