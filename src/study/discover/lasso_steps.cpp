#include <algorithm>

#include "cohort/gene_list.hpp"
#include "core/errors.hpp"
#include "core/names.hpp"
#include "study/discover/stability.hpp"
#include "study/discover/step.hpp"

namespace progsig {
namespace {
Step read_lasso_stability_step(Settings& settings, Resampling resampling) {
    StabilityConfig config{.lasso = {.resampling = resampling}};
    Names candidate_steps;
    bool use_union = false;
    settings.add_string_list("candidates", candidate_steps,
                             "The earlier steps whose features are the candidates (default: every gene)");
    settings.add_choice("combine", use_union, {"intersection", "union"}, "How several steps' features are combined");
    const Names genes = read_listed_genes(settings);
    declare_options(settings, config.data);
    declare_options(settings, config);
    size_t refit_rounds = 100;  // a frequency's standard error is then 0.05 at most
    settings.add_count("refit_rounds", refit_rounds, "The most rounds in each refit of nested validation", {1, 1e5});

    const auto run_step = [=](const StepInput& input) {
        std::optional<Names> candidates;
        for (const std::string& step_name : candidate_steps) {
            const Names& step_features = input.get_step_features(step_name);
            candidates = candidates ? (use_union ? compute_name_union : intersect_names)(*candidates, step_features)
                                    : step_features;
        }
        candidates = intersect_with_listed_genes(std::move(candidates), genes, input.cohorts);
        if (candidates && candidates->empty()) throw InputError("the intersection of its candidate lists is empty.");
        StabilityConfig seeded_config = config;
        seeded_config.lasso.seed = input.seed;
        if (input.is_refit) seeded_config.lasso.round_count = std::min(config.lasso.round_count, refit_rounds);
        FeatureSelection stable =
            select_stable_features(input.cohorts, candidates ? &*candidates : nullptr, seeded_config, input.name);
        if (!stable.features) throw InputError("{}.", stable.features.error());
        return StepOutput{.features = std::move(*stable.features), .results = std::move(stable.results)};
    };
    Names dependencies = compute_name_union(candidate_steps, config.data.covariates);
    dependencies.push_back(config.data.assay);
    return {.run = run_step, .dependencies = dependencies, .reads_survival = true};
}
}  // namespace

/// Fits the lasso on all training patients, tuned on new random folds in each round.
Step read_repeated_lasso_step(Settings& settings) {
    return read_lasso_stability_step(settings, Resampling::folds);
}

/// Fits the lasso on a new bootstrap sample in each round.
Step read_bootstrap_lasso_step(Settings& settings) {
    return read_lasso_stability_step(settings, Resampling::bootstrap);
}
}  // namespace progsig
