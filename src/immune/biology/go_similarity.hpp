#pragma once
#include <unordered_map>

#include "core/matrix.hpp"

namespace progsig {
enum class GoRelation { is_a, part_of, other };

struct GoGraph {
    struct Parent {
        std::string term;
        GoRelation relation;
    };
    struct Term {
        std::string ontology;  // BP, CC or MF
        std::vector<Parent> parents;
    };
    std::unordered_map<std::string, Term> terms;
};

/// Semantic similarity in the Gene Ontology (Wang et al. 2007). An ancestor's value is the maximum product of edge
/// weights over the paths to it; the similarity of two terms is the fraction of their total value on common ancestors.
class WangSimilarity {
public:
    /// `weights`, each in (0, 1), are indexed by GoRelation. The graph must outlive this object.
    explicit WangSimilarity(const GoGraph& graph, Vector weights = {0.8, 0.6, 0.7});

    /// Genes x genes, from each gene's terms in one ontology: the mean, over both genes' terms, of each term's best
    /// match among the other's. Missing for a gene without a term there.
    [[nodiscard]] Matrix compute_gene_similarities(const std::vector<Names>& terms_by_gene,
                                                   std::string_view ontology) const;

private:
    struct Ancestry;
    [[nodiscard]] Ancestry compute_ancestry(const GoGraph::Term& term) const;

    const GoGraph& graph_;
    Vector weights_;
    std::unordered_map<const GoGraph::Term*, size_t> term_indices_;
};
}  // namespace progsig
