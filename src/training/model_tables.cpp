#include "training/model_tables.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "results/tables/training.hpp"
#include "scoring/scoring.hpp"

namespace progsig {
namespace {
constexpr size_t max_printed_formula_terms = 40;

CohortScores select_patients_with_follow_up(const Cohort& cohort, const std::string& outcome) {
    const Endpoint* endpoint = cohort.find_endpoint(outcome);
    if (endpoint == nullptr) return {cohort.name};
    const Survival& y = endpoint->survival;
    const Indices patient_indices = find_indices(y.size(), [&](size_t i) { return !std::isnan(y.time[i]); });
    return {cohort.name, patient_indices, y.select_rows(patient_indices)};
}

/// Scores a test cohort with every model. Scores are NaN if a model failed or too much of its weight is missing.
CohortScores score_all_models(const Cohort& cohort, const TrainingPipeline& pipeline, const ModelFits& model_fits) {
    const CohortAssay* assay = cohort.find_assay(pipeline.config.data.assay);
    if (assay == nullptr) return {cohort.name};
    const Indices measured_indices = NameIndex(cohort.patients).find_present(assay->tumours.samples);
    Cohort clinical{.name = cohort.name, .patients = cohort.patients, .endpoints = cohort.endpoints};
    CohortScores cohort_scores =
        select_patients_with_follow_up(clinical.select_patients(measured_indices), pipeline.config.data.outcome);
    cohort_scores.scores = Matrix::from_columns(parallel_map(model_fits.models.size(), [&](size_t m) {
        const FitResult& fit = model_fits.full_fit.grid.fits[m];
        if (!fit) return Vector(cohort_scores.row_indices.size(), missing);
        const Signature signature = make_base_signature(pipeline, model_fits.models[m], *fit);
        const FeatureValues values = extract_feature_values(signature, assay->tumours);
        if (values.compute_missing_weight(signature) > default_max_missing_weight)
            return Vector(cohort_scores.row_indices.size(), missing);
        return select_elements(compute_scores(fit->scorer, values.x), cohort_scores.row_indices);
    }));
    return cohort_scores;
}

Table make_models_table(const TrainingPipeline& pipeline, const ModelComparison& comparison,
                        std::span<const Cohort> test_cohorts) {
    struct CohortColumn {
        std::string cohort;
        Role role;
        Basis basis;
    };
    const ModelFits& model_fits = comparison.model_fits;
    ValidationScores all_scores = comparison.validation_scores;
    std::vector<CohortColumn> columns;
    for (const Dataset::Partition& partition : pipeline.data.partitions) {
        if (find_by_name(all_scores.cohorts, partition.name) != nullptr) {
            const Basis basis_without_selection = all_scores.refitted ? Basis::held_out : Basis::external;
            columns.push_back(
                {partition.name, partition.role,
                 model_fits.models.size() > 1 && !all_scores.refitted ? Basis::selection : basis_without_selection});
            continue;
        }
        columns.push_back(
            {partition.name, partition.role,
             model_fits.is_excluded_from_fit(partition.row_indices.front()) ? Basis::external : Basis::training});
        add_cohort_scores(all_scores,
                          {partition.name, partition.row_indices, pipeline.data.select_outcome(partition.row_indices),
                           model_fits.scores.select_rows(partition.row_indices)});
    }
    for (const Cohort& cohort : test_cohorts) {
        columns.push_back({cohort.name, Role::test, Basis::external});
        add_cohort_scores(all_scores, score_all_models(cohort, pipeline, model_fits));
    }

    TypedTable table(schema::models);
    for (size_t m = 0; m < model_fits.models.size(); ++m) {
        const FitResult& fit = model_fits.full_fit.grid.fits[m];
        for (const CohortColumn& column : columns) {
            const CohortScores* cohort = find_by_name(all_scores.cohorts, column.cohort);
            const bool has_estimate = fit && cohort != nullptr;
            table.add_row({model_fits.models[m].get_name(), fit ? "ok" : fit.error().reason,
                           fit ? fit->feature_indices.size() : 0, column.cohort, get_role_name(column.role),
                           has_estimate ? cohort->c_indices[m].value : missing,
                           has_estimate ? cohort->c_indices[m].standard_error : missing, get_basis_name(column.basis)});
        }
    }
    return table;
}

/// Returns the name of the first earlier model whose scores equal those of model `m`, or an empty string.
std::string find_identical_model(const ModelFits& model_fits, size_t m) {
    for (size_t earlier = 0; earlier < m; ++earlier)
        if (std::ranges::equal(model_fits.scores.column(earlier), model_fits.scores.column(m)))
            return model_fits.models[earlier].get_name();
    return {};
}

void tabulate_ranking(const ModelSelectionResult& selection, Results& results) {
    TypedTable unranked(schema::ranking);
    Names near_best;
    for (const std::optional<ModelComparison>* comparison : {&selection.pooled, &selection.grid}) {
        if (!*comparison) continue;
        const auto& [model_fits, validation_scores, eligible_indices, best_model_index] = **comparison;
        for (size_t m = 0; m < model_fits.models.size(); ++m) {
            if (!model_fits.full_fit.grid.fits[m]) continue;
            const bool compared = best_model_index != invalid_index && model_fits.models[m] != get_pooled_model_spec();
            const bool is_near_best = compared && validation_scores.is_difference_nonsignificant(best_model_index, m);
            if (is_near_best && m != best_model_index) near_best.push_back(model_fits.models[m].get_name());
            const std::string same_as = find_identical_model(model_fits, m);
            unranked.add_row({model_fits.models[m].get_name(), validation_scores.compute_mean_c_index(m), missing,
                              model_fits.models[m] == selection.get_saved_model(), same_as.empty() ? Cell() : same_as,
                              compared ? Cell(is_near_best) : Cell()});
        }
    }
    Vector keys = unranked.numbers(schema::ranking.mean_c);
    std::replace_if(keys.begin(), keys.end(), [](double c) { return std::isnan(c); }, -1);
    const Indices order = argsort_descending(keys);
    Table ranking = unranked.select_rows(order);
    for (size_t row = 0; row < order.size() && keys[order[row]] >= 0; ++row)
        ranking.set_cell(row, ranking.get_column_index(schema::ranking.rank.name), row + 1);
    results.add_table(schema::ranking, ranking);
    if (!near_best.empty())
        results.add_note(
            "models",
            format_text("The grid's best model is {}. These patients cannot tell it from {}: {}.",
                        selection.grid.value().model_fits.models[selection.grid.value().best_model_index].get_name(),
                        format_count(near_best.size(), "other"), format_truncated_list(near_best, 8)));
}

PerformanceEstimate to_performance_estimate(const CIndexEstimate& estimate, Basis basis) {
    return {estimate.value,
            std::max(estimate.get_lower_limit(), 0.0),
            std::min(estimate.get_upper_limit(), 1.0),
            basis,
            estimate.correction,
            estimate.description};
}

/// Returns the estimate from the train and validate cohorts.
PerformanceEstimate get_development_estimate(const ModelSelectionResult& selection) {
    const bool is_refitted = selection.get_final_comparison().validation_scores.refitted;
    return to_performance_estimate(selection.expected_c_index, is_refitted ? Basis::held_out : Basis::external);
}

PerformanceEstimate estimate_expected_c_index(const ModelSelectionResult& selection,
                                              const ValidationScores& test_scores) {
    if (test_scores.cohorts.empty()) return get_development_estimate(selection);
    return to_performance_estimate(
        {estimate_c_index(test_scores, 0), format_count(test_scores.cohorts.size(), "test cohort") + ", untouched"},
        Basis::external);
}

Table make_performance_table(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                             const PerformanceEstimate& expected, bool has_test_cohorts) {
    TypedTable table(schema::performance);
    const auto add_estimate = [&](const char* name, const PerformanceEstimate& estimate,
                                  const std::string& prefix = {}) {
        table.add_row({name, estimate.value, estimate.lower, estimate.upper, prefix + estimate.description});
    };
    add_estimate("expected", expected);
    if (has_test_cohorts) add_estimate("development", get_development_estimate(selection));
    if (const auto& grid = selection.grid; grid && grid->best_model_index != invalid_index) {
        add_estimate(
            "paper-style",
            to_performance_estimate(estimate_selection_set_c_index(grid->validation_scores, grid->best_model_index),
                                    Basis::selection),
            format_text("{}, the best of {}{}: ", grid->model_fits.models[grid->best_model_index].get_name(),
                        grid->eligible_indices.size(),
                        pipeline.config.max_genes == invalid_index
                            ? ""
                            : " with at most " + format_count(pipeline.config.max_genes, "feature")));
        if (selection.pooled)
            add_estimate(
                "grid-expected",
                to_performance_estimate(estimate_corrected_c_index(grid->validation_scores, grid->eligible_indices,
                                                                   pipeline.config.learn.seed),
                                        Basis::held_out),
                "the grid's winner: ");
    }
    const ModelFits& model_fits = selection.get_final_comparison().model_fits;
    ValidationScores training_scores;
    add_cohort_scores(
        training_scores,
        {"", model_fits.fitted_rows, pipeline.data.select_outcome(model_fits.fitted_rows),
         model_fits.scores.select_columns({selection.saved_model_index}).select_rows(model_fits.fitted_rows)});
    add_estimate("training", to_performance_estimate(
                                 {estimate_c_index(training_scores, 0), "the patients that the model was fitted to"},
                                 Basis::training));
    return table;
}

void tabulate_signature(const Signature& signature, Results& results) {
    const auto* linear = std::get_if<LinearScorer>(&signature.scorer);
    TypedTable table(schema::coefficients);
    std::string formula;
    for (const size_t j : argsort_descending(signature.importance)) {
        const Feature& feature = signature.features[j];
        const double coefficient = linear != nullptr ? linear->coefficients[j] : missing;
        table.add_row({feature.get_name(), coefficient, signature.importance[j]});
        formula += format_text(" {} {:.8g} * {}({})", coefficient < 0 ? '-' : '+', std::abs(coefficient),
                               feature.is_pair() ? "" : "z", feature.get_name());
    }
    results.add_table(schema::coefficients, table);
    if (linear == nullptr) return;
    if (table.row_count() > max_printed_formula_terms)
        formula = format_text(" the sum of coefficient * feature over the {} rows of tables/coefficients.tsv",
                              table.row_count());
    results.add_note(
        "signature",
        format_text("Score ={}. {}", formula.substr(formula.starts_with(" +") ? 2 : 0),
                    needs_scaling(signature) ? "A gene enters as its z-score within the cohort, (value - mean) / sd."
                                             : "A pair is 1 where the first gene is above the second, else 0."));
}

void tabulate_lasso(const Fit& lasso, const Names& column_names, Results& results) {
    TypedTable path(schema::lasso_path);
    const TuningCurve& curve = lasso.tuning;
    for (size_t j = 0; j < column_names.size(); ++j) {
        const auto is_nonzero = [j](const Vector& coefficients) { return coefficients[j] != 0; };
        if (column_names[j].empty() || std::ranges::none_of(lasso.path, is_nonzero)) continue;
        for (size_t k = 0; k < lasso.path.size(); ++k)
            path.add_row({curve.values[k], column_names[j], lasso.path[k][j]});
    }
    TypedTable tuning(schema::lasso_tuning);
    for (size_t k = 0; k < curve.values.size(); ++k)
        tuning.add_row({curve.values[k], curve.errors[k], curve.standard_errors[k], curve.feature_counts[k],
                        k == curve.selected_index});
    if (path.row_count() > 0) results.add_table(schema::lasso_path, path);
    if (tuning.row_count() > 0) results.add_table(schema::lasso_tuning, tuning);
}

void tabulate_screen(const TrainingPipeline& pipeline, const GridFitResult& fit_result, Results& results) {
    const Names features = get_feature_names(pipeline.data.features);
    const ScreenResult& screen = fit_result.screen;
    results.add_table(schema::screen, make_screen_table(screen, features));
    if (screen.selected_indices.empty())
        results.add_warning("screen",
                            "The grid has no models: " + describe_empty_screen(screen, pipeline.config.screen) + ".");
    else
        results.add_note("screen",
                         format_text("The screen (p = {}, max = {}) passes {} of {} on to the grid.",
                                     pipeline.config.screen.p_threshold, pipeline.config.screen.max_count,
                                     screen.selected_indices.size(), format_count(features.size(), "candidate")));
    Names column_names(pipeline.data.covariates.column_count());
    append(column_names, select_elements(features, screen.selected_indices));
    tabulate_lasso(fit_result.grid.lasso, column_names, results);
}
}  // namespace

ValidationScores compute_test_scores(const TrainedModel& trained, const DatasetOptions& dataset_options) {
    ValidationScores validation_scores{.external = true};
    for (const ScoredCohort& scored : trained.cohorts) {
        if (scored.cohort.role != Role::test) continue;
        CohortScores cohort = select_patients_with_follow_up(scored.cohort, dataset_options.outcome);
        cohort.scores.append_column(select_elements(scored.score, cohort.row_indices));
        add_cohort_scores(validation_scores, std::move(cohort));
    }
    return validation_scores;
}

void tabulate_model_selection(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                              std::span<const Cohort> test_cohorts, TrainedModel& trained) {
    Results& results = trained.results;
    if (selection.pooled)
        results.add_table(schema::models, make_models_table(pipeline, *selection.pooled, test_cohorts));
    if (selection.grid) {
        tabulate_screen(pipeline, selection.grid->model_fits.full_fit, results);
        results.add_table(schema::models, make_models_table(pipeline, *selection.grid, test_cohorts));
    }
    tabulate_ranking(selection, results);
    const ValidationScores test_scores = compute_test_scores(trained, pipeline.config.data);
    trained.summary.expected_c_index = estimate_expected_c_index(selection, test_scores);
    results.add_table(schema::performance, make_performance_table(pipeline, selection, trained.summary.expected_c_index,
                                                                  !test_scores.cohorts.empty()));
    tabulate_signature(trained.signature, results);
}
}  // namespace progsig
