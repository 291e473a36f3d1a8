#pragma once
#include <unordered_map>

#include "core/input_source.hpp"

namespace progsig {
enum class Biotype { protein_coding, lncrna, mirna, pseudogene, other };
/// Parses a GENCODE, Ensembl, NCBI or HGNC biotype. Older long non-coding types (lincRNA, antisense, ...) map to
/// lncRNA.
[[nodiscard]] Biotype parse_biotype(std::string_view label);
[[nodiscard]] std::string_view get_biotype_name(Biotype biotype);

/// Fields absent from the annotation are empty or `missing`.
struct Gene {
    std::string symbol;
    std::string entrez;
    std::string ensembl;  // without a version
    Biotype biotype = Biotype::other;
    double length = missing;  // bases in exons
};

class GeneAnnotation {
public:
    void reserve(size_t gene_count);
    /// `other_ids` are further Ensembl ids of the gene.
    void add_gene(Gene gene, const Names& aliases = {}, const Names& other_ids = {});

    /// Looks up a symbol, Entrez ID, Ensembl ID (with or without a version) or `symbol|entrez`, then falls back to a
    /// case-insensitive symbol or alias that is unique to one gene. Returns null if there is no match.
    [[nodiscard]] const Gene* find_gene(std::string_view id) const;
    /// Returns each ID's symbol, or the ID itself if it has none. An alias is also unchanged if its gene occurs in
    /// `ids` under another name, since the two then denote different features. Several Ensembl IDs can map to one
    /// symbol.
    [[nodiscard]] Names map_to_symbols(const Names& ids) const;
    /// Returns the index in `ids` of each requested gene: by identical name, else by synonym, else `invalid_index`.
    [[nodiscard]] Indices match_genes(const Names& requested, const Names& ids) const;

    [[nodiscard]] const std::vector<Gene>& genes() const { return genes_; }

    bool has_biotypes = false;
    bool has_lengths = false;

private:
    [[nodiscard]] const Gene* find_exact_id(std::string_view id) const;

    std::vector<Gene> genes_;
    std::unordered_map<std::string, size_t> by_id_;
    std::unordered_map<std::string, size_t> by_alias_;  // upper case; `invalid_index` where several genes share one
};

/// Returns human genes with aliases and biotypes, from NCBI Gene (September 2022). Parsed on first use.
[[nodiscard]] const GeneAnnotation& get_built_in_genes();
/// Reads a GTF file, or a table (text or R) with IDs or symbols and any of type, length and aliases, by path or
/// resource name.
[[nodiscard]] GeneAnnotation read_gene_annotation(const InputSource& source);
[[nodiscard]] GeneAnnotation parse_gene_annotation(std::string_view text, const std::string& source);
}  // namespace progsig
