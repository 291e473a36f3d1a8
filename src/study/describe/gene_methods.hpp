#pragma once
#include "core/input_source.hpp"
#include "core/options.hpp"
#include "core/results.hpp"

// Functional annotation of a gene or miRNA list, shared by the commands and the describe stage.
namespace progsig {
struct EnrichmentOptions {
    InputSource sets = "go_bp";
    InputSource targets = "mirtarbase_2017";
    size_t min_genes = 10;
    size_t max_genes = 500;
    size_t draw_count = 1000;
};

/// Returns the table `enrichment`, by ascending p. For miRNAs their targets are tested. An empty background is all
/// genes of the sets.
[[nodiscard]] Results enrich_genes(const Names& genes, const Names& background, const EnrichmentOptions& options,
                                   std::uint64_t seed);

/// The six libraries of ChEA3.
[[nodiscard]] InputSources list_factor_libraries();
/// Returns the table `factors`, best first.
[[nodiscard]] Results enrich_factors(const Names& genes, const InputSources& libraries);

/// Where the Gene Ontology comes from: resources, or the user's files.
struct OntologySource {
    InputSource graph = "go_graph";
    InputSource annotations = "go_annotations";
};
void declare_options(Options& options, OntologySource& values);
/// Returns the tables `hub_genes`, sorted by the number of annotating ontologies and then by centrality, and
/// `go_similarity`. Two genes' similarity is the geometric mean over the ontologies that annotate both.
[[nodiscard]] Results rank_hub_genes(const Names& genes, const OntologySource& source = {});
}  // namespace progsig
