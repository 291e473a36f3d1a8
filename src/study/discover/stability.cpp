#include "study/discover/stability.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
Results::Method describe_stability_method(const StabilityConfig& config, size_t screened_count, size_t selected_count) {
    const StabilityOptions& lasso = config.lasso;
    const bool is_bootstrap = lasso.resampling == Resampling::bootstrap;
    const Names rules{format_text("the least deviance in {}-fold cross-validation", lasso.fold_count),
                      format_text("the one-standard-error rule in {}-fold cross-validation", lasso.fold_count), "AIC",
                      "BIC"};
    return {
        is_bootstrap ? "Bootstrap lasso" : "Repeated lasso",
        format_text("Univariate Cox regression (p < {}, at most {}) left {}. A lasso Cox model of these was fitted "
                    "in {}, each {}, with its penalty chosen by {}. Features with a non-zero coefficient in at least "
                    "{:g}% of the rounds were kept (n = {}).",
                    config.screen.p_threshold, config.screen.max_count,
                    format_count(screened_count, config.data.pairs ? "gene pair" : "feature"),
                    format_count(lasso.round_count, "round"),
                    is_bootstrap ? "on a bootstrap sample of the training patients in which the copies of a patient "
                                   "shared a fold"
                                 : "on all training patients with new random folds",
                    rules[static_cast<size_t>(lasso.rule)], 100 * config.min_frequency, selected_count),
        {"Simon et al. 2011, J Stat Softw 39:5"}};
}

/// `names` are the last columns of the training set, after its covariates.
FeatureSelection tabulate_stability(const StabilityResult& stability, const Names& names, const StabilityConfig& config,
                                    const std::string& label) {
    const size_t first_feature_index = stability.selection_counts.size() - names.size();
    const auto round_count = static_cast<double>(config.lasso.round_count);
    Indices order = make_index_range(names.size());
    std::ranges::stable_sort(order, std::greater(), [&](size_t k) {
        return std::pair(stability.selection_counts[first_feature_index + k],
                         std::abs(stability.mean_coefficients[first_feature_index + k]));
    });

    FeatureSelection stable;
    TypedTable table(schema::stability);
    for (const size_t k : order) {
        const auto selection_count = static_cast<double>(stability.selection_counts[first_feature_index + k]);
        const bool is_selected = selection_count > 0 && selection_count / round_count >= config.min_frequency;
        if (is_selected) stable.features->push_back(names[k]);
        table.add_row({label, names[k], selection_count / round_count, selection_count, round_count,
                       selection_count > 0
                           ? static_cast<double>(stability.positive_counts[first_feature_index + k]) / selection_count
                           : missing,
                       stability.mean_coefficients[first_feature_index + k], is_selected, config.min_frequency});
    }
    if (stable.features->empty())
        stable.features = std::unexpected(
            format_text("min_frequency = {} excludes all {}: the most frequent, {}, was selected in {} of {}",
                        config.min_frequency, format_count(names.size(), "feature"), names[order.front()],
                        stability.selection_counts[first_feature_index + order.front()],
                        format_count(config.lasso.round_count, "round")));
    stable.results.add_table(schema::stability, table);

    std::map<size_t, size_t> round_count_by_size;
    for (const size_t size : stability.model_sizes) ++round_count_by_size[size];
    TypedTable sizes(schema::stability_sizes);
    for (const auto& [size, size_frequency] : round_count_by_size) sizes.add_row({label, size, size_frequency});
    stable.results.add_table(schema::stability_sizes, sizes);
    return stable;
}
}  // namespace

void declare_options(Options& options, StabilityConfig& config) {
    declare_options(options, config.screen);
    options.add_count("rounds", config.lasso.round_count, "How many times the lasso is tuned and fitted", {1, 1e5});
    options.add_number("min_frequency", config.min_frequency,
                       "Keep features selected in at least this share of the rounds", {0, 1});
    options.add_count("folds", config.lasso.fold_count, "Folds that tune the lasso in each round", {2, 100});
    declare_options(options, config.lasso.rule);
}

FeatureSelection select_stable_features(std::span<const Cohort> cohorts, const Names* candidates,
                                        const StabilityConfig& config, const std::string& label) {
    const LambdaRule rule = config.lasso.rule;
    if (config.lasso.resampling == Resampling::folds && (rule == LambdaRule::aic || rule == LambdaRule::bic))
        throw InputError(
            "AIC and BIC use no folds, so all rounds would be identical. Set lambda to min or 1se, or use the "
            "bootstrap.");
    Results cleaning_results;
    const Dataset data =
        add_features(make_outcome_dataset(cohorts, config.data), cohorts, config.data, candidates, &cleaning_results);
    if (data.binary)
        throw InputError(
            "the lasso rounds fit Cox models, so they require a survival outcome; `outcome` and `horizon` are not "
            "supported.");
    const Indices row_indices = data.get_row_indices(Role::train);
    const ScreenResult screen = screen_features(data.x, RiskSets(data.y, row_indices), config.screen);
    if (screen.selected_indices.empty()) throw InputError("{}.", describe_empty_screen(screen, config.screen));
    Names names;
    names.reserve(screen.selected_indices.size());
    for (const size_t j : screen.selected_indices) names.push_back(data.features[j].get_name());

    StabilityResult stability;
    try {
        stability = compute_lasso_stability(data.make_training_set(row_indices, screen.selected_indices), config.lasso);
    } catch (const FitError& error) {
        throw InputError("the lasso fit failed in every round: {}.", error.what());
    }
    FeatureSelection stable = tabulate_stability(stability, names, config, label);
    const size_t selected_count = stable.features ? stable.features->size() : 0;
    Results& results = stable.results;
    results.merge(cleaning_results);
    results.add_note(
        "stability",
        format_text("{}: {} of {} passed the screen, and the lasso kept {} in at least {:g}% of {}.", label,
                    names.size(), format_count(data.features.size(), config.data.pairs ? "pair" : "candidate"),
                    selected_count, 100 * config.min_frequency, format_count(config.lasso.round_count, "round")));
    if (stability.failure_count > 0)
        results.add_warning("stability", format_text("{}: {} had too few events or no finite fit, and kept no feature.",
                                                     label, format_count(stability.failure_count, "round")));
    if (!stable.features) results.add_warning("stability", format_text("{}: {}.", label, stable.features.error()));
    results.methods.push_back(describe_stability_method(config, names.size(), selected_count));
    return stable;
}
}  // namespace progsig
