#pragma once
#include "training/classification/labels.hpp"
#include "training/cross_validation.hpp"

// Fits classifiers to all training patients and cross-validates them.
namespace progsig {
struct ClassifierResult {
    std::string name;
    std::vector<Feature> features;
    Scorer scorer;       // reads `features`
    TuningCurve tuning;  // of the lasso
    // One per dataset row.
    Vector scores;
    Vector out_of_sample_scores;  // out-of-fold for training patients
    std::vector<FoldFailure> fold_failures;
    /// One per feature: the decrease in out-of-fold AUC when the feature is permuted.
    Vector auc_drops;
};

struct ClassifierComparison {
    std::vector<std::expected<ClassifierResult, FitFailure>> results;  // one per configured classifier
    size_t fold_count = 0;
};

/// `labels` and `clinical_features` have one row per dataset row.
[[nodiscard]] ClassifierComparison cross_validate_classifiers(const TrainingPipeline& pipeline,
                                                              const BinaryLabels& labels,
                                                              const Assay& clinical_features);
}  // namespace progsig
