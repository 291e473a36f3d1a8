#include "learn/grid.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace progsig {
namespace {
/// One learner on one set of features.
struct GridJob {
    const Learner* learner;
    Indices feature_indices;
    FitResult fit;
    Fit details;
};

size_t find_or_add_grid_job(std::vector<GridJob>& jobs, const std::string& learner, Indices feature_indices) {
    for (size_t j = 0; j < jobs.size(); ++j)
        if (jobs[j].learner->name == learner && jobs[j].feature_indices == feature_indices) return j;
    jobs.push_back({find_by_name(get_learners(), learner), std::move(feature_indices)});
    return jobs.size() - 1;
}

/// Runs the jobs from index `first`. Tree learners are the slowest, so they start first.
void run_grid_jobs(std::vector<GridJob>& jobs, size_t first, const TrainingSet& data, const LearnOptions& options,
                   const char* label) {
    Indices order = find_indices(jobs.size(), [&](size_t j) { return j >= first; });
    std::stable_partition(order.begin(), order.end(), [&](size_t j) { return !jobs[j].learner->accepts_covariates; });
    Progress progress(label, order.size());
    parallel_for(order.size(), [&](size_t k) {
        GridJob& job = jobs[order[k]];
        LearnOptions job_options = options;
        job_options.keep_path = options.keep_path && first == 0 && job.learner->name == "lasso";
        job_options.scores_only = !options.keep_path && first > 0;
        job.fit = fit_learner(*job.learner, data, job.feature_indices, job_options, &job.details);
        progress.advance();
    });
}
}  // namespace

FitResult fit_learner(const Learner& learner, const TrainingSet& data, const Indices& feature_indices,
                      const LearnOptions& options, Fit* details) {
    const size_t covariate_count = learner.accepts_covariates ? data.covariate_count : 0;
    Indices column_indices = make_index_range(covariate_count);
    for (const size_t feature : feature_indices) column_indices.push_back(data.covariate_count + feature);
    Fit fit;
    try {
        fit = column_indices.size() == data.x.column_count()
                  ? learner.fit(data, options)
                  : learner.fit({data.x.select_columns(column_indices), data.y, covariate_count}, options);
    } catch (const FitError& error) {
        return std::unexpected(FitFailure{error.what()});
    }

    FittedModel result;
    if (const auto* linear = std::get_if<LinearScorer>(&fit.scorer)) {
        LinearScorer gene_scorer;
        for (size_t j = 0; j < feature_indices.size(); ++j) {
            const double coefficient = linear->coefficients[covariate_count + j];
            if (!std::isfinite(coefficient)) return std::unexpected(FitFailure{"a coefficient is not finite"});
            if (coefficient == 0) continue;
            result.feature_indices.push_back(feature_indices[j]);
            result.importance.push_back(std::abs(coefficient));
            gene_scorer.coefficients.push_back(coefficient);
        }
        result.scorer = std::move(gene_scorer);
    } else {
        result = {.feature_indices = feature_indices, .scorer = std::move(fit.scorer), .importance = fit.importance};
    }
    for (const size_t column : fit.selected_indices)
        if (column >= covariate_count) result.selected_indices.push_back(feature_indices[column - covariate_count]);
    if (details != nullptr) *details = std::move(fit);
    if (result.feature_indices.empty()) return std::unexpected(FitFailure{"no feature has a non-zero coefficient"});
    return result;
}

Grid fit_grid(const TrainingSet& data, const std::vector<ModelSpec>& models, const LearnOptions& options) {
    const Indices all_feature_indices = make_index_range(data.x.column_count() - data.covariate_count);
    std::vector<GridJob> jobs;
    Indices job_indices;
    for (const ModelSpec& model : models)
        job_indices.push_back(
            find_or_add_grid_job(jobs, model.selector.empty() ? model.learner : model.selector, all_feature_indices));
    run_grid_jobs(jobs, 0, data, options, "Fitting learners");

    Grid grid{std::vector<FitResult>(models.size())};
    const size_t first_stage_job_count = jobs.size();
    for (size_t m = 0; m < models.size(); ++m) {
        if (models[m].selector.empty()) continue;
        const FitResult& selector = jobs[job_indices[m]].fit;
        if (selector && !selector->selected_indices.empty())
            job_indices[m] = find_or_add_grid_job(jobs, models[m].learner, selector->selected_indices);
        else
            grid.fits[m] = std::unexpected(FitFailure{format_text(
                "{}: {}", models[m].selector, selector ? "no feature was selected" : selector.error().reason)});
    }
    run_grid_jobs(jobs, first_stage_job_count, data, options, "Fitting combinations");

    for (size_t m = 0; m < models.size(); ++m)
        if (grid.fits[m]) grid.fits[m] = jobs[job_indices[m]].fit;
    for (size_t j = 0; j < first_stage_job_count; ++j)
        if (jobs[j].learner->name == "lasso") grid.lasso = std::move(jobs[j].details);
    return grid;
}
}  // namespace progsig
