#include "learn/linear/stability.hpp"

#include <expected>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "learn/linear/elastic_net.hpp"

namespace progsig {
namespace {
Vector fit_lasso_round(const TrainingSet& data, const StabilityOptions& options, size_t round) {
    const Random fold_generator(options.seed, "stability folds", round);
    if (options.resampling == Resampling::folds)
        return fit_cox_elastic_net(data, make_folds(data.y, options.fold_count, fold_generator), {1, options.rule})
            .coefficients;

    Indices copy_counts(data.y.size());
    for (const size_t patient : Random(options.seed, "stability draw", round).draw_bootstrap_sample(copy_counts.size()))
        ++copy_counts[patient];
    const Indices in_bag = find_indices(copy_counts.size(), [&](size_t patient) { return copy_counts[patient] > 0; });
    const Folds in_bag_folds = make_folds(data.y.select_rows(in_bag), options.fold_count, fold_generator);
    Indices sample_indices;
    Folds folds{in_bag_folds.fold_count};
    for (size_t k = 0; k < in_bag.size(); ++k) {
        sample_indices.insert(sample_indices.end(), copy_counts[in_bag[k]], in_bag[k]);
        folds.fold_indices.resize(sample_indices.size(), in_bag_folds.fold_indices[k]);
    }
    const TrainingSet resampled{data.x.select_rows(sample_indices), data.y.select_rows(sample_indices),
                                data.covariate_count};
    return fit_cox_elastic_net(resampled, folds, {1, options.rule}).coefficients;
}

struct LassoRound {
    Indices selected_indices;
    Vector coefficients;  // of the selected columns
};
}  // namespace

StabilityResult compute_lasso_stability(const TrainingSet& data, const StabilityOptions& options) {
    Progress progress("Lasso rounds", options.round_count);
    const auto rounds = parallel_map(options.round_count, [&](size_t round) {
        std::expected<LassoRound, std::string> result;
        try {
            const Vector coefficients = fit_lasso_round(data, options, round);
            result->selected_indices =
                find_indices(coefficients.size(), [&](size_t j) { return coefficients[j] != 0; });
            result->coefficients = select_elements(coefficients, result->selected_indices);
        } catch (const FitError& error) {
            result = std::unexpected(error.what());
        }
        progress.advance();
        return result;
    });

    const size_t column_count = data.x.column_count();
    StabilityResult stability{Indices(column_count), Indices(column_count), Vector(column_count)};
    for (const auto& result : rounds) {
        if (!result && ++stability.failure_count == rounds.size()) throw FitError("{}", result.error());
        const LassoRound round = result.value_or(LassoRound{});
        size_t gene_count = 0;
        for (size_t k = 0; k < round.selected_indices.size(); ++k) {
            const size_t j = round.selected_indices[k];
            ++stability.selection_counts[j];
            if (round.coefficients[k] > 0) ++stability.positive_counts[j];
            stability.mean_coefficients[j] += round.coefficients[k] / static_cast<double>(rounds.size());
            if (j >= data.covariate_count) ++gene_count;
        }
        stability.model_sizes.push_back(gene_count);
    }
    return stability;
}
}  // namespace progsig
