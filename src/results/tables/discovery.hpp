#pragma once
#include "results/schema.hpp"

// The tables of the discovery methods. In a study, those without the column `step` get it as their first column.
namespace progsig::schema {
/// By ascending p. `call` is "up", "down" or "none".
PROGSIG_TABLE(diffexp, (text, step, feature), (number, log2_fold_change, lower, upper, mean, t), (p_value, p, fdr),
              (text, call));
/// `cases` and `controls` label the groups; `fdr` and `log2_fold_change` are the thresholds.
PROGSIG_TABLE(diffexp_summary, (text, step, cases), (number, n_cases), (text, controls), (number, n_controls),
              (text, variance), (number, tested), (p_value, fdr), (number, log2_fold_change, up, down));
PROGSIG_TABLE(diffexp_heat_map, (text, step, feature, sample), (number, z));
/// The leaves of both trees. `axis` is "feature" or "sample"; `join` is the merge height with the next leaf.
PROGSIG_TABLE(diffexp_heat_map_order, (text, step, axis, name, group), (number, join));
/// Robust rank aggregation. `log2_fold_change` is the mean over the data sets.
PROGSIG_TABLE(aggregated, (text, step, feature), (number, data_sets, log2_fold_change), (p_value, p_up, p_down, p, fdr),
              (text, call));
PROGSIG_TABLE(aggregated_changes, (text, step, feature, data_set), (number, log2_fold_change));

/// ssGSEA.
PROGSIG_TABLE(sample_enrichment, (text, sample), (gene_set, set), (number, raw, normalised));
PROGSIG_TABLE(sample_enrichment_sets, (gene_set, set), (number, genes, measured));
/// ESTIMATE.
PROGSIG_TABLE(tumour_purity, (text, sample), (number, stromal, immune, estimate, purity));

/// `consensus` is the sample's mean consensus with the other members of its cluster.
PROGSIG_TABLE(clusters, (text, sample), (number, cluster), (text, label), (number, consensus));
/// At most 150 samples. `label` is the cluster of `sample`.
PROGSIG_TABLE(consensus_matrix, (text, sample, other, label), (number, consensus));
/// `pac` is the proportion of ambiguous pairs; `area` is under the consensus CDF.
PROGSIG_TABLE(cluster_number, (number, k, pac, relative_pac, area, area_gain, votes), (flag, chosen));
PROGSIG_TABLE(cluster_cdf, (number, k, consensus, share));
PROGSIG_TABLE(cluster_indices, (text, index), (number, k, value), (flag, best));
PROGSIG_TABLE(clusters_by_k, (number, k), (text, sample), (number, cluster));
/// The 40 features that differ most between the clusters, with the samples ordered by cluster.
PROGSIG_COLUMNS(ClusterValues, (text, feature, sample, label), (number, value, z));
PROGSIG_COLUMNS(ClusterTests, (text, feature, test, measure), (number, effect), (p_value, p, fdr));
PROGSIG_TABLE_OF(cluster_profiles, ClusterValues);
PROGSIG_TABLE_OF(cluster_profiles_tests, ClusterTests);
PROGSIG_TABLE_OF(cluster_checks, ClusterValues);
PROGSIG_TABLE_OF(cluster_checks_tests, ClusterTests);

/// `mm` is the module membership, and `gs` the gene significance: the correlation with the clinical variable.
PROGSIG_TABLE(modules, (text, gene, module), (number, mm, gs), (flag, hub));
PROGSIG_TABLE(module_traits, (text, module, trait), (number, r), (p_value, p, fdr));
/// The module that the hubs are selected from, and the thresholds.
PROGSIG_TABLE(module_hubs, (text, module, trait), (number, r, least_gs, least_mm, hubs));
PROGSIG_TABLE(module_powers, (number, power, r_squared, slope, mean_connectivity), (flag, chosen));
/// In tree order. `join` is the merge height with the next gene; `unmerged` is the module before merging.
PROGSIG_TABLE(module_tree, (text, gene), (number, join), (text, unmerged, module));
PROGSIG_TABLE(module_sizes, (text, module), (number, genes, variance_explained), (flag, chosen));
PROGSIG_TABLE(module_eigengenes, (text, module, sample), (number, eigengene));
PROGSIG_TABLE(module_correlations, (text, module, other), (number, r));

/// One row per regulator and pathway.
PROGSIG_TABLE(regulators, (text, regulator, pathway), (number, es), (p_value, p, fdr), (number, score),
              (flag, published_call, call), (number, nes, mean_r, activity_r), (p_value, patient_p));
/// One row per regulator: its counts of called pathways, and the statistics of the best one.
PROGSIG_TABLE(regulator_calls, (text, regulator), (number, pathways, published_pathways), (text, best_pathway),
              (number, nes, activity_r), (p_value, patient_p));
/// `positive` and `negative` count the called regulators by the sign of their enrichment score.
PROGSIG_TABLE(regulator_pathways, (text, pathway), (number, genes, measured, positive, negative, published_calls));
/// Each candidate's strongest partner, and the count of those that pass the thresholds.
PROGSIG_TABLE(coexpression, (text, feature, partner), (number, r), (p_value, p), (number, partners), (flag, call));

#define PROGSIG_GSEA_COLUMNS \
    (gene_set, set), (number, size, es, nes), (p_value, p, fdr), (text, enriched_in), (flag, call), (text, leading_edge)
/// The running sum before and after each member, for the six top-ranked sets.
#define PROGSIG_GSEA_WALK_COLUMNS (gene_set, set), (number, rank), (text, gene), (number, before, after)
/// The ranked list, subsampled to at most 500 ranks.
#define PROGSIG_GSEA_RANKING_COLUMNS (number, rank), (text, gene), (number, statistic)
PROGSIG_TABLE(gsea, PROGSIG_GSEA_COLUMNS);
PROGSIG_TABLE(gsea_walks, PROGSIG_GSEA_WALK_COLUMNS);
PROGSIG_TABLE(gsea_ranking, PROGSIG_GSEA_RANKING_COLUMNS);
/// The selected genes of the called sets.
PROGSIG_TABLE(gsea_genes, (gene_set, set), (text, gene));

/// `harmful` is the proportion of a feature's rounds with a positive coefficient; `coefficient` is the mean.
PROGSIG_TABLE(stability, (text, step, feature), (number, frequency, rounds_kept, rounds, harmful, coefficient),
              (flag, kept), (number, threshold));
/// The number of rounds for each model size.
PROGSIG_TABLE(stability_sizes, (text, step), (number, features, rounds));
}  // namespace progsig::schema
