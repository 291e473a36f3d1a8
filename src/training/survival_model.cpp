#include "training/survival_model.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "results/tables/training.hpp"
#include "scoring/scoring.hpp"
#include "survival/baseline_hazard.hpp"
#include "survival/cox.hpp"
#include "training/model_tables.hpp"
#include "training/provenance.hpp"
#include "training/training_methods.hpp"
#include "validation/group_comparison.hpp"

namespace progsig {
namespace {
/// A mean over fewer patients would disclose too much about individuals.
constexpr size_t min_reference_size = 10;
constexpr size_t baseline_step_count = 200;
/// The baseline hazard ends when only this many patients remain at risk.
constexpr size_t min_baseline_at_risk = 5;
/// Later stages plot and test at most this many features.
constexpr size_t max_expression_feature_count = 30;

/// A negative out-of-fold slope is clamped to 0, not reversed: the score is then treated as uninformative.
double estimate_risk_slope(Values scores, const Survival& y) {
    return std::max(fit_cox(scores, y).get_zero_filled_coefficients().front(), 0.0);
}

AbsoluteRisk fit_absolute_risk(Vector scores, const Survival& y, double slope) {
    AbsoluteRisk risk{slope, compute_mean(scores)};
    for (double& value : scores) value = risk.slope * (value - risk.centre);
    const StepFunction hazard = estimate_baseline_hazard(scores, y);
    const double last_time = y.time[argsort_descending(y.time)[std::min(min_baseline_at_risk, y.size()) - 1]];
    const double end_time = std::floor(last_time * 10) / 10;
    for (size_t step = 0; step <= baseline_step_count; ++step) {
        risk.times.push_back(end_time * step / baseline_step_count);
        risk.cumulative_hazard.push_back(hazard.evaluate_at(risk.times.back()));
    }
    return risk;
}

/// Scaling by a reference cohort centres scores on its mean, so each reference needs its own baseline survival.
void store_references(const Dataset& data, const ModelSelectionResult& selection, std::span<const Cohort> cohorts,
                      const std::string& outcome, Signature& signature) {
    const ModelFits& model_fits = selection.get_final_comparison().model_fits;
    const double slope =
        estimate_risk_slope(model_fits.get_out_of_sample_scores(model_fits.fitted_rows, selection.saved_model_index),
                            data.select_outcome(model_fits.fitted_rows));
    for (const Dataset::Partition* partition : select_reference_partitions(data, min_reference_size)) {
        const Cohort& cohort = cohorts[partition->cohort_index];
        Reference& reference = signature.references.emplace_back(compute_scaling_reference(
            signature.features, cohort.find_assay(signature.assay)->tumours, partition->name));
        const Survival y = data.select_outcome(partition->row_indices);
        if (y.event_count() < min_reference_size) continue;
        reference.outcome = cohort.find_endpoint(outcome)->name;
        reference.risk = fit_absolute_risk(
            model_fits.get_out_of_sample_scores(partition->row_indices, selection.saved_model_index), y, slope);
    }
}

void record_provenance(const TrainingPipeline& pipeline, const ModelFits& model_fits, Signature& signature) {
    ModelOrigin origin{pipeline.config.learn.seed, model_fits.fitted_rows.size(), model_fits.models.size()};
    for (const Dataset::Partition& partition : pipeline.data.partitions)
        (model_fits.is_excluded_from_fit(partition.row_indices.front()) ? origin.unfitted_cohorts
                                                                        : origin.fitted_cohorts)
            .push_back(partition.name);
    record_model_origin(origin, signature);
    signature.provenance["rule"] = get_selection_rule_names()[static_cast<size_t>(pipeline.config.rule)];
    signature.provenance["events"] = std::to_string(pipeline.data.select_outcome(model_fits.fitted_rows).event_count());
    if (!pipeline.config.data.covariates.empty())
        signature.provenance["adjusted_for"] = join_strings(pipeline.config.data.covariates);
}

/// Returns the cut-off for each row. `final_cut_off` was optimised on the fitted patients, so each of their folds or
/// held-out cohorts gets a cut-off optimised on the other folds.
Vector compute_row_cut_offs(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                            double final_cut_off) {
    const ModelFits& model_fits = selection.get_final_comparison().model_fits;
    Vector cut_offs(pipeline.data.y.size(), final_cut_off);
    if (pipeline.config.cut_rule == CutOffRule::median) return cut_offs;
    Vector fold_cut_offs(model_fits.refit_count, missing);
    for (const size_t row : model_fits.fitted_rows) {
        const size_t fold = model_fits.fold_indices[row];
        if (std::isnan(fold_cut_offs[fold])) {
            Indices training_rows = model_fits.fitted_rows;
            std::erase_if(training_rows, [&](size_t other) { return model_fits.fold_indices[other] == fold; });
            fold_cut_offs[fold] =
                compute_configured_cut_off(
                    pipeline.config, model_fits.get_out_of_sample_scores(training_rows, selection.saved_model_index),
                    pipeline.data.select_outcome(training_rows))
                    .value;
        }
        cut_offs[row] = fold_cut_offs[fold];
    }
    return cut_offs;
}

/// Replaces the saved model's scores by out-of-fold scores for the patients used in fitting.
void apply_out_of_sample_scores(ScoredCohort& scored, const Cohort& cohort, const Dataset::Partition& partition,
                                const ModelSelectionResult& selection, Values cut_offs) {
    const ModelComparison& final_comparison = selection.get_final_comparison();
    const bool used_for_selection = final_comparison.model_fits.models.size() > 1 &&
                                    find_by_name(final_comparison.validation_scores.cohorts, partition.name) != nullptr;
    const bool excluded_from_fit = final_comparison.model_fits.is_excluded_from_fit(partition.row_indices.front());
    scored.basis = used_for_selection ? Basis::selection : excluded_from_fit ? Basis::external : Basis::held_out;
    if (excluded_from_fit) return;
    const Indices patient_indices =
        NameIndex(scored.cohort.patients).find_each(select_elements(cohort.patients, partition.patient_indices));
    const Vector out_of_fold_scores =
        final_comparison.model_fits.get_out_of_sample_scores(partition.row_indices, selection.saved_model_index);
    for (size_t i = 0; i < patient_indices.size(); ++i) {
        scored.score[patient_indices[i]] = out_of_fold_scores[i];
        scored.group.values[patient_indices[i]] = out_of_fold_scores[i] > cut_offs[partition.row_indices[i]] ? 1 : 0;
    }
}

/// `final_scored` has the saved model's scores, and `evaluated` those used for performance estimates.
void tabulate_scores(const ScoredCohort& final_scored, const ScoredCohort& evaluated, Results& results) {
    TypedTable<schema::StudyScores> scores;
    TypedTable expression(schema::signature_expression);
    const Cohort& cohort = evaluated.cohort;
    const Endpoint* endpoint = cohort.find_endpoint();
    const auto get_group_label = [](const ScoredCohort& scored, size_t i) {
        return scored.group.values[i] > 0 ? "high" : "low";
    };
    const bool refitted = final_scored.basis == Basis::training;
    for (size_t i = 0; i < cohort.patients.size(); ++i) {
        const bool has_follow_up = endpoint != nullptr && !std::isnan(endpoint->survival.time[i]);
        scores.add_row({cohort.name, cohort.patients[i], final_scored.score[i], get_group_label(final_scored, i),
                        get_basis_name(final_scored.basis), has_follow_up ? endpoint->survival.time[i] : missing,
                        has_follow_up ? Cell(endpoint->survival.event[i]) : Cell(),
                        refitted ? evaluated.score[i] : missing,
                        refitted ? Cell(get_group_label(evaluated, i)) : Cell()});
        for (size_t j = 0; j < std::min(evaluated.features.features.size(), max_expression_feature_count); ++j)
            expression.add_row(
                {cohort.name, cohort.patients[i], evaluated.features.features[j], evaluated.features.values(i, j)});
    }
    results.add_table(schema::scores, scores);
    results.add_table(schema::signature_expression, expression);
}

void report_cut_off(const ModelConfig& config, const CutOff& cut_off, Values scores, Results& results) {
    if (config.cut_rule != CutOffRule::median && std::isnan(cut_off.naive_p) && cut_off.value == compute_median(scores))
        return results.add_warning(
            "signature", format_text("The {} rule found no cut-off, so scores above {:.6g}, the median of the "
                                     "fitted patients' out-of-fold scores, are high risk.",
                                     get_cut_off_rule_names()[static_cast<size_t>(config.cut_rule)], cut_off.value));
    std::string text = format_text(
        "Scores above {:.6g} are high risk: the {} cut-off of the fitted patients' out-of-fold "
        "scores",
        cut_off.value, get_cut_off_rule_names()[static_cast<size_t>(config.cut_rule)]);
    if (!std::isnan(cut_off.p))
        text += format_text(" (p = {:.2g} corrected for the search, {:.2g} uncorrected)", cut_off.p, cut_off.naive_p);
    results.add_note("signature", text + ".");
}

void report_failed_refits(const ModelSelectionResult& selection, TrainedModel& trained) {
    std::vector<FoldFailure> saved_model_failures;
    std::vector<FoldFailure> other_failures;
    for (const std::optional<ModelComparison>* comparison : {&selection.pooled, &selection.grid})
        if (*comparison)
            for (const FoldFailure& failure : (*comparison)->model_fits.failures)
                (failure.model == trained.signature.model ? saved_model_failures : other_failures).push_back(failure);
    trained.summary.failed_fit_count += saved_model_failures.size() + other_failures.size();
    if (!saved_model_failures.empty())
        trained.results.add_warning(
            "verdict", format_text("{} of {} cross-validation refits of {} failed. Their test patients got a constant "
                                   "score, which counts as a C-index of 0.5. The first failure: {}",
                                   saved_model_failures.size(), selection.get_final_comparison().model_fits.refit_count,
                                   trained.signature.model, end_sentence(saved_model_failures.front().reason)));
    if (other_failures.empty()) return;
    Names models;
    for (const FoldFailure& failure : other_failures) models.push_back(failure.model);
    trained.results.add_note(
        "models",
        format_text(
            "{} of other models failed, which gave the test patients a constant score: {}. The first failure: {}",
            format_count(other_failures.size(), "cross-validation refit"),
            format_truncated_list(compute_name_union(models, {})), end_sentence(other_failures.front().reason)));
}
}  // namespace

CutOff compute_configured_cut_off(const ModelConfig& config, Values scores, const Survival& y) {
    try {
        return select_cut_off(scores, y, config.cut_rule, config.cut_years);
    } catch (const FitError&) {
        return {compute_median(scores)};
    }
}

Signature make_base_signature(const TrainingPipeline& pipeline, const ModelSpec& model, const FittedModel& fit) {
    return {.model = model.get_name(),
            .assay = pipeline.config.data.assay,
            .features = select_elements(pipeline.data.features, fit.feature_indices),
            .scorer = fit.scorer,
            .importance = fit.importance};
}

TrainedModel finalise_model(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                            std::span<const Cohort> cohorts, std::span<const Cohort> test_cohorts) {
    const Dataset& data = pipeline.data;
    const ModelFits& model_fits = selection.get_final_comparison().model_fits;
    TrainedModel trained{make_base_signature(pipeline, selection.get_saved_model(), selection.get_saved_fit())};
    Signature& signature = trained.signature;
    Results& results = trained.results;

    const Indices training_rows = data.get_row_indices(Role::train);
    signature.outcome_name = cohorts[data.partitions[data.y.stratum[training_rows.front()]].cohort_index]
                                 .find_endpoint(pipeline.config.data.outcome)
                                 ->name;
    const Vector out_of_fold_scores =
        model_fits.get_out_of_sample_scores(model_fits.fitted_rows, selection.saved_model_index);
    const CutOff cut_off =
        compute_configured_cut_off(pipeline.config, out_of_fold_scores, data.select_outcome(model_fits.fitted_rows));
    signature.cut_off = cut_off.value;
    report_cut_off(pipeline.config, cut_off, out_of_fold_scores, results);
    // Fitted on the train cohorts only, so that calibration can be evaluated in the others.
    const Vector training_scores = model_fits.get_out_of_sample_scores(training_rows, selection.saved_model_index);
    signature.risk = fit_absolute_risk(training_scores, data.select_outcome(training_rows),
                                       estimate_risk_slope(training_scores, data.select_outcome(training_rows)));
    store_references(data, selection, cohorts, pipeline.config.data.outcome, signature);
    record_provenance(pipeline, model_fits, signature);

    const Vector cut_offs = compute_row_cut_offs(pipeline, selection, signature.cut_off);
    trained.cohorts.resize(data.partitions.size());
    const std::vector<Results> partition_results = parallel_map(data.partitions.size(), [&](size_t k) {
        const Dataset::Partition& partition = data.partitions[k];
        Results cohort_results;
        ScoredCohort final_scored = score_cohort(signature, cohorts[partition.cohort_index], cohort_results, 1);
        ScoredCohort& evaluated = trained.cohorts[k] = final_scored;
        apply_out_of_sample_scores(evaluated, cohorts[partition.cohort_index], partition, selection, cut_offs);
        final_scored.basis =
            model_fits.is_excluded_from_fit(partition.row_indices.front()) ? evaluated.basis : Basis::training;
        tabulate_scores(final_scored, evaluated, cohort_results);
        return cohort_results;
    });
    for (const Results& cohort_results : partition_results) results.merge(cohort_results);
    // Test cohorts, and those without the outcome, which can still be described.
    for (const std::span<const Cohort> cohort_list : {cohorts, test_cohorts})
        for (const Cohort& cohort : cohort_list) {
            if (find_by_name(data.partitions, cohort.name) != nullptr) continue;
            try {
                trained.cohorts.push_back(score_cohort(signature, cohort, results));
                tabulate_scores(trained.cohorts.back(), trained.cohorts.back(), results);
            } catch (const InputError& error) {
                if (cohort.role == Role::test)
                    results.add_warning("verdict", format_text("Not scored: {}", error.what()));
            }
        }

    tabulate_model_selection(pipeline, selection, test_cohorts, trained);
    describe_training(pipeline, selection, trained.summary.expected_c_index, results);
    report_failed_refits(selection, trained);
    results.merge(compare_risk_groups(trained.cohorts));
    return trained;
}
}  // namespace progsig
