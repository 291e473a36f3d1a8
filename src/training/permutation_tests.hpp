#pragma once
#include "training/survival_model.hpp"

// Permutation tests of a model's performance.
namespace progsig {
struct PermutationTestOptions {
    size_t permutation_count = 999;
    size_t refit_permutation_count = 0;
    size_t random_gene_set_count = 199;
    size_t selection_resample_count = 30;
};
void declare_options(Options& options, PermutationTestOptions& values);

/// The expected C-index of the whole training pipeline on one permutation of the outcomes.
using PermutedCIndex = std::expected<double, FitFailure>;

struct PermutationTestResults {
    Results results;  // null_tests, null_distribution, and the tables of run_stability_analysis()
    std::vector<PermutationTest> tests;
    size_t failed_fit_count = 0;
};

/// A failed refit counts as a C-index of 0.5 and is reported.
[[nodiscard]] PermutationTestResults run_permutation_tests(const TrainingPipeline& pipeline,
                                                           const ModelSelectionResult& selection,
                                                           const TrainedModel& trained, std::span<const Cohort> cohorts,
                                                           std::span<const PermutedCIndex> permuted_c_indices,
                                                           const PermutationTestOptions& options);
}  // namespace progsig
