#include "training/cross_validation.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <ranges>

#include "core/errors.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "learn/folds.hpp"

namespace progsig {
namespace {
FoldResult run_fold(const Estimator& estimator, const TrainingPipeline& pipeline, const Indices& fitted_rows,
                    size_t fold_index, const Indices& test_rows, const FoldScorer& score_fold) {
    Indices training_rows;
    std::ranges::set_difference(fitted_rows, test_rows, std::back_inserter(training_rows));
    const Names model_names = estimator.get_model_names();
    std::optional<Dataset> rediscovered;
    std::vector<FitResult> fits;
    try {
        if (pipeline.rediscover) rediscovered = pipeline.rediscover(training_rows);
        fits = estimator.fit(rediscovered ? *rediscovered : pipeline.data, training_rows, false).grid.fits;
    } catch (const Error& error) {
        fits.assign(model_names.size(), std::unexpected(FitFailure{error.what()}));
    }
    FoldResult result{
        score_fold({fold_index, training_rows, test_rows, rediscovered ? *rediscovered : pipeline.data, fits})};
    for (const auto& [name, fit] : std::views::zip(model_names, fits))
        if (!fit) result.failures.push_back({fold_index, name, fit.error().reason});
    return result;
}
}  // namespace

CrossValidationResult cross_validate(const Estimator& estimator, const TrainingPipeline& pipeline,
                                     const Indices& fitted_rows, std::span<const Indices> test_folds,
                                     const FoldScorer& score_fold) {
    Progress progress("Refitting without held-out patients", test_folds.size());
    const CacheKey cache_key = pipeline.cache_key.derive_key("refit " + format_fit_cache_key(estimator, test_folds));
    const std::vector<FoldResult> folds = cache_key.get_or_compute_each(test_folds.size(), [&](size_t fold) {
        FoldResult fold_result = run_fold(estimator, pipeline, fitted_rows, fold, test_folds[fold], score_fold);
        progress.advance();
        return fold_result;
    });
    const size_t row_count = pipeline.data.y.size();
    const size_t model_count = estimator.get_model_names().size();
    CrossValidationResult result{Matrix(row_count, model_count, missing), Indices(row_count, invalid_index)};
    for (size_t fold = 0; fold < folds.size(); ++fold) {
        for (const auto [i, row] : std::views::enumerate(test_folds[fold])) {
            result.fold_indices[row] = fold;
            for (size_t m = 0; m < model_count; ++m) result.out_of_fold_scores(row, m) = folds[fold].scores(i, m);
        }
        result.failures.append_range(folds[fold].failures);
    }
    return result;
}

std::string format_fit_cache_key(const Estimator& estimator, std::span<const Indices> row_sets) {
    std::string key = join_strings(estimator.get_model_names(), " ") + '|';
    for (const Indices& row_indices : row_sets) {
        for (const size_t row : row_indices) key += std::to_string(row) + ' ';
        key += '|';
    }
    return key;
}

std::vector<Indices> make_training_folds(const TrainingPipeline& pipeline, size_t fold_count) {
    const Indices row_indices = pipeline.data.get_row_indices(Role::train);
    const Folds folds = make_folds(pipeline.data.select_outcome(row_indices), fold_count,
                                   Random(pipeline.config.learn.seed, "outer folds"));
    std::vector<Indices> test_folds;
    test_folds.reserve(folds.fold_count);
    for (size_t fold = 0; fold < folds.fold_count; ++fold)
        test_folds.push_back(select_elements(row_indices, folds.get_held_out_indices(fold)));
    return test_folds;
}

std::vector<Indices> make_validation_cohort_folds(const Dataset& data) {
    std::vector<Indices> test_folds;
    for (const Dataset::Partition& partition : data.partitions)
        if (partition.role == Role::validate) test_folds.push_back(partition.row_indices);
    return test_folds;
}
}  // namespace progsig
