#include "immune/biology/go_similarity.hpp"

#include <algorithm>
#include <map>

#include "core/names.hpp"
#include "core/parallel.hpp"
#include "stats/summary.hpp"

namespace progsig {
struct WangSimilarity::Ancestry {
    std::vector<std::pair<size_t, double>> values;  // sorted by the ancestors' term indices
    double total = 0;

    [[nodiscard]] double compute_similarity(const Ancestry& other) const {
        double common = 0;
        auto other_entry = other.values.begin();
        for (const auto& [term, value] : values) {
            while (other_entry != other.values.end() && other_entry->first < term) ++other_entry;
            if (other_entry != other.values.end() && other_entry->first == term) common += value + other_entry->second;
        }
        return common / (total + other.total);
    }
};

WangSimilarity::WangSimilarity(const GoGraph& graph, Vector weights) : graph_(graph), weights_(std::move(weights)) {
    for (const auto& [id, term] : graph.terms) term_indices_.emplace(&term, term_indices_.size());
}

WangSimilarity::Ancestry WangSimilarity::compute_ancestry(const GoGraph::Term& term) const {
    std::map<size_t, double> best;
    std::vector<std::pair<const GoGraph::Term*, double>> queue{{&term, 1.0}};
    for (size_t next = 0; next < queue.size(); ++next) {
        const auto [current_term, value] = queue[next];
        double& best_value = best[term_indices_.at(current_term)];
        if (value <= best_value) continue;
        best_value = value;
        for (const GoGraph::Parent& parent : current_term->parents)
            if (const auto parent_entry = graph_.terms.find(parent.term); parent_entry != graph_.terms.end())
                queue.emplace_back(&parent_entry->second, value * weights_[static_cast<size_t>(parent.relation)]);
    }
    Ancestry ancestry{{best.begin(), best.end()}};
    for (const auto& [term_index, value] : best) ancestry.total += value;
    return ancestry;
}

Matrix WangSimilarity::compute_gene_similarities(const std::vector<Names>& terms_by_gene,
                                                 std::string_view ontology) const {
    const size_t gene_count = terms_by_gene.size();
    const auto genes = parallel_map(gene_count, [&](size_t g) {
        std::vector<Ancestry> terms;
        for (const std::string& id : compute_name_union(terms_by_gene[g], {}))
            if (const auto term = graph_.terms.find(id);
                term != graph_.terms.end() && term->second.ontology == ontology)
                terms.push_back(compute_ancestry(term->second));
        return terms;
    });
    Matrix similarity(gene_count, gene_count, missing);
    parallel_for(gene_count, [&](size_t a) {
        for (size_t b = 0; b <= a; ++b) {
            if (genes[a].empty() || genes[b].empty()) continue;
            Vector best(genes[a].size() + genes[b].size());
            for (size_t s = 0; s < genes[a].size(); ++s)
                for (size_t t = 0; t < genes[b].size(); ++t) {
                    const double value = genes[a][s].compute_similarity(genes[b][t]);
                    for (const size_t index : {s, genes[a].size() + t}) best[index] = std::max(best[index], value);
                }
            similarity(a, b) = similarity(b, a) = compute_mean(best);
        }
    });
    return similarity;
}
}  // namespace progsig
