#include "study/describe/gene_methods.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "immune/biology/over_representation.hpp"
#include "io/feature_ids.hpp"
#include "io/references/therapy_references.hpp"
#include "io/resources.hpp"
#include "results/tables/description.hpp"
#include "stats/summary.hpp"
#include "study/describe/sample_method.hpp"

namespace progsig {
namespace {
/// hsa-miR-9-5p and hsa-mir-9-2 both give hsa-mir-9.
std::string get_mirna_stem(const std::string& name) {
    Names parts = split_string(to_lower_case(name), '-');
    parts.resize(std::min<size_t>(parts.size(), 3));
    return join_strings(parts, "-");
}

/// A mature miRNA matches only itself, and a precursor matches both of its arms.
Indices find_mirna_target_sets(const Names& mirnas, const GeneSets& targets, Results& results) {
    Indices selected_indices;
    Names unknown;
    for (const std::string& mirna : mirnas) {
        Indices matches = find_indices(
            targets.size(), [&](size_t m) { return to_lower_case(targets[m].name) == to_lower_case(mirna); });
        if (matches.empty() && !mirna.ends_with("5p") && !mirna.ends_with("3p"))
            matches = find_indices(targets.size(), [&, stem = get_mirna_stem(mirna)](size_t m) {
                return get_mirna_stem(targets[m].name) == stem;
            });
        if (matches.empty()) unknown.push_back(mirna);
        for (const size_t m : matches)
            if (std::ranges::count(selected_indices, m) == 0) selected_indices.push_back(m);
    }
    if (selected_indices.empty()) throw InputError("no target is known for {}", format_truncated_list(mirnas));
    if (!unknown.empty())
        results.add_note("biology", format_text("No target is known for {}.", format_truncated_list(unknown)));
    return selected_indices;
}

Matrix combine_ontology_similarities(const std::vector<Matrix>& ontologies) {
    Matrix combined(ontologies[0].row_count(), ontologies[0].column_count());
    for (size_t k = 0; k < combined.values().size(); ++k) {
        Vector logs;
        for (const Matrix& similarity : ontologies) logs.push_back(std::log(similarity.values()[k]));
        combined.values()[k] = std::exp(compute_mean(remove_missing_values(logs)));
    }
    return combined;
}

double compute_mean_gene_similarity(const Matrix& similarity, size_t gene) {
    Vector row = similarity.copy_row(gene);
    row[gene] = missing;
    return compute_mean(remove_missing_values(row));
}
}  // namespace

Results enrich_genes(const Names& genes, const Names& background, const EnrichmentOptions& options,
                     std::uint64_t seed) {
    const bool is_mirna_list = detect_mirna_kind(genes) != MirnaKind::none;
    require_installed_resources({options.sets, is_mirna_list ? options.targets : ""});
    Results results;
    const GeneSets sets = load_gene_sets(options.sets);
    std::vector<SetOverlap> overlaps;
    if (is_mirna_list) {
        GeneSets targets = load_gene_sets(options.targets);
        const std::string species = to_lower_case(genes.front().substr(0, 4));
        std::erase_if(targets, [&](const GeneSet& set) { return !to_lower_case(set.name).starts_with(species); });
        const Indices selected_indices = find_mirna_target_sets(genes, targets, results);
        overlaps = OverRepresentation(sets, collect_set_genes(targets), options.min_genes, options.max_genes)
                       .test_targets(targets, selected_indices, options.draw_count, seed);
    } else {
        overlaps = OverRepresentation(sets, background, options.min_genes, options.max_genes).test_genes(genes);
    }
    std::ranges::stable_sort(overlaps, {}, &SetOverlap::p);
    Vector random_p(overlaps.size());
    std::ranges::transform(overlaps, random_p.begin(), &SetOverlap::random_p);
    const Vector random_fdr = compute_fdr(random_p);
    TypedTable table(schema::enrichment);
    for (size_t s = 0; s < overlaps.size(); ++s)
        if (const SetOverlap& set = overlaps[s]; !set.hits.empty())
            table.add_row({get_resource_label(options.sets), set.set, set.size, set.hits.size(), set.fold_enrichment,
                           set.p, set.fdr, set.random_p, random_fdr[s], join_strings(set.hits, ",")});
    results.add_table(schema::enrichment, table);
    results.methods.push_back(
        {"Over-representation",
         format_text("{} were tested for over-representation in the sets of {} with {} to {} genes by the "
                     "hypergeometric test{}.",
                     is_mirna_list ? format_text("The targets ({}) of {}", get_resource_label(options.targets),
                                                 format_count(genes.size(), "miRNA"))
                                   : format_count(genes.size(), "gene"),
                     get_resource_label(options.sets), options.min_genes, options.max_genes,
                     is_mirna_list ? format_text(", and against the targets of {} draws of as many random miRNAs",
                                                 options.draw_count)
                                   : ", against the genes that were both annotated and in the background"),
         append_resource_citation(is_mirna_list ? options.targets : "", append_resource_citation(options.sets, {}))});
    return results;
}

InputSources list_factor_libraries() {
    return {"chea3_archs4", "chea3_gtex", "chea3_enrichr", "chea3_literature", "chea3_remap", "chea3_encode"};
}

Results enrich_factors(const Names& genes, const InputSources& libraries) {
    require_installed_resources(libraries);
    TypedTable table(schema::factors);
    for (const FactorRank& factor :
         rank_factors(genes, parallel_map(libraries.size(), [&](size_t l) { return load_gene_sets(libraries[l]); })))
        table.add_row({factor.factor, factor.mean_rank, factor.library_count, factor.fold_enrichment, factor.p,
                       factor.fdr, factor.targets.size(), join_strings(factor.targets, ",")});
    if (table.row_count() == 0) throw InputError("no factor is known to regulate {}", format_truncated_list(genes));
    Results results;
    results.add_table(schema::factors, table);
    results.methods.push_back(
        {"Transcription factors",
         format_text("Transcription factors were ranked by Fisher's exact test of their targets among {} in each of {} "
                     "libraries, and then by their mean rank, as in ChEA3.",
                     format_count(genes.size(), "gene"), libraries.size()),
         {get_resource_citation("chea3_gtex")}});
    return results;
}

void declare_options(Options& options, OntologySource& values) {
    options.add_file_or_keyword("go_graph", values.graph, {"go_graph"},
                                "The ontology's edges: go_id, Ontology, relationship, parent");
    options.add_file_or_keyword("go_annotations", values.annotations, {"go_annotations"},
                                "Gene sets named by its terms");
}

Results rank_hub_genes(const Names& genes, const OntologySource& source) {
    require_installed_resources({source.graph, source.annotations});
    const std::vector<Names> terms = read_go_terms(source.annotations, genes);
    if (std::ranges::count_if(terms, [](const Names& gene_terms) { return !gene_terms.empty(); }) < 2)
        throw InputError("fewer than two of the genes ({}) have GO terms", format_truncated_list(genes));
    const GoGraph graph = read_go_graph(source.graph);
    const WangSimilarity wang(graph);
    std::vector<Matrix> ontologies;
    for (const char* ontology : {"BP", "CC", "MF"})
        ontologies.push_back(wang.compute_gene_similarities(terms, ontology));
    const Matrix combined = combine_ontology_similarities(ontologies);
    Vector centrality(genes.size());
    // Ontologies differ in mean similarity, so a missing one could favour a gene. Sort by ontology count first.
    for (size_t g = 0; g < genes.size(); ++g)
        centrality[g] = std::fmax(compute_mean_gene_similarity(combined, g), 0) +
                        2.0 * std::ranges::count_if(
                                  ontologies, [&](const Matrix& similarity) { return !std::isnan(similarity(g, g)); });
    const Indices order = argsort_descending(centrality);

    TypedTable hubs(schema::hub_genes);
    TypedTable pairs(schema::go_similarity);
    for (const size_t g : order) {
        const auto compute_mean_in = [&](size_t ontology) {
            return compute_mean_gene_similarity(ontologies[ontology], g);
        };
        hubs.add_row({genes[g], compute_mean_gene_similarity(combined, g), compute_mean_in(0), compute_mean_in(1),
                      compute_mean_in(2)});
        for (const size_t other : order)
            if (other != g && !std::isnan(combined(g, other)))
                pairs.add_row({genes[g], genes[other], combined(g, other)});
    }
    Results results;
    results.add_table(schema::hub_genes, hubs);
    results.add_table(schema::go_similarity, pairs);
    results.methods.push_back({"Hub genes",
                               "Genes were ranked by their mean semantic similarity to the others in the Gene Ontology "
                               "(Wang's measure, best-match average, geometric mean of the three ontologies).",
                               append_resource_citation(source.graph, {"Wang et al. 2007, Bioinformatics 23:1274"})});
    return results;
}
}  // namespace progsig
