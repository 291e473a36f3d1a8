#pragma once
#include "scoring/scored_cohort.hpp"
#include "study/describe/cell_methods.hpp"
#include "study/describe/gene_methods.hpp"
#include "study/describe/therapy_methods.hpp"

namespace progsig {
/// The [describe] table. "none" empties a list.
struct DescribeOptions {
    std::string assay = "expression";
    Names skip;

    Names methods{"all"};
    CellOptions cells{.max_p = 0.05};
    Names genes;  // in addition to the checkpoint, HLA and mismatch-repair genes
    Names clinical_variables{"tmb", "neoantigens", "msi"};

    InputSource tide_model = "tide_model";
    bool pretreated = false;
    std::string response = "response";
    Names responders;
    Names subtypes;
    SubtypeOptions subtype_options{.centre = true};  // a study has whole cohorts
    InputSource submap_expression;
    InputSource submap_classes;
    std::string submap_by;
    DrugOptions drugs;
    double drug_correlation = 0.3;
    double drug_fold_change = 0.5;

    Names gsea{"hallmark"};
    size_t gsea_permutation_count = 1000;
    Names enrich{"go_bp"};
    InputSources pathways;  // the user's gene sets
    InputSource targets = "mirtarbase_2017";
    OntologySource ontology;
    InputSources factor_libraries;
    Names network;
    Names queries;
    double network_horizon = 3;
};
void declare_options(Options& options, DescribeOptions& values);

/// Throws InputError for a misspelt method or a malformed network, so that it is reported before training.
void validate_describe_options(const DescribeOptions& options);

/// Relates the score and its groups to cell types, checkpoints, therapy response, subtypes and pathways. A failed
/// analysis does not stop the others: the table `analyses` (analysis, cohort, status) has "ok" or the error for each.
/// The other tables are documented in the files under describe/ that make them. `load_results` is the result of loading
/// the cohorts; its table `counted_assays` lists the assays that derive from read counts.
[[nodiscard]] Results describe_scored_cohorts(std::span<const ScoredCohort> cohorts, const DescribeOptions& options,
                                              std::uint64_t seed, const Results& load_results = {});
}  // namespace progsig
