#pragma once
#include "cache/cache.hpp"
#include "training/estimator.hpp"
#include "training/model_config.hpp"

// Cross-validation of the whole training pipeline, for survival and binary outcomes.
namespace progsig {
/// Reruns discovery on the patients of `row_indices` and returns the dataset. Throws Error if discovery fails.
using RediscoveryFunction = std::function<Dataset(const Indices& row_indices)>;

/// The inputs of a model fit.
struct TrainingPipeline {
    const ModelConfig& config;
    const Dataset& data;
    RediscoveryFunction rediscover;  // empty if the candidates do not depend on an outcome
    CacheKey cache_key;
};

/// The refits without one test fold.
struct FoldFits {
    size_t fold_index;
    const Indices& training_rows;
    const Indices& test_rows;
    const Dataset& data;  // with this fold's candidates
    std::span<const FitResult> fits;
};
/// Returns a fold's scores (test rows x models), with a substitute for those of each failed fit.
using FoldScorer = std::function<Matrix(const FoldFits&)>;

struct FoldFailure {
    size_t fold_index = 0;
    std::string model;
    std::string reason;
};

struct CrossValidationResult {
    Matrix out_of_fold_scores;  // rows x models; NaN for a row in no test fold
    Indices fold_indices;       // per row; `invalid_index` for a row in no test fold
    std::vector<FoldFailure> failures;
};

/// Repeats discovery and `estimator` on `fitted_rows` without each of `test_folds`; all row lists are ascending.
/// A failed fold is scored and listed, not dropped, which would bias the estimate upward.
/// `score_fold` is called concurrently, and not for a fold whose scores are cached.
[[nodiscard]] CrossValidationResult cross_validate(const Estimator& estimator, const TrainingPipeline& pipeline,
                                                   const Indices& fitted_rows, std::span<const Indices> test_folds,
                                                   const FoldScorer& score_fold);

/// The cached result of one fold.
struct FoldResult {
    Matrix scores;
    std::vector<FoldFailure> failures;
};

/// Returns the part of a cache key that identifies the models of `estimator` and the rows that they are fitted to.
[[nodiscard]] std::string format_fit_cache_key(const Estimator& estimator, std::span<const Indices> row_sets);

/// Splits the rows of the train cohorts into `fold_count` test folds.
[[nodiscard]] std::vector<Indices> make_training_folds(const TrainingPipeline& pipeline, size_t fold_count);
/// Returns one test fold per validate cohort.
[[nodiscard]] std::vector<Indices> make_validation_cohort_folds(const Dataset& data);
}  // namespace progsig
