#include "immune/biology/bayes_network.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "stats/summary.hpp"

namespace progsig {
BayesNetwork::BayesNetwork(std::vector<ClinicalVariable> variables, const std::vector<Edge>& edges)
    : depths_(variables.size()) {
    constexpr size_t max_states = 1'000'000;
    for (ClinicalVariable& variable : variables) {
        if (variable.levels.size() < 2)
            throw InputError("the network's node {} has fewer than two levels", variable.name);
        state_count_ *= variable.levels.size();
        if (state_count_ > max_states)
            throw InputError(
                "the network has over a million joint states; use fewer nodes, or nodes with fewer levels");
        nodes.push_back({std::move(variable)});
    }
    for (const Edge& edge : edges)
        if (std::ranges::count(nodes[edge.to].parents, edge.from) == 0) nodes[edge.to].parents.push_back(edge.from);
    for (size_t iteration = 0; iteration < nodes.size(); ++iteration)
        for (const Edge& edge : edges) depths_[edge.to] = std::max(depths_[edge.to], depths_[edge.from] + 1);
    for (const Edge& edge : edges)
        if (depths_[edge.to] <= depths_[edge.from])
            throw InputError("the network's edges form a cycle that leads to {}", nodes[edge.to].variable.name);
    for (Node& node : nodes) fit_node(node);
}

size_t BayesNetwork::get_table_row(const Node& node, const Indices& levels) const {
    size_t row = 0;
    for (size_t k = node.parents.size(); k-- > 0;) {
        const size_t parent = node.parents[k];
        if (levels[parent] == invalid_index) return invalid_index;
        row = row * nodes[parent].variable.levels.size() + levels[parent];
    }
    return row;
}

Indices BayesNetwork::get_parent_levels(size_t node, size_t row) const {
    Indices levels;
    for (const size_t parent : nodes[node].parents) {
        levels.push_back(row % nodes[parent].variable.levels.size());
        row /= nodes[parent].variable.levels.size();
    }
    return levels;
}

void BayesNetwork::fit_node(Node& node) const {
    size_t row_count = 1;
    for (const size_t parent : node.parents) row_count *= nodes[parent].variable.levels.size();
    const size_t column_count = node.variable.levels.size();
    node.probabilities = Matrix(row_count, column_count, 1.0 / column_count);
    node.patient_indices.resize(row_count);
    Indices levels(nodes.size());
    for (size_t i = 0; i < node.variable.values.size(); ++i) {
        for (const size_t parent : node.parents) {
            const double level = nodes[parent].variable.values[i];
            levels[parent] = std::isnan(level) ? invalid_index : static_cast<size_t>(level);
        }
        const size_t row = get_table_row(node, levels);
        if (row == invalid_index) continue;
        node.patient_indices[row].push_back(i);
        if (const double level = node.variable.values[i]; !std::isnan(level))
            ++node.probabilities(row, static_cast<size_t>(level));
    }
    for (size_t row = 0; row < row_count; ++row) {
        const double total = compute_sum(node.probabilities.copy_row(row));
        for (size_t level = 0; level < column_count; ++level) node.probabilities(row, level) /= total;
    }
}

Vector BayesNetwork::compute_posterior(size_t node, const Indices& evidence) const {
    Vector posterior(nodes[node].variable.levels.size());
    Indices levels(nodes.size());
    for (size_t state = 0; state < state_count_; ++state) {
        bool matches_evidence = true;
        for (size_t k = 0, remainder = state; k < nodes.size() && matches_evidence; ++k) {
            levels[k] = remainder % nodes[k].variable.levels.size();
            remainder /= nodes[k].variable.levels.size();
            matches_evidence = evidence[k] == invalid_index || evidence[k] == levels[k];
        }
        if (!matches_evidence) continue;
        double joint = 1;
        for (size_t k = 0; k < nodes.size(); ++k)
            joint *= nodes[k].probabilities(get_table_row(nodes[k], levels), levels[k]);
        posterior[levels[node]] += joint;
    }
    const double total = compute_sum(posterior);
    for (double& probability : posterior) probability /= total;
    return posterior;
}
}  // namespace progsig
