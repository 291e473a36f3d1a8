#include "learn/scorer.hpp"

#include "learn/trees/tree_scores.hpp"

namespace progsig {
namespace {
// Summed feature by feature, so that a patient's score does not depend on the other rows, even in its last bit.
Vector score_rows(const LinearScorer& scorer, const Matrix& x) {
    Vector scores(x.row_count(), scorer.intercept);
    for (size_t j = 0; j < x.column_count(); ++j)
        if (const double coefficient = scorer.coefficients[j]; coefficient != 0)
            for (size_t i = 0; i < x.row_count(); ++i) scores[i] += coefficient * x(i, j);
    return scores;
}

Vector score_rows(const TreeScorer& scorer, const Matrix& x) {
    return compute_tree_scores(scorer, x);
}

Vector score_rows(const NetworkScorer& scorer, const Matrix& x) {
    const bool is_radial = scorer.unit == NetworkScorer::Unit::radial;
    Vector scores(x.row_count(), scorer.intercept);
    for (size_t k = 0; k < scorer.outputs.size(); ++k) {
        Vector sums(x.row_count());
        for (size_t j = 0; j < x.column_count(); ++j) {
            const double weight = scorer.weights(j, k);
            for (size_t i = 0; i < x.row_count(); ++i)
                sums[i] += is_radial ? (x(i, j) - weight) * (x(i, j) - weight) : weight * x(i, j);
        }
        for (size_t i = 0; i < x.row_count(); ++i)
            scores[i] += scorer.outputs[k] * (is_radial ? std::exp(-scorer.offsets[k] * sums[i])
                                                        : 1 / (1 + std::exp(-sums[i] - scorer.offsets[k])));
    }
    return scores;
}
}  // namespace

Indices find_used_features(const Scorer& scorer, size_t feature_count) {
    std::vector<bool> is_used(feature_count, std::holds_alternative<NetworkScorer>(scorer));
    if (const auto* linear = std::get_if<LinearScorer>(&scorer))
        for (size_t j = 0; j < feature_count; ++j) is_used[j] = linear->coefficients[j] != 0;
    if (const auto* trees = std::get_if<TreeScorer>(&scorer))
        for (const TreeScorer::Node& node : trees->nodes)
            if (node.feature >= 0) is_used[node.feature] = true;
    return find_indices(feature_count, [&](size_t j) { return is_used[j]; });
}

void TreeScorer::add_tree(std::span<const Node> tree) {
    const auto root = static_cast<std::uint32_t>(nodes.size());
    roots.push_back(root);
    for (const Node& node : tree) nodes.push_back({node.feature, node.feature >= 0 ? root + node.left : 0, node.value});
}

Vector compute_scores(const Scorer& scorer, const Matrix& x) {
    return std::visit([&](const auto& typed_scorer) { return score_rows(typed_scorer, x); }, scorer);
}
}  // namespace progsig
