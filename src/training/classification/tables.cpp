#include "training/classification/tables.hpp"

#include "core/format.hpp"
#include "core/text.hpp"
#include "results/tables/training.hpp"
#include "stats/roc.hpp"

namespace progsig {
namespace {
std::string format_alternative_values(const Vector& values) {
    Names formatted;
    for (const double value : values) formatted.push_back(format_text("{:g}", value));
    return join_strings(formatted, " or ");
}

void describe_classifier(const std::string& name, const ModelConfig& config, Names& phrases, Names& references) {
    const ClassifierOptions& settings = config.classify.settings;
    if (name == "lasso") {
        phrases.emplace_back("lasso logistic regression");
        references.emplace_back("Friedman et al. 2010, J Stat Softw 33:1");
    } else if (name == "logistic") {
        phrases.emplace_back("logistic regression");
    } else if (name == "tree") {
        phrases.push_back(
            format_text("a decision tree (Gini impurity, at least {} patients a leaf)", settings.leaf_size));
    } else if (name == "forest") {
        phrases.push_back(format_text("a random forest of {} trees", settings.forest_tree_count));
        references.emplace_back("Breiman 2001, Mach Learn 45:5");
    } else if (name == "svm") {
        phrases.push_back(format_text("a support vector machine ({} kernel, cost {})",
                                      settings.svm_kernel == ClassifierOptions::Kernel::linear ? "linear" : "radial",
                                      format_alternative_values(settings.svm_cost)));
        references.emplace_back("Chang and Lin 2011, ACM Trans Intell Syst Technol 2:27");
    } else if (name == "network") {
        phrases.push_back(format_text("a neural network ({}, weight decay {})",
                                      format_count(settings.network_unit_count, "hidden unit"),
                                      format_alternative_values(settings.network_decay)));
    } else {
        phrases.push_back(name);
    }
}
}  // namespace

Accuracy CohortPredictions::compute_auc() const {
    const size_t case_count = labels.count_status(1);
    const size_t control_count = labels.count_status(0);
    if (case_count == 0 || control_count == 0) return {};
    if (case_count + control_count == scores.size() &&
        compute_sum(labels.case_weights) + compute_sum(labels.control_weights) == scores.size())
        return progsig::compute_auc(scores, labels.case_weights);
    return compute_weighted_auc(scores, labels.case_weights, labels.control_weights);
}

void ClassifierTables::add_auc(const ClassifierResult& result, bool is_saved,
                               const CohortPredictions& predictions) const {
    const Accuracy auc = predictions.compute_auc();
    TypedTable auc_table(schema::classifiers);
    auc_table.add_row({result.name, std::isnan(auc.value) ? "no cases or no controls" : "ok", is_saved,
                       result.features.size(), predictions.cohort, get_basis_name(predictions.basis),
                       predictions.labels.count_status(1), predictions.labels.count_status(0), auc.value,
                       auc.get_lower_limit(), auc.get_upper_limit()});
    results.add_table(schema::classifiers, auc_table);
    if (std::isnan(auc.value)) return;
    TypedTable curve(schema::classifier_roc);
    for (const RocPoint& point : compute_weighted_roc_curve(predictions.scores, predictions.labels.case_weights,
                                                            predictions.labels.control_weights))
        curve.add_row(
            {result.name, predictions.cohort, get_basis_name(predictions.basis), point.sensitivity, point.specificity});
    results.add_table(schema::classifier_roc, curve);
}

void ClassifierTables::add_failure(const std::string& classifier, const FitFailure& failure) const {
    TypedTable auc_table(schema::classifiers);
    auc_table.add_row({classifier, failure.reason, false, 0, {}, {}, {}, {}, {}, {}, {}});
    results.add_table(schema::classifiers, auc_table);
}

void ClassifierTables::add_details(const ClassifierResult& result) const {
    TypedTable importance(schema::classifier_importance);
    for (const size_t j : argsort_descending(result.auc_drops))
        importance.add_row({result.name, result.features[j].get_name(), result.auc_drops[j]});
    results.add_table(schema::classifier_importance, importance);
    const TuningCurve& curve = result.tuning;
    TypedTable tuning(schema::classifier_lasso);
    for (size_t k = 0; k < curve.values.size(); ++k)
        tuning.add_row({curve.parameter, curve.values[k], curve.errors[k], curve.standard_errors[k],
                        curve.feature_counts[k], k == curve.selected_index});
    if (tuning.row_count() > 0) results.add_table(schema::classifier_lasso, tuning);
    if (!result.fold_failures.empty())
        results.add_warning(
            "classifiers",
            format_text("{} found no model in {}, whose patients all got the same score. The first failure: {}",
                        result.name, format_count(result.fold_failures.size(), "fold"),
                        end_sentence(result.fold_failures.front().reason)));
}

void ClassifierTables::add_classification_metrics(const Signature& signature, const CohortPredictions& predictions,
                                                  bool weighted) const {
    if (predictions.labels.count_status(1) + predictions.labels.count_status(0) == 0) return;
    double true_positives = 0, false_positives = 0, true_negatives = 0, false_negatives = 0, squared_error = 0;
    for (size_t i = 0; i < predictions.scores.size(); ++i) {
        const bool is_high = predictions.scores[i] > signature.cut_off;
        const double probability = signature.calibration.predict_probability(predictions.scores[i]);
        (is_high ? true_positives : false_negatives) += predictions.labels.case_weights[i];
        (is_high ? false_positives : true_negatives) += predictions.labels.control_weights[i];
        squared_error += predictions.labels.case_weights[i] * (1 - probability) * (1 - probability) +
                         predictions.labels.control_weights[i] * probability * probability;
    }
    TypedTable metrics(schema::classifier_calls);
    const auto add_proportion = [&](const char* measure, double correct, double incorrect) {
        const Proportion exact =
            weighted ? Proportion() : estimate_proportion(std::lround(correct), std::lround(correct + incorrect));
        metrics.add_row({predictions.cohort, get_basis_name(predictions.basis), measure,
                         correct + incorrect > 0 ? correct / (correct + incorrect) : missing, exact.lower,
                         exact.upper});
    };
    add_proportion("sensitivity", true_positives, false_negatives);
    add_proportion("specificity", true_negatives, false_positives);
    add_proportion("positive predictive value", true_positives, false_positives);
    add_proportion("negative predictive value", true_negatives, false_negatives);
    add_proportion("accuracy", true_positives + true_negatives, false_positives + false_negatives);
    metrics.add_row({predictions.cohort,
                     get_basis_name(predictions.basis),
                     "Brier score",
                     squared_error / (true_positives + true_negatives + false_positives + false_negatives),
                     {},
                     {}});
    results.add_table(schema::classifier_calls, metrics);
}

void ClassifierTables::add_scores(const Signature& signature, const ScoredCohort& scored, const BinaryLabels& labels,
                                  Values out_of_fold_scores) const {
    TypedTable scores(schema::classifier_scores);
    for (size_t i = 0; i < scored.score.size(); ++i)
        scores.add_row({scored.cohort.name, scored.cohort.patients[i], scored.score[i],
                        scored.score[i] > signature.cut_off ? "high" : "low",
                        signature.calibration.predict_probability(scored.score[i]), labels.get_status(i),
                        out_of_fold_scores.empty() ? missing : out_of_fold_scores[i]});
    results.add_table(schema::classifier_scores, scores);
}

void ClassifierTables::add_formula(const Signature& signature) const {
    const auto* linear = std::get_if<LinearScorer>(&signature.scorer);
    if (linear == nullptr) return;
    TypedTable formula(schema::classifier_coefficients);
    formula.add_row({"(intercept)", linear->intercept});
    for (const size_t j : argsort_descending(signature.importance))
        formula.add_row({signature.features[j].get_name(), linear->coefficients[j]});
    results.add_table(schema::classifier_coefficients, formula);
}

Results::Method describe_classifier_method(const ModelConfig& config, const BinaryOutcome& outcome, size_t fold_count,
                                           const std::string& saved_model_name) {
    Results::Method method{"Classification: " + outcome.format_description()};
    Names phrases;
    for (const std::string& name : config.classify.classifiers)
        describe_classifier(name, config, phrases, method.references);
    method.text = format_text(
        "Features were z-scored within each cohort. Up to {} candidates with p < {:g} in the score test of univariate "
        "logistic regression{} were used to predict the outcome ({}) by {}. Tuning used cross-validation within the "
        "training patients. Performance was estimated by {}-fold cross-validation that repeated every step which read "
        "the outcome, and importance as the fall in out-of-fold AUC when a feature was shuffled. The saved model is "
        "'{}'; its cut-off (Youden's index) and probabilities were fitted to its out-of-fold scores.",
        config.screen.max_count, config.screen.p_threshold,
        config.classify.clinical_variables.empty() ? ""
                                                   : ", with " + join_strings(config.classify.clinical_variables) + ",",
        outcome.format_description(), join_strings(phrases, "; "), fold_count, saved_model_name);
    if (!outcome.is_clinical_variable())
        method.text +=
            " Patients censored before the horizon were left out of fitting; in every estimate the others were "
            "weighted by the inverse of the Kaplan-Meier probability of remaining in follow-up.";
    return method;
}
}  // namespace progsig
