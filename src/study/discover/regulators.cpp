#include "study/discover/regulators.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "results/exclusion.hpp"
#include "results/tables/discovery.hpp"
#include "study/discover/regulator_tables.hpp"

namespace progsig {
namespace {
void drop_samples_without_purity(MatchedAssays& assays, Vector& purity, const std::string& cohort, Results& results) {
    const Indices observed_indices = find_indices(purity.size(), [&](size_t i) {
        if (!std::isnan(purity[i])) return true;
        add_exclusion(results, cohort, assays.genes.samples[i],
                      {ExclusionReason::skipped_by_analysis, "left out of the regulator screen: no purity"});
        return false;
    });
    if (observed_indices.size() == purity.size()) return;
    results.add_warning("regulators", format_text("Left out for want of a purity: {}.",
                                                  format_count(purity.size() - observed_indices.size(), "sample")));
    purity = select_elements(purity, observed_indices);
    assays = {assays.features.select_samples(observed_indices), assays.genes.select_samples(observed_indices)};
}

Names select_called_regulators(const Table& calls, Column<double> column) {
    const Vector pathway_counts = calls.numbers(column);
    return select_elements(calls.get_strings(schema::regulator_calls.regulator),
                           find_indices(pathway_counts.size(), [&](size_t r) { return pathway_counts[r] > 0; }));
}

Results::Method describe_regulator_method(const RegulatorScreen& screen, const RegulatorConfig& config,
                                          size_t sample_count, const PurityCovariate& purity) {
    const RegulatorOptions& options = config.screen;
    Results::Method method{
        "Immune-related regulators",
        format_text(
            "For each of {}, {} were ranked by the signed -log10 p of their Pearson correlation with it in {}{}. Each "
            "of {} ({}) was tested for enrichment against {} random gene sets, and up to ten times as many near the "
            "thresholds. The published rule asks for |1 - 2p| > {} and an FDR, over the regulator's pathways, below "
            "{}. {}",
            format_count(screen.regulators.size(), "regulator"), format_count(screen.gene_count, "gene"),
            format_count(sample_count, "tumour"),
            purity.values.empty() ? "" : format_text(", adjusted for purity ({})", purity.source_description),
            format_count(screen.pathways.size(), "pathway"), get_resource_label(config.data.sets),
            options.permutation_count, options.score, options.fdr,
            config.call_rule == RegulatorConfig::CallRule::published
                ? "That rule was used alone; it does not control false calls among co-expressed genes."
                : format_text("Because random sets ignore co-expression, a call also needed a correlation of the same "
                              "sign with the pathway's mean expression, at p < {} after Bonferroni's correction for "
                              "the pathways.",
                              options.error_rate)),
        {"Li et al. 2020, Nat Commun 11:1000", "Subramanian et al. 2005, Proc Natl Acad Sci USA 102:15545"}};
    cite_resource(method, config.data.sets);
    if (config.purity.uses_estimate()) cite_resource(method, config.purity.estimate.sets);
    return method;
}

InputSources list_regulator_resources(const RegulatorConfig& config) {
    InputSources resources{config.data.sets, config.data.features.biotype_filter.annotation};
    if (config.purity.uses_estimate()) append(resources, config.purity.estimate.get_resources());
    return resources;
}
}  // namespace

void RegulatorConfig::declare_options(Options& options) {
    data.declare_options(options);
    purity.declare_options(options);
    progsig::declare_options(options, screen);
}

StepResult find_regulators(const Cohort& cohort, const RegulatorConfig& config, std::uint64_t seed,
                           const CacheKey& cache_key, const StepInput* input) {
    StepResult step_result;
    Results& results = step_result.output.results;
    MatchedAssays assays = config.data.select_assays(cohort, input);
    config.data.features.warn_of_unknown_biotypes(cohort, results);
    PurityCovariate purity = config.purity.compute_purity(cohort, assays.genes);
    drop_samples_without_purity(assays, purity.values, cohort.name, results);
    const auto run_sharded_batches = [&](size_t batch_count, const RegulatorBatch& batch) {
        return cache_key.get_or_compute_each(batch_count, batch, CacheKey::LoopMode::transient);
    };
    const RegulatorScreen screen = screen_regulators(assays.features, assays.genes, load_gene_sets(config.data.sets),
                                                     purity.values, config.screen, seed, run_sharded_batches);
    const size_t sample_count = assays.genes.samples.size();
    assays = {};

    results.add_table(schema::regulators, make_regulator_pairs_table(screen, config.include_all_pairs));
    const Table calls = make_regulator_calls_table(screen);
    results.add_table(schema::regulator_calls, calls);
    results.add_table(schema::regulator_pathways, make_regulator_pathways_table(screen));
    results.methods.push_back(describe_regulator_method(screen, config, sample_count, purity));
    const Names called_regulators = select_called_regulators(calls, schema::regulator_calls.pathways);
    const Names published_regulators = select_called_regulators(calls, schema::regulator_calls.published_pathways);
    results.add_note(
        "regulators",
        format_text(
            "Of {} tested in {} against {} of {}, {} are called. The published rule alone marks {}. Purity: {}.",
            format_count(screen.regulators.size(), "regulator"), format_count(sample_count, "tumour"),
            format_count(screen.pathways.size(), "pathway"), get_resource_label(config.data.sets),
            called_regulators.size(), published_regulators.size(),
            purity.values.empty() ? "not adjusted for" : purity.source_description));
    for (const std::string& name : screen.untested)
        add_exclusion(
            results, cohort.name, name,
            {ExclusionReason::dropped_gene, "not tested as a regulator: it is constant, or follows purity exactly"});
    if (!screen.untested.empty())
        results.add_note("regulators",
                         format_text("Constant, and so not tested: {}.", format_truncated_list(screen.untested)));
    if (!screen.small_pathways.empty())
        results.add_note("regulators",
                         format_text("Pathways with fewer than {} measured genes were not tested: {}.",
                                     config.screen.min_genes, format_truncated_list(screen.small_pathways)));

    step_result.features =
        config.call_rule == RegulatorConfig::CallRule::error_controlled ? called_regulators : published_regulators;
    if (published_regulators.empty())
        step_result.features =
            std::unexpected(format_text("no regulator has a score above {} (score) with an FDR below {} (fdr)",
                                        config.screen.score, config.screen.fdr));
    else if (step_result.features->empty())
        step_result.features = std::unexpected(format_text(
            "{} meet the published rule, but none is significant under the patient-permutation null at {} (error_rate)",
            format_count(published_regulators.size(), "regulator"), config.screen.error_rate));
    return step_result;
}

Results run_regulators(const MatrixFilePair& files, RegulatorConfig config, std::uint64_t seed,
                       const CacheKey& cache_key) {
    require_resources(list_regulator_resources(config));
    Results results;
    const Cohort cohort = files.read_cohort(results);
    config.data.features.assay = cohort.assays.back().name;
    return merge_step_result(std::move(results), find_regulators(cohort, config, seed, cache_key), "regulators");
}

Step read_regulators_step(Settings& settings) {
    RegulatorConfig config{.include_all_pairs = false};
    config.data.declare_assay_options(settings);
    config.declare_options(settings);
    settings.add_string("purity_trait", config.purity.variable_name,
                        "A trait that holds the purity, in place of `purity`");
    settings.add_choice("take", config.call_rule, {"call", "published-call"},
                        "The rule by which regulators become candidates");
    settings.add_flag("every_pair", config.include_all_pairs,
                      "List every pair, and not just those that meet the published rule");
    return make_cohort_step(
        settings, config.data.features.get_dependencies({config.data.gene_assay, config.purity.variable_name}),
        list_regulator_resources(config), [config](const Cohort& cohort, const StepInput& input) {
            return find_regulators(cohort, config, input.seed, input.cache_key, &input);
        });
}
}  // namespace progsig
