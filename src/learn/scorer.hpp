#pragma once
#include <variant>

#include "core/matrix.hpp"

namespace progsig {
/// score = intercept + sum of coefficient * feature.
struct LinearScorer {
    Vector coefficients;  // one per feature; 0 for an unused feature
    double intercept = 0;
};

/// score = the sum over trees of the value of the leaf that a patient reaches.
struct TreeScorer {
    struct Node {
        std::int32_t feature = -1;  // -1 in a leaf
        std::uint32_t left = 0;     // the child for float(x) <= value, after this node; the other child is left + 1
        float value = 0;            // the threshold, or what the leaf adds to the score

        bool operator==(const Node&) const = default;
    };
    std::vector<Node> nodes;
    std::vector<std::uint32_t> roots;  // one per tree

    /// Appends a tree whose nodes are numbered from its root, 0.
    void add_tree(std::span<const Node> tree);
};

/// score = intercept + sum over units of output * unit(x). With w its column of `weights` and b its offset, a unit is
/// 1 / (1 + exp(-w'x - b)) in a neural network and exp(-b |x - w|^2) in a radial SVM.
struct NetworkScorer {
    enum class Unit { logistic, radial };

    Unit unit = Unit::logistic;
    Matrix weights;  // features x units
    Vector offsets;  // one per unit
    Vector outputs;  // one per unit
    double intercept = 0;
};

/// A fitted learner as plain data. A higher score always means higher risk.
using Scorer = std::variant<LinearScorer, TreeScorer, NetworkScorer>;

/// Returns the ascending indices, below `feature_count`, of the features on which the score depends.
[[nodiscard]] Indices find_used_features(const Scorer& scorer, size_t feature_count);

/// One score for each row of x, whose columns are the features that the scorer was fitted on.
[[nodiscard]] Vector compute_scores(const Scorer& scorer, const Matrix& x);
}  // namespace progsig
