#pragma once
#include "scoring/scored_cohort.hpp"
#include "stats/accuracy.hpp"
#include "training/classification/comparison.hpp"

// The tables of a binary model.
namespace progsig {
/// One classifier's scores in one cohort.
struct CohortPredictions {
    std::string cohort;
    Basis basis = Basis::external;
    Vector scores;
    BinaryLabels labels;

    /// The AUC is NaN unless there is at least one case and one control.
    [[nodiscard]] Accuracy compute_auc() const;
};

struct ClassifierTables {
    Results& results;

    /// Adds to the tables "classifiers" and "classifier_roc".
    void add_auc(const ClassifierResult& result, bool is_saved, const CohortPredictions& predictions) const;
    void add_failure(const std::string& classifier, const FitFailure& failure) const;
    /// `classifier_importance`, and for the lasso `classifier_lasso`.
    void add_details(const ClassifierResult& result) const;
    /// Adds to "classifier_calls". If `weighted` (by censoring weights), there are no exact intervals.
    void add_classification_metrics(const Signature& signature, const CohortPredictions& predictions,
                                    bool weighted) const;
    /// Adds to "classifier_scores". `out_of_fold_scores` is empty if the model was not fitted to this cohort.
    void add_scores(const Signature& signature, const ScoredCohort& scored, const BinaryLabels& labels,
                    Values out_of_fold_scores) const;
    /// `classifier_coefficients`, if the score is linear.
    void add_formula(const Signature& signature) const;
};

/// Returns the Methods paragraph.
[[nodiscard]] Results::Method describe_classifier_method(const ModelConfig& config, const BinaryOutcome& outcome,
                                                         size_t fold_count, const std::string& saved_model_name);
}  // namespace progsig
