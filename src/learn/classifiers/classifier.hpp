#pragma once
#include "learn/learner.hpp"

// Learners of a binary outcome. A higher score predicts a case.
namespace progsig {
struct LabelledSet {
    Matrix x;        // patients x features, finite; z-scores or 0/1 pairs. A column may be constant
    Vector is_case;  // 1 or 0

    [[nodiscard]] LabelledSet select_rows(const Indices& row_indices) const;
    /// The class labels by which make_folds stratifies.
    [[nodiscard]] Indices get_class_labels() const { return {is_case.begin(), is_case.end()}; }
};

/// A setting with several values is tuned by cross-validated AUC.
struct ClassifierOptions {
    enum class Kernel { linear, radial };

    size_t leaf_size = 7;
    Vector tree_gain = {0.05, 0.02, 0.01};
    size_t forest_tree_count = 500;
    Kernel svm_kernel = Kernel::linear;
    Vector svm_cost = {0.1, 1};
    size_t network_unit_count = 5;
    Vector network_decay = {3, 1, 0.3};
};
void declare_options(Options& options, ClassifierOptions& classifier);

/// `fit` leaves Fit::importance empty: cross-validation measures it the same way for every classifier. It throws
/// FitError with the reason if no model can be fitted.
struct Classifier {
    std::string name;
    Fit (*fit)(const LabelledSet&, const ClassifierOptions&, const LearnOptions&);
};
[[nodiscard]] const std::vector<Classifier>& get_classifiers();

/// Returns the first of `values` for which `fit` has the highest mean AUC over five folds.
[[nodiscard]] double tune_classifier(const LabelledSet& data, const Vector& values, std::uint64_t seed,
                                     const std::function<Scorer(const LabelledSet&, double value)>& fit);

/// Returns the Fit of any scorer, with the features that it uses as the selection. Throws FitError if it uses none.
[[nodiscard]] Fit make_classifier_fit(Scorer scorer, size_t feature_count);

[[nodiscard]] Fit fit_lasso_classifier(const LabelledSet&, const ClassifierOptions&, const LearnOptions&);
[[nodiscard]] Fit fit_logistic_classifier(const LabelledSet&, const ClassifierOptions&, const LearnOptions&);
[[nodiscard]] Fit fit_decision_tree(const LabelledSet&, const ClassifierOptions&, const LearnOptions&);
[[nodiscard]] Fit fit_random_forest(const LabelledSet&, const ClassifierOptions&, const LearnOptions&);
[[nodiscard]] Fit fit_svm_classifier(const LabelledSet&, const ClassifierOptions&, const LearnOptions&);
[[nodiscard]] Fit fit_neural_network(const LabelledSet&, const ClassifierOptions&, const LearnOptions&);
}  // namespace progsig
