#pragma once
#include "results/tables/discovery.hpp"

// The tables of the immune, therapy and pathway analyses.
namespace progsig::schema {
/// Whether each analysis ran. `cohort` is "all" for one that is not run by cohort.
PROGSIG_TABLE(analyses, (text, analysis, cohort, status));
/// The genes of a reference that were measured (`found`), of all its genes (`wanted`).
PROGSIG_TABLE(gene_coverage, (text, cohort, method, part), (number, found, wanted, share));

/// Followed by a column for each measure, the same in every cohort.
PROGSIG_COLUMNS(MeasureValues, (text, cohort, sample), (number, score), (text, group));
/// `effect` to `fdr` are the rank-biserial correlation of the high group against the low, and `rho` to `rho_fdr`
/// Spearman's with the score. Several cohorts also get pooled rows, by random effects. False discovery rates are within
/// a cohort and method.
PROGSIG_COLUMNS(MeasureTests, (text, cohort, method, measure),
                (number, patients, median_low, median_high, effect, lower, upper), (p_value, p, fdr),
                (number, rho, rho_lower, rho_upper), (p_value, rho_p, rho_fdr));
/// A categorical variable in each risk group. `share` is within the group.
PROGSIG_COLUMNS(LevelCounts, (text, cohort, variable, level, group), (number, count, share));
/// The last two columns compare the score between the levels.
PROGSIG_COLUMNS(LevelTests, (text, cohort, variable), (number, patients), (text, test, measure), (number, effect),
                (p_value, p, fdr), (number, score_variance_explained), (p_value, score_p));
/// Spearman's correlation of each pair of variables.
PROGSIG_COLUMNS(PairCorrelations, (text, cohort, first, second), (number, rho), (p_value, p, fdr));

/// The methods that ran, and whether their measures are fractions.
PROGSIG_TABLE(cell_methods, (text, method), (flag, fractions));
/// One table per method: cells_METHOD.
PROGSIG_TABLE_OF(cells_, MeasureValues);
PROGSIG_TABLE_OF(cell_tests, MeasureTests);
PROGSIG_TABLE_OF(lineage_tests, MeasureTests);
/// `rising` and `falling` count the methods with an FDR below 0.05.
PROGSIG_TABLE(cell_agreement, (text, lineage), (number, methods, rising, falling, median_rho), (text, verdict));
/// "score" is among the variables of this table and the next.
PROGSIG_TABLE_OF(cell_correlations, PairCorrelations);
PROGSIG_TABLE_OF(marker_correlations, PairCorrelations);
/// The signature's top-ranked features with the main markers.
PROGSIG_TABLE_OF(feature_markers, PairCorrelations);
PROGSIG_TABLE_OF(marker_values, MeasureValues);
/// A marker's `method` is its family.
PROGSIG_TABLE_OF(marker_tests, MeasureTests);
PROGSIG_TABLE_OF(burden_values, MeasureValues);
PROGSIG_TABLE_OF(burden_tests, MeasureTests);
PROGSIG_TABLE_OF(trait_level_counts, LevelCounts);
PROGSIG_TABLE_OF(trait_level_tests, LevelTests);

PROGSIG_TABLE_OF(tide_values, MeasureValues);
PROGSIG_TABLE_OF(tide_tests, MeasureTests);
PROGSIG_TABLE_OF(tide_call_counts, LevelCounts);
PROGSIG_TABLE_OF(tide_call_tests, LevelTests);
PROGSIG_TABLE_OF(response_counts, LevelCounts);
PROGSIG_TABLE_OF(response_tests, LevelTests);
/// `direction` ("high" or "low") is that of a response. `difference` is the score's AUC minus this predictor's, in the
/// same patients.
PROGSIG_TABLE(response_auc, (text, cohort, predictor, direction), (number, patients, responders, auc, lower, upper),
              (p_value, p, fdr), (number, difference), (p_value, difference_p));
PROGSIG_TABLE(response_roc, (text, cohort, predictor), (number, sensitivity, specificity));
PROGSIG_TABLE_OF(subtype_counts, LevelCounts);
PROGSIG_TABLE_OF(subtype_tests, LevelTests);
PROGSIG_TABLE(subtype_calls, (text, cohort, classifier, sample, call, nearest));
/// The describe stage prepends the column `cohort`.
PROGSIG_TABLE(submap, (text, class_, reference_class), (number, score, reverse_score), (p_value, p, fdr),
              (number, bonferroni), (p_value, published_p));
/// Leave-one-out, in the cell lines.
#define PROGSIG_DRUG_ACCURACY_COLUMNS \
    (text, drug), (number, lines, penalty, correlation, r_squared), (p_value, p, fdr), (flag, predictable)
PROGSIG_COLUMNS(DrugAccuracies, PROGSIG_DRUG_ACCURACY_COLUMNS);
PROGSIG_TABLE(drug_accuracy, (text, cohort), PROGSIG_DRUG_ACCURACY_COLUMNS);
/// Predictable drugs only. `r` is Pearson's, with the score; `log2_fold_change` and `fdr` are of the high group against
/// the low, by Welch's test.
PROGSIG_TABLE(drug_hits, (text, cohort, drug), (number, accuracy, r), (p_value, r_fdr), (number, log2_fold_change),
              (p_value, fdr), (text, call));
PROGSIG_TABLE_OF(drug_values, MeasureValues);
PROGSIG_TABLE_OF(drug_tests, MeasureTests);

/// The high-risk group against the low.
PROGSIG_TABLE(risk_gsea, (text, cohort, collection), PROGSIG_GSEA_COLUMNS);
PROGSIG_TABLE(risk_gsea_walks, (text, cohort, collection), PROGSIG_GSEA_WALK_COLUMNS);
PROGSIG_TABLE(risk_gsea_ranking, (text, cohort, collection), PROGSIG_GSEA_RANKING_COLUMNS);
/// Over-representation. The `random_` columns compare with the targets of random miRNAs, and are NA for genes.
PROGSIG_TABLE(enrichment, (text, collection), (gene_set, set), (number, size, hits, fold),
              (p_value, p, fdr, random_p, random_fdr), (text, genes));
/// Each gene's mean semantic similarity to the others: combined, and in each ontology.
PROGSIG_TABLE(hub_genes, (text, gene), (number, similarity, bp, cc, mf));
PROGSIG_TABLE(go_similarity, (text, gene, other), (number, similarity));
/// Transcription factors, by their mean rank over the libraries.
PROGSIG_TABLE(factors, (text, factor), (number, mean_rank, libraries, fold), (p_value, p, fdr), (number, hits),
              (text, targets));
/// The expression of the 20 top-ranked factors.
PROGSIG_TABLE_OF(factor_tests, MeasureTests);
/// The hazard ratio is per standard deviation.
PROGSIG_TABLE(factor_survival, (text, cohort, factor), (number, hazard_ratio, lower, upper), (p_value, p, fdr));
/// `comparison` is "with expression" or "tumour against normal".
PROGSIG_TABLE(methylation_tests, (text, cohort, gene, comparison), (number, samples, effect, lower, upper),
              (p_value, p, fdr));
PROGSIG_TABLE(methylation_values, (text, cohort, gene, sample, tissue), (number, methylation, expression));

/// The Bayesian network's marginal probabilities.
PROGSIG_TABLE(network_nodes, (text, cohort, node), (number, depth), (text, level), (number, probability));
PROGSIG_TABLE(network_edges, (text, cohort, from, to));
/// The conditional probability tables.
PROGSIG_TABLE(network_tables, (text, cohort, node, given), (number, patients), (text, level), (number, probability));
PROGSIG_TABLE(network_queries, (text, cohort, node, given, level), (number, probability));
}  // namespace progsig::schema
