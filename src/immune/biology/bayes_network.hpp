#pragma once
#include "core/cohort.hpp"

namespace progsig {
/// A Bayesian network of a few categorical variables, with a given structure.
class BayesNetwork {
public:
    struct Node {
        ClinicalVariable variable;
        Indices parents;
        /// One row per combination of the parents' levels, the first parent's changing fastest; one column per level.
        Matrix probabilities;
        std::vector<Indices> patient_indices;  // per row; only patients with no missing parent value
    };
    struct Edge {
        size_t from;
        size_t to;
    };

    /// Each table holds the proportions among the patients with values for the node and its parents, after adding a
    /// total pseudocount of 1 uniformly to each row. Throws InputError for a cycle or more than a million joint states.
    BayesNetwork(std::vector<ClinicalVariable> variables, const std::vector<Edge>& edges);

    /// The distribution of a node, given a level (or `invalid_index`) for every node, by summing over all joint states.
    [[nodiscard]] Vector compute_posterior(size_t node, const Indices& evidence) const;
    /// The parents' levels in a row of the node's table.
    [[nodiscard]] Indices get_parent_levels(size_t node, size_t row) const;
    /// The length of the longest path from a root to `node`.
    [[nodiscard]] size_t get_depth(size_t node) const { return depths_[node]; }

    std::vector<Node> nodes;

private:
    [[nodiscard]] size_t get_table_row(const Node& node, const Indices& levels) const;
    void fit_node(Node& node) const;

    Indices depths_;
    size_t state_count_ = 1;
};
}  // namespace progsig
