#include "training/permutation_tests.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "results/tables/training.hpp"
#include "survival/concordance.hpp"
#include "training/model_tables.hpp"
#include "training/stability_analysis.hpp"

namespace progsig {
namespace {
constexpr size_t max_random_set_size = 100;
constexpr size_t random_gene_pool_size = 3000;
/// The best-of-grid test computes a C-index per model and permutation, and is reported only for comparison.
constexpr size_t max_grid_permutation_count = 199;

void add_null_test(NullModel null_model, double observed, Values null_values, const std::string& detail,
                   PermutationTestResults& output) {
    if (null_values.empty()) return;
    const auto exceedance_count = std::ranges::count_if(null_values, [&](double value) { return value >= observed; });
    const PermutationTest& test =
        output.tests.emplace_back(null_model, observed, compute_mean(null_values),
                                  (exceedance_count + 1.0) / (null_values.size() + 1), null_values.size(), detail);
    const std::string_view name = get_null_model_name(null_model);
    TypedTable table(schema::null_tests);
    table.add_row({name, observed, test.null_mean, test.p, test.draw_count, detail});
    output.results.add_table(schema::null_tests, table);
    TypedTable distribution(schema::null_distribution);
    for (const double value : null_values) distribution.add_row({name, value});
    output.results.add_table(schema::null_distribution, distribution);
}

/// `reasons` has one element per replicate, which is empty unless a fit of that replicate failed.
void report_failed_replicates(NullModel null_model, Names reasons, PermutationTestResults& output) {
    const size_t replicate_count = reasons.size();
    std::erase(reasons, "");
    if (reasons.empty()) return;
    output.failed_fit_count += reasons.size();
    output.results.add_warning("trust",
                               format_text("In the test against {}, a fit failed in {} of {}, where it counts as a "
                                           "C-index of 0.5. The first failure: {}",
                                           get_null_model_name(null_model), reasons.size(),
                                           format_count(replicate_count, "replicate"), end_sentence(reasons.front())));
}

void add_permuted_refit_test(double observed, std::span<const PermutedCIndex> c_indices,
                             PermutationTestResults& output) {
    Vector null_values;
    Names failure_reasons;
    for (const PermutedCIndex& c_index : c_indices) {
        null_values.push_back(c_index.value_or(0.5));
        failure_reasons.push_back(c_index.error_or(FitFailure{}).reason);
    }
    add_null_test(NullModel::permuted_refits, observed, null_values, "the whole procedure", output);
    report_failed_replicates(NullModel::permuted_refits, std::move(failure_reasons), output);
}

/// Returns, per permutation of the outcomes within each cohort, the best weighted C-index among `model_indices`. Scores
/// are held fixed. Out-of-fold scores depend on other patients' outcomes, which permutation does not reproduce, so the
/// null distribution is widened by the same factor as the standard error.
Vector permute_best_c_index(const ValidationScores& validation_scores, const Indices& model_indices, Values weights,
                            size_t replicate_count, std::uint64_t seed) {
    std::vector<ConcordanceCounter> counters;
    std::vector<std::vector<ScoreRanks>> ranks;
    for (const CohortScores& cohort : validation_scores.cohorts) {
        counters.emplace_back(cohort.y);
        ranks.push_back(parallel_map(model_indices.size(), [&](size_t m) {
            return compute_score_ranks(cohort.scores.column(model_indices[m]));
        }));
    }
    const double dispersion_factor = validation_scores.refitted ? std::sqrt(refit_variance_factor) : 1;
    return parallel_map(replicate_count, [&](size_t replicate) {
        Random random(seed, "shuffled outcomes", replicate);
        Vector c(model_indices.size());
        for (size_t k = 0; k < counters.size(); ++k) {
            const Indices order = random.draw_sample(ranks[k].front().size(), ranks[k].front().size());
            for (size_t m = 0; m < model_indices.size(); ++m)
                c[m] += weights[k] * counters[k].compute_c_index(select_elements(ranks[k][m], order));
        }
        return 0.5 + dispersion_factor * (*std::ranges::max_element(c) - 0.5);
    });
}

void add_single_model_test(const ValidationScores& validation_scores, size_t model_index, size_t replicate_count,
                           std::uint64_t seed, PermutationTestResults& output) {
    add_null_test(NullModel::permuted_outcomes, validation_scores.compute_weighted_c_index(model_index),
                  permute_best_c_index(validation_scores, {model_index}, validation_scores.compute_cohort_weights(),
                                       replicate_count, seed),
                  "in the patients that the expected C-index rests on", output);
}

void add_best_model_test(NullModel null_model, const ModelComparison& comparison, size_t model_index,
                         size_t replicate_count, std::uint64_t seed, PermutationTestResults& output) {
    const Vector equal_weights(comparison.validation_scores.cohorts.size(),
                               1.0 / comparison.validation_scores.cohorts.size());
    add_null_test(null_model, comparison.validation_scores.compute_mean_c_index(model_index),
                  permute_best_c_index(comparison.validation_scores, comparison.eligible_indices, equal_weights,
                                       replicate_count, seed),
                  format_text("both as the best of {}, in the patients that chose it",
                              format_count(comparison.eligible_indices.size(), "model")),
                  output);
}

void add_outcome_permutation_tests(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                                   const TrainedModel& trained, size_t replicate_count,
                                   PermutationTestResults& output) {
    const std::uint64_t seed = pipeline.config.learn.seed;
    const ModelComparison& final_comparison = selection.get_final_comparison();
    const ValidationScores test_scores = compute_test_scores(trained, pipeline.config.data);
    const bool uses_selection_null = test_scores.cohorts.empty() && final_comparison.eligible_indices.size() > 1;
    if (!test_scores.cohorts.empty())
        add_single_model_test(test_scores, 0, replicate_count, seed, output);
    else if (uses_selection_null)
        add_best_model_test(NullModel::permuted_outcomes, final_comparison, selection.saved_model_index,
                            replicate_count, seed, output);
    else
        add_single_model_test(final_comparison.validation_scores, selection.saved_model_index, replicate_count, seed,
                              output);
    if (const auto& grid = selection.grid;
        !uses_selection_null && grid && grid->best_model_index != invalid_index && grid->eligible_indices.size() > 1)
        add_best_model_test(NullModel::permuted_grid, *grid, grid->best_model_index,
                            std::min(replicate_count, max_grid_permutation_count), seed, output);
}

Names find_genes_in_all_partitions(const TrainingPipeline& pipeline, std::span<const Cohort> cohorts) {
    Names genes;
    for (const Dataset::Partition& partition : pipeline.data.partitions) {
        const Names& partition_genes =
            cohorts[partition.cohort_index].find_assay(pipeline.config.data.assay)->tumours.features;
        genes =
            &partition == &pipeline.data.partitions.front() ? partition_genes : intersect_names(genes, partition_genes);
    }
    std::sort(genes.begin(), genes.end());
    return genes;
}

/// Tests against random gene signatures (Venet et al. 2011), fitted by the pooled rule to the same patients as the
/// saved model and evaluated on the same held-out patients.
void add_random_gene_test(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                          const Signature& signature, std::span<const Cohort> cohorts, size_t replicate_count,
                          PermutationTestResults& output) {
    const Names measured_genes = find_genes_in_all_partitions(pipeline, cohorts);
    Names signature_genes;
    for (const Feature& feature : signature.features)
        append(signature_genes, Names{feature.gene, feature.is_pair() ? feature.comparator_gene : feature.gene});
    const size_t signature_gene_count = compute_name_union(signature_genes, {}).size();
    const size_t set_size = std::min({signature_gene_count, max_random_set_size, measured_genes.size() / 2});
    if (set_size == 0 || replicate_count == 0) return;

    ModelConfig config = pipeline.config;
    config.data.pairs = false;
    config.max_genes = invalid_index;
    const Names pool = select_elements(
        measured_genes,
        Random(config.learn.seed, "random gene pool")
            .draw_sample(measured_genes.size(), std::min(measured_genes.size(), random_gene_pool_size)));
    const Dataset outcome_data = make_outcome_dataset(cohorts, config.data);
    const Dataset pool_data = add_features(outcome_data, cohorts, config.data, &pool);
    const ModelComparison& final_comparison = selection.get_final_comparison();
    const Role role = final_comparison.validation_scores.external ? Role::validate : Role::train;

    Progress progress("Fitting random gene sets", replicate_count);
    Names failure_reasons(replicate_count);
    const Vector c = parallel_map(replicate_count, [&](size_t replicate) {
        const Indices column_indices =
            Random(config.learn.seed, "random genes", replicate).draw_sample(pool_data.features.size(), set_size);
        Dataset data = outcome_data;
        data.features = select_elements(pool_data.features, column_indices);
        data.x = pool_data.x.select_columns(column_indices);
        data.covariates = pool_data.covariates;
        const TrainingPipeline random_pipeline{config, data};
        ModelFits model_fits =
            fit_candidate_models(random_pipeline, {get_pooled_model_spec()}, final_comparison.model_fits.fitted_rows);
        if (final_comparison.validation_scores.refitted)
            add_out_of_fold_scores(random_pipeline,
                                   role == Role::train ? make_training_folds(random_pipeline, config.outer_fold_count)
                                                       : make_validation_cohort_folds(data),
                                   {0}, model_fits);
        failure_reasons[replicate] = model_fits.failures.empty()
                                         ? model_fits.full_fit.grid.fits.front().error_or(FitFailure{}).reason
                                         : model_fits.failures.front().reason;
        progress.advance();
        return compute_validation_scores(data, model_fits, role).compute_weighted_c_index(0);
    });
    report_failed_replicates(NullModel::random_genes, std::move(failure_reasons), output);
    add_null_test(
        NullModel::random_genes, selection.expected_c_index.value, c,
        format_text(
            "both in held-out patients of the development cohorts; sets of {} among the {} measured{}",
            format_count(set_size, "gene"), measured_genes.size(),
            set_size == signature_gene_count ? "" : format_text(" (the signature has {})", signature_gene_count)),
        output);
}
}  // namespace

void declare_options(Options& options, PermutationTestOptions& values) {
    options.add_count("null_draws", values.permutation_count, "Shuffles of the held-out outcomes", {0, 1e6});
    options.add_count("null_refits", values.refit_permutation_count,
                      "Refits of the whole procedure on shuffled outcomes", {0, 1e5});
    options.add_count("random_sets", values.random_gene_set_count, "Signatures of random genes", {0, 1e5});
    options.add_count("selection_resamples", values.selection_resample_count,
                      "Half-samples for each gene's selection frequency", {0, 1e5});
}

PermutationTestResults run_permutation_tests(const TrainingPipeline& pipeline, const ModelSelectionResult& selection,
                                             const TrainedModel& trained, std::span<const Cohort> cohorts,
                                             std::span<const PermutedCIndex> permuted_c_indices,
                                             const PermutationTestOptions& options) {
    PermutationTestResults output;
    add_outcome_permutation_tests(pipeline, selection, trained, options.permutation_count, output);
    add_permuted_refit_test(selection.expected_c_index.value, permuted_c_indices, output);
    add_random_gene_test(pipeline, selection, trained.signature, cohorts, options.random_gene_set_count, output);
    run_stability_analysis(pipeline, selection, options.selection_resample_count, output.results);
    if (output.tests.empty()) return output;
    Names descriptions;
    for (const PermutationTest& test : output.tests)
        descriptions.push_back(
            format_text("{} ({} draws; {})", get_null_model_name(test.null_model), test.draw_count, test.description));
    output.results.methods.push_back(
        {"Null models",
         format_text("The held-out C-index was set against: {}.", join_strings(descriptions, "; ")),
         {"Venet et al. 2011, PLoS Comput Biol 7:e1002240"}});
    return output;
}
}  // namespace progsig
