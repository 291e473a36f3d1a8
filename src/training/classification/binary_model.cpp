#include "training/classification/binary_model.hpp"

#include <algorithm>
#include <ranges>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "results/exclusion.hpp"
#include "scoring/clinical_features.hpp"
#include "scoring/scoring.hpp"
#include "stats/logistic.hpp"
#include "stats/roc.hpp"
#include "training/classification/tables.hpp"
#include "training/provenance.hpp"

namespace progsig {
namespace {
constexpr size_t min_class_size = 5;

/// Platt scaling (Platt 1999). A pseudo-control at the cases' mean score and a pseudo-case at the controls' mean keep
/// the slope finite. The intercept is then corrected from the observed to the weighted proportion of cases.
LogisticCalibration fit_logistic_calibration(Vector scores, const BinaryLabels& labels) {
    const double case_count = labels.count_status(1);
    const double control_count = labels.count_status(0);
    const double weighted_odds = compute_sum(labels.case_weights) / compute_sum(labels.control_weights);
    Vector is_case(scores.size());
    for (size_t i = 0; i < scores.size(); ++i) is_case[i] = labels.get_status(i);
    const double case_score_sum = compute_dot_product(scores, is_case);
    append(scores, Vector{case_score_sum / case_count, (compute_sum(scores) - case_score_sum) / control_count});
    append(is_case, Vector{0, 1});
    const Vector coefficients = fit_logistic(Matrix::from_columns({scores}), is_case).get_zero_filled_coefficients();
    // A negative out-of-fold slope is clamped to 0, not reversed: the score is then treated as uninformative.
    if (!(coefficients[1] > 0)) return {std::log(weighted_odds), 0};
    return {coefficients[0] + std::log(weighted_odds * control_count / case_count), coefficients[1]};
}

class BinaryModelBuilder {
public:
    BinaryModelBuilder(const TrainingPipeline& pipeline, std::span<const Cohort> cohorts)
        : config_(pipeline.config),
          data_(pipeline.data),
          cohorts_(cohorts),
          outcome_(data_.binary.value()),
          tables_{trained_.results} {
        if (!config_.data.covariates.empty())
            throw InputError(
                "'{}' predicts a binary outcome, which takes clinical variables as `traits` and not as "
                "`covariates`.",
                config_.name);
        if (std::ranges::count(config_.classify.clinical_variables, outcome_.name) > 0 &&
            outcome_.is_clinical_variable())
            throw InputError("'{}' is the outcome, so it cannot also be among the traits that predict it.",
                             outcome_.name);
        Assay clinical_features{.features = make_clinical_feature_names(cohorts, config_.classify.clinical_variables)};
        for (const Dataset::Partition& partition : data_.partitions) add_partition(partition, clinical_features);
        const BinaryLabels training_labels = labels_.select_patients(data_.get_row_indices(Role::train));
        if (std::min(training_labels.count_status(1), training_labels.count_status(0)) < min_class_size)
            throw InputError("the train cohorts have {} ({}) and {}; a classifier needs at least {} of each.",
                             format_count(training_labels.count_status(1), "case"), outcome_.format_description(),
                             format_count(training_labels.count_status(0), "control"), min_class_size);
        comparison_ = cross_validate_classifiers(pipeline, labels_, clinical_features);
    }

    TrainedModel build_model(std::span<const Cohort> test_cohorts) {
        select_classifier();
        build_signature();
        for (const auto& [name, result] : std::views::zip(config_.classify.classifiers, comparison_.results)) {
            if (result)
                tabulate_classifier(*result);
            else
                tables_.add_failure(name, result.error());
        }
        for (const std::span<const Cohort> cohort_list : {cohorts_, test_cohorts})
            for (const Cohort& cohort : cohort_list) try {
                    apply_to_cohort(cohort);
                } catch (const InputError& error) {
                    if (cohort.role == Role::test)
                        trained_.results.add_warning("classifiers", format_text("Not scored: {}", error.what()));
                }
        add_summary();
        return std::move(trained_);
    }

private:
    void add_partition(const Dataset::Partition& partition, Assay& clinical_features) {
        const Cohort& cohort = cohorts_[partition.cohort_index];
        const BinaryLabels cohort_labels = label_patients(cohort, outcome_);
        append(labels_.case_weights, select_elements(cohort_labels.case_weights, partition.patient_indices));
        append(labels_.control_weights, select_elements(cohort_labels.control_weights, partition.patient_indices));
        for (size_t i = 0; i < cohort.patients.size(); ++i)
            if (std::isnan(cohort_labels.get_status(i)))
                add_exclusion(
                    trained_.results, cohort.name, cohort.patients[i],
                    {ExclusionReason::skipped_by_analysis,
                     format_text("not used for '{}': {} is not known", config_.name, outcome_.format_description())});
        const Assay samples_only{cohort.find_assay(config_.data.assay)->tumours.samples};
        const Matrix values = standardise_clinical_features(
            append_clinical_features(samples_only, cohort, clinical_features.features, trained_.results),
            clinical_features.features);
        clinical_features.values.append_rows(values.select_rows(partition.sample_indices));
    }

    /// A feature that is missing from `assay` gets the z-score 0.
    static Matrix standardise_clinical_features(const Assay& assay, const Names& features) {
        Matrix z(assay.samples.size(), features.size());
        const Indices column_indices = NameIndex(assay.features).find_each(features);
        for (size_t j = 0; j < features.size(); ++j) {
            if (column_indices[j] == invalid_index) continue;
            std::ranges::copy(assay.values.column(column_indices[j]), z.column(j).begin());
            standardise_values(z.column(j));
        }
        return z;
    }

    [[nodiscard]] CohortPredictions get_out_of_sample_predictions(const ClassifierResult& result,
                                                                  const Dataset::Partition& partition) const {
        const Basis basis = partition.role == Role::train    ? Basis::held_out
                            : comparison_.results.size() > 1 ? Basis::selection
                                                             : Basis::external;
        return {partition.name, basis, select_elements(result.out_of_sample_scores, partition.row_indices),
                labels_.select_patients(partition.row_indices)};
    }

    [[nodiscard]] double compute_mean_auc(const ClassifierResult& result, Role role) const {
        Vector aucs;
        for (const Dataset::Partition& partition : data_.partitions)
            if (partition.role == role)
                aucs.push_back(get_out_of_sample_predictions(result, partition).compute_auc().value);
        return compute_mean(remove_missing_values(aucs));
    }

    void select_classifier() {
        double best_auc = -infinity;
        for (const auto& fit_result : comparison_.results) {
            if (!fit_result) continue;
            const ClassifierResult& result = *fit_result;
            const double validation_auc = compute_mean_auc(result, Role::validate);
            const double auc = std::isnan(validation_auc) ? compute_mean_auc(result, Role::train) : validation_auc;
            if (saved_ != nullptr && !(auc > best_auc)) continue;
            saved_ = &result;
            best_auc = auc;
        }
        if (saved_ == nullptr)
            throw InputError("no classifier could be fitted for '{}': {}.", config_.name,
                             comparison_.results.front().error().reason);
    }

    void build_signature() {
        Signature& signature = trained_.signature = {.model = saved_->name,
                                                     .assay = config_.data.assay,
                                                     .outcome_name = outcome_.name,
                                                     .outcome = Signature::Outcome::binary,
                                                     .features = saved_->features,
                                                     .scorer = saved_->scorer};
        const auto* linear = std::get_if<LinearScorer>(&signature.scorer);
        for (size_t j = 0; j < signature.features.size(); ++j)
            signature.importance.push_back(linear != nullptr ? std::abs(linear->coefficients[j])
                                                             : std::max(saved_->auc_drops[j], 0.0));
        const Indices training_rows = data_.get_row_indices(Role::train);
        const Vector scores = select_elements(saved_->out_of_sample_scores, training_rows);
        const BinaryLabels labels = labels_.select_patients(training_rows);
        signature.cut_off =
            is_constant(scores)
                ? scores.front()
                : find_youden_point(compute_weighted_roc_curve(scores, labels.case_weights, labels.control_weights))
                      .cut_off;
        signature.calibration = fit_logistic_calibration(scores, labels);
        for (const Dataset::Partition* partition : select_reference_partitions(data_, min_self_scaling_sample_count)) {
            Results discarded_results;
            const Cohort& cohort = cohorts_[partition->cohort_index];
            const Assay assay = append_clinical_features(cohort.find_assay(signature.assay)->tumours, cohort,
                                                         get_feature_names(signature.features), discarded_results);
            signature.references.push_back(compute_scaling_reference(signature.features, assay, partition->name));
        }
        ModelOrigin origin{config_.learn.seed, training_rows.size(), comparison_.results.size()};
        for (const Dataset::Partition& partition : data_.partitions)
            (partition.role == Role::train ? origin.fitted_cohorts : origin.unfitted_cohorts).push_back(partition.name);
        record_model_origin(origin, signature);
        signature.provenance["predicts"] = outcome_.format_description();
        signature.provenance["cases"] = std::to_string(labels.count_status(1));
        tables_.add_formula(signature);
    }

    void tabulate_classifier(const ClassifierResult& result) {
        trained_.summary.failed_fit_count += result.fold_failures.size();
        tables_.add_details(result);
        for (const Dataset::Partition& partition : data_.partitions) {
            const CohortPredictions predictions = get_out_of_sample_predictions(result, partition);
            if (partition.role == Role::train)
                tables_.add_auc(result, &result == saved_,
                                {partition.name, Basis::training, select_elements(result.scores, partition.row_indices),
                                 predictions.labels});
            tables_.add_auc(result, &result == saved_, predictions);
            if (&result == saved_) add_saved_metrics(predictions);
        }
    }

    void add_saved_metrics(const CohortPredictions& predictions) {
        tables_.add_classification_metrics(trained_.signature, predictions, !outcome_.is_clinical_variable());
        if (const double auc = predictions.compute_auc().value; !std::isnan(auc))
            trained_.summary.classifier_aucs.push_back({predictions.cohort, predictions.basis, auc});
    }

    void apply_to_cohort(const Cohort& cohort) {
        const Signature& signature = trained_.signature;
        const Dataset::Partition* partition = find_by_name(data_.partitions, cohort.name);
        Results discarded_results;  // exclusions are already recorded for cohorts of the dataset
        ScoredCohort scored =
            score_cohort(signature, cohort, partition != nullptr ? discarded_results : trained_.results,
                         partition != nullptr ? 1 : default_max_missing_weight);
        const BinaryLabels labels = label_patients(scored.cohort, outcome_);
        Vector out_of_fold_scores;
        if (partition != nullptr && partition->role == Role::train) {
            out_of_fold_scores.assign(scored.score.size(), missing);
            const Indices patient_indices =
                NameIndex(scored.cohort.patients)
                    .find_each(select_elements(cohort.patients, partition->patient_indices));
            for (size_t i = 0; i < patient_indices.size(); ++i)
                out_of_fold_scores[patient_indices[i]] = saved_->out_of_sample_scores[partition->row_indices[i]];
        }
        tables_.add_scores(signature, scored, labels, out_of_fold_scores);
        if (partition != nullptr) {
            scored.basis = get_out_of_sample_predictions(*saved_, *partition).basis;
        } else if (labels.count_status(1) + labels.count_status(0) > 0) {
            const CohortPredictions predictions{cohort.name, Basis::external, scored.score, labels};
            tables_.add_auc(*saved_, true, predictions);
            add_saved_metrics(predictions);
        }
        for (size_t i = 0; i < out_of_fold_scores.size(); ++i)
            if (!std::isnan(out_of_fold_scores[i])) scored.score[i] = out_of_fold_scores[i];
        scored.group = assign_risk_groups(scored.score, signature.cut_off);
        trained_.cohorts.push_back(std::move(scored));
    }

    void add_summary() {
        Results& results = trained_.results;
        const Signature& signature = trained_.signature;
        results.add_note(
            "verdict",
            format_text(
                "The classifier '{}'{} predicts {} from {}. AUC: {}. Scores above {:.6g} are high.", signature.model,
                comparison_.results.size() > 1 ? format_text(", the best of {},", comparison_.results.size()) : "",
                outcome_.format_description(), format_count(signature.features.size(), "feature"),
                format_cohort_aucs(trained_.summary.classifier_aucs), signature.cut_off));
        const auto* network = std::get_if<NetworkScorer>(&signature.scorer);
        if (network != nullptr && network->unit == NetworkScorer::Unit::radial)
            results.add_warning("classifiers",
                                format_text("{}: a radial SVM's model file holds the z-scores of {}. Share it only "
                                            "as you would their data.",
                                            config_.name, format_count(network->outputs.size(), "patient")));
        results.methods.push_back(
            describe_classifier_method(config_, outcome_, comparison_.fold_count, signature.model));
    }

    const ModelConfig& config_;
    const Dataset& data_;
    std::span<const Cohort> cohorts_;
    BinaryOutcome outcome_;
    TrainedModel trained_;
    ClassifierTables tables_;
    BinaryLabels labels_;  // one per dataset row
    ClassifierComparison comparison_;
    const ClassifierResult* saved_ = nullptr;
};
}  // namespace

TrainedModel train_classifier(const TrainingPipeline& pipeline, std::span<const Cohort> cohorts,
                              std::span<const Cohort> test_cohorts) {
    return BinaryModelBuilder(pipeline, cohorts).build_model(test_cohorts);
}
}  // namespace progsig
