#include "cache/serialisation.hpp"

#include "training/permutation_tests.hpp"

namespace progsig {
template <class Archive>
void serialize(Archive& archive, TreeScorer& scorer) {
    auto& [nodes, roots] = scorer;
    size_t node_count = nodes.size();
    archive(roots, node_count);
    nodes.resize(node_count);
    archive(cereal::binary_data(nodes.data(), node_count * sizeof(TreeScorer::Node)));
}

PROGSIG_MEMBERS(LinearScorer, coefficients, intercept)
PROGSIG_MEMBERS(NetworkScorer, unit, weights, offsets, outputs, intercept)
PROGSIG_MEMBERS(TuningCurve, parameter, values, errors, standard_errors, feature_counts, selected_index)
PROGSIG_MEMBERS(Fit, scorer, importance, selected_indices, tuning, path)
PROGSIG_MEMBERS(Grid, fits, lasso)
PROGSIG_MEMBERS(UnivariateCox, status, coefficient, standard_error, z, p, score_z)
PROGSIG_MEMBERS(GridFitResult, screen, grid)
PROGSIG_MEMBERS(FittedModel, feature_indices, scorer, importance, selected_indices)
PROGSIG_MEMBERS(FitFailure, reason)
PROGSIG_MEMBERS(ScreenResult, fits, selected_indices)
PROGSIG_MEMBERS(FoldFailure, fold_index, model, reason)
PROGSIG_MEMBERS(FoldResult, scores, failures)
PROGSIG_MEMBERS(PermutationTest, null_model, observed, null_mean, p, draw_count, description)
PROGSIG_MEMBERS(PermutationTestResults, results, tests, failed_fit_count)

PROGSIG_CACHED_TYPE(GridFitResult)
PROGSIG_CACHED_TYPE(FoldResult)
PROGSIG_CACHED_TYPE(PermutedCIndex)
PROGSIG_CACHED_TYPE(PermutationTestResults)
}  // namespace progsig
