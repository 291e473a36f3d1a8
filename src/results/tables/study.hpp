#pragma once
#include "results/schema.hpp"

// The tables about a study's inputs, and its summaries.
namespace progsig::schema {
/// `events`, `endpoint` and `median_years` are of the main endpoint; `features`, `scale` and `normals` of the first
/// assay.
PROGSIG_TABLE(cohorts, (text, cohort, role), (number, patients, events), (text, endpoint),
              (number, median_years, features), (text, scale), (number, normals), (text, assays, traits));
/// The assays whose values were derived from read counts.
PROGSIG_TABLE(counted_assays, (text, cohort, assay));
/// Each excluded or imputed item (results/exclusion.hpp). `kind` is "sample", "gene" or "value".
PROGSIG_TABLE(excluded, (text, cohort, kind, name, reason));

/// `tmb` is in mutations per megabase; `tmb_class` is "low" or "high".
PROGSIG_TABLE(tmb, (text, cohort, sample), (number, mutations, tmb), (text, tmb_class));
/// `share` is the proportion of the sequenced samples.
PROGSIG_TABLE(mutated_genes, (text, cohort, gene), (number, samples, share));
/// Every sample under each gene, in the order to draw. `effect` is "none" without a mutation.
PROGSIG_TABLE(oncoplot, (text, cohort, gene, sample, effect));

/// `reads_outcomes` is "yes" or "no".
PROGSIG_TABLE(steps, (text, step, method), (number, features), (text, reads_outcomes));
PROGSIG_TABLE(step_features, (text, step, feature));
PROGSIG_COLUMNS(KeyValues, (text, key, value));
/// The title, seed and other settings that the report shows or applies.
PROGSIG_TABLE_OF(facts, KeyValues);
/// `answer` is "yes" (a one-sided test at 2.5%), "no", "unclear" or "not tested".
PROGSIG_TABLE(verdict, (text, question, answer, detail));
/// The TRIPOD+AI checklist (Collins et al. 2024).
PROGSIG_TABLE(tripod, (text, item, topic, answer));
}  // namespace progsig::schema
