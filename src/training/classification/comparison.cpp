#include "training/classification/comparison.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "stats/roc.hpp"
#include "training/classifier_estimator.hpp"

namespace progsig {
namespace {
/// Returns 1 to 3: larger training sets need fewer permutations.
size_t get_importance_permutation_count(const Indices& training_rows) {
    return std::clamp<size_t>(3000 / training_rows.size(), 1, 3);
}

Dataset append_feature_columns(Dataset data, const Assay& assay) {
    for (size_t j = 0; j < assay.features.size(); ++j) {
        data.features.push_back({assay.features[j]});
        data.x.append_column(assay.values.column(j));
    }
    return data;
}

/// One fold's scores with a feature replaced by the values of random training patients: per feature of the full fit,
/// the test rows once for each permutation. Empty for a feature that the refit does not use.
using PermutedScores = std::vector<Vector>;

PermutedScores score_permuted_features(const FittedModel& refit, const FoldFits& fold, const Names& features,
                                       const Indices& training_rows, Random random) {
    Indices repeated_rows;
    for (size_t permutation = 0; permutation < get_importance_permutation_count(training_rows); ++permutation)
        append(repeated_rows, fold.test_rows);
    Matrix x = fold.data.select_values(repeated_rows, refit.feature_indices);
    const Names refit_features = get_feature_names(select_elements(fold.data.features, refit.feature_indices));
    const Indices column_indices = NameIndex(refit_features).find_each(features);
    PermutedScores scores(features.size());
    for (size_t k = 0; k < features.size(); ++k) {
        const size_t j = column_indices[k];
        if (j == invalid_index) continue;
        const Values values = fold.data.x.column(refit.feature_indices[j]);
        for (double& value : x.column(j)) value = values[training_rows[random.draw_index(training_rows.size())]];
        scores[k] = compute_scores(refit.scorer, x);
        std::ranges::copy(select_elements(values, repeated_rows), x.column(j).begin());
    }
    return scores;
}

/// A fold whose fit failed, where `out_of_fold_scores` is NaN, gets a constant score: the mean of the other folds.
Vector merge_out_of_fold_scores(Vector scores, Values out_of_fold_scores, const std::vector<Indices>& folds,
                                const Indices& training_rows) {
    Vector fitted_fold_scores;
    for (const Indices& fold : folds)
        append(fitted_fold_scores, remove_missing_values(select_elements(out_of_fold_scores, fold)));
    const double fallback_score =
        compute_mean(fitted_fold_scores.empty() ? select_elements(scores, training_rows) : fitted_fold_scores);
    for (const size_t row : training_rows)
        scores[row] = std::isnan(out_of_fold_scores[row]) ? fallback_score : out_of_fold_scores[row];
    return scores;
}

/// `permuted_scores` has one element per fold, which is empty if that fold's fit failed.
Vector compute_auc_drops(const ClassifierResult& result, const std::vector<PermutedScores>& permuted_scores,
                         const std::vector<Indices>& folds, const Indices& training_rows, const BinaryLabels& labels) {
    const BinaryLabels training_labels = labels.select_patients(training_rows);
    const auto compute_training_auc = [&](const Vector& scores) {
        return compute_weighted_auc(select_elements(scores, training_rows), training_labels.case_weights,
                                    training_labels.control_weights)
            .value;
    };
    const double original_auc = compute_training_auc(result.out_of_sample_scores);
    const size_t permutation_count = get_importance_permutation_count(training_rows);
    return parallel_map(result.features.size(), [&](size_t j) {
        double drop = 0;
        for (size_t permutation = 0; permutation < permutation_count; ++permutation) {
            Vector scores = result.out_of_sample_scores;
            for (size_t f = 0; f < folds.size(); ++f)
                if (!permuted_scores[f].empty() && !permuted_scores[f][j].empty())
                    for (size_t i = 0; i < folds[f].size(); ++i)
                        scores[folds[f][i]] = permuted_scores[f][j][permutation * folds[f].size() + i];
            drop += (original_auc - compute_training_auc(scores)) / permutation_count;
        }
        return drop;
    });
}

/// Fills in the out-of-fold scores, failures and importances of `results`.
void cross_validate_fitted_classifiers(const TrainingPipeline& pipeline, size_t clinical_feature_count,
                                       const std::vector<Indices>& folds, const BinaryLabels& labels,
                                       const std::vector<ClassifierResult*>& results) {
    const Indices training_rows = pipeline.data.get_row_indices(Role::train);
    Names names;
    for (const ClassifierResult* result : results) names.push_back(result->name);
    std::vector permuted_scores(results.size(), std::vector<PermutedScores>(folds.size()));
    const auto score_fold = [&](const FoldFits& fold) {
        return Matrix::from_columns(parallel_map(results.size(), [&](size_t c) {
            if (!fold.fits[c]) return Vector(fold.test_rows.size(), missing);
            const FittedModel& refit = *fold.fits[c];
            permuted_scores[c][fold.fold_index] =
                score_permuted_features(refit, fold, get_feature_names(results[c]->features), training_rows,
                                        Random(pipeline.config.learn.seed, "classifier importance", fold.fold_index));
            return compute_scores(refit.scorer, fold.data.select_values(fold.test_rows, refit.feature_indices));
        }));
    };
    const CrossValidationResult cross_validation =
        cross_validate(ClassifierEstimator(pipeline.config, names, clinical_feature_count), pipeline, training_rows,
                       folds, score_fold);
    for (size_t c = 0; c < results.size(); ++c) {
        ClassifierResult& result = *results[c];
        result.out_of_sample_scores = merge_out_of_fold_scores(
            result.scores, cross_validation.out_of_fold_scores.column(c), folds, training_rows);
        result.auc_drops = compute_auc_drops(result, permuted_scores[c], folds, training_rows, labels);
        for (const FoldFailure& failure : cross_validation.failures)
            if (failure.model == result.name) result.fold_failures.push_back(failure);
    }
}
}  // namespace

ClassifierComparison cross_validate_classifiers(const TrainingPipeline& pipeline, const BinaryLabels& labels,
                                                const Assay& clinical_features) {
    const ModelConfig& config = pipeline.config;
    const size_t clinical_feature_count = clinical_features.features.size();
    const Dataset extended_data =
        clinical_feature_count == 0 ? Dataset() : append_feature_columns(pipeline.data, clinical_features);
    const Dataset& data = clinical_feature_count == 0 ? pipeline.data : extended_data;
    // It has no cache key, since the permuted scores of a fold are not cached.
    TrainingPipeline extended_pipeline{config, data};
    if (pipeline.rediscover)
        extended_pipeline.rediscover = [&](const Indices& row_indices) {
            return append_feature_columns(pipeline.rediscover(row_indices), clinical_features);
        };

    const Names& names = config.classify.classifiers;
    const Grid grid = ClassifierEstimator(config, names, clinical_feature_count)
                          .fit(data, data.get_row_indices(Role::train), true)
                          .grid;
    const Matrix scores = score_fits(data, grid.fits);
    const std::vector<Indices> folds = make_training_folds(pipeline, config.outer_fold_count);
    ClassifierComparison comparison{.fold_count = folds.size()};
    for (size_t c = 0; c < names.size(); ++c)
        comparison.results.push_back(grid.fits[c].transform([&](const FittedModel& fit) {
            return ClassifierResult{names[c], select_elements(data.features, fit.feature_indices), fit.scorer,
                                    names[c] == "lasso" ? grid.lasso.tuning : TuningCurve(),
                                    Vector(std::from_range, scores.column(c))};
        }));
    std::vector<ClassifierResult*> fitted_results;
    for (auto& result : comparison.results)
        if (result) fitted_results.push_back(&*result);
    if (!fitted_results.empty())
        cross_validate_fitted_classifiers(extended_pipeline, clinical_feature_count, folds, labels, fitted_results);
    return comparison;
}
}  // namespace progsig
