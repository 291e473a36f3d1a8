#include "learn/classifiers/classifier.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "learn/folds.hpp"
#include "stats/roc.hpp"
#include "stats/summary.hpp"

namespace progsig {
LabelledSet LabelledSet::select_rows(const Indices& row_indices) const {
    return {x.select_rows(row_indices), progsig::select_elements(is_case, row_indices)};
}

void declare_options(Options& options, ClassifierOptions& classifier) {
    options.add_count("leaf_size", classifier.leaf_size,
                      "Fewest patients in a leaf of the decision tree and random forest", {1, 1e6});
    options.add_number_list("tree_gain", classifier.tree_gain,
                            "Share of the impurity that a split of the decision tree must remove; several are tuned",
                            {0, 1});
    options.add_count("forest_trees", classifier.forest_tree_count, "Trees in the random forest", {1, 1e5});
    options.add_choice("svm_kernel", classifier.svm_kernel, {"linear", "radial"},
                       "Kernel of the SVM classifier; a saved radial model holds training patients' values");
    options.add_number_list("svm_classifier_cost", classifier.svm_cost, "Cost of the SVM classifier; several are tuned",
                            {1e-6, 1e3});
    options.add_count("network_units", classifier.network_unit_count, "Hidden units of the neural network", {1, 200});
    options.add_number_list("network_decay", classifier.network_decay,
                            "Weight decay of the neural network; several are tuned", {1e-6, 1e6});
}

const std::vector<Classifier>& get_classifiers() {
    static const std::vector<Classifier> registry = {
        {"lasso", fit_lasso_classifier}, {"logistic", fit_logistic_classifier}, {"tree", fit_decision_tree},
        {"forest", fit_random_forest},   {"svm", fit_svm_classifier},           {"network", fit_neural_network},
    };
    return registry;
}

double tune_classifier(const LabelledSet& data, const Vector& values, std::uint64_t seed,
                       const std::function<Scorer(const LabelledSet&, double value)>& fit) {
    if (values.empty()) throw FitError("the list of candidate values for tuning is empty");
    const auto case_count = static_cast<size_t>(compute_sum(data.is_case));
    const size_t fold_count = std::min({size_t{5}, case_count, data.is_case.size() - case_count});
    if (values.size() == 1 || fold_count < 2) return values.front();
    const Folds folds = make_folds(data.get_class_labels(), fold_count, Random(seed, "classifier tuning"));
    const Vector aucs = parallel_map(values.size() * fold_count, [&](size_t task) {
        const Scorer scorer =
            fit(data.select_rows(folds.get_training_indices(task % fold_count)), values[task / fold_count]);
        const LabelledSet held_out = data.select_rows(folds.get_held_out_indices(task % fold_count));
        return compute_auc(compute_scores(scorer, held_out.x), held_out.is_case).value;
    });
    Vector totals(values.size());
    for (size_t task = 0; task < aucs.size(); ++task) totals[task / fold_count] += aucs[task];
    return values[std::ranges::max_element(totals) - totals.begin()];
}

Fit make_classifier_fit(Scorer scorer, size_t feature_count) {
    Fit fit;
    fit.selected_indices = find_used_features(scorer, feature_count);
    if (fit.selected_indices.empty()) throw FitError("no feature discriminates between cases and controls");
    fit.scorer = std::move(scorer);
    return fit;
}
}  // namespace progsig
