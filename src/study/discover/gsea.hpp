#pragma once
#include "cohort/cohorts.hpp"
#include "omics/gsea.hpp"
#include "study/discover/differential_expression.hpp"
#include "study/discover/step_result.hpp"

namespace progsig {
struct GseaConfig {
    enum class GeneSelection { leading_edge, members };
    std::string assay = "expression";
    InputSource sets = "go_immune";
    ComparisonDesign comparison;
    GseaOptions test;
    double fdr = 0.05;  // threshold for calling a set enriched
    DifferentialThresholds::Direction direction = DifferentialThresholds::Direction::both;
    GeneSelection gene_selection = GeneSelection::leading_edge;

    /// Declares all keys except `assay`.
    void declare_options(Options& options);
};

/// Compares cases with controls. Produces `gsea`, `gsea_genes` (the selected features, which are the genes of the
/// enriched sets), `gsea_walks` and `gsea_ranking`.
[[nodiscard]] StepResult find_enriched_sets(const Cohort& cohort, const GseaConfig& config, std::uint64_t seed);
/// Returns the same tables for an existing result; `top_label` and `bottom_label` name the ends of its ranking.
[[nodiscard]] Results make_gsea_tables(const GseaResult& gsea, const GseaConfig& config, const std::string& top_label,
                                       const std::string& bottom_label);
[[nodiscard]] Results run_gsea(CohortSource source, const GseaConfig& config, std::uint64_t seed);
/// Runs GSEA on a table of genes ranked by `column`, which may be empty if there is only one value column.
[[nodiscard]] Results run_preranked_gsea(const InputSource& input, const std::string& column, const GseaConfig& config,
                                         std::uint64_t seed);
}  // namespace progsig
