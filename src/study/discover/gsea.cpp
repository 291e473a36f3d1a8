#include "study/discover/gsea.hpp"

#include <map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/feature_ids.hpp"
#include "io/resources.hpp"
#include "io/text_table.hpp"
#include "omics/normalise.hpp"
#include "results/exclusion.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
/// Adds the running sums of the six top-ranked sets, and the ranked list subsampled to at most 500 ranks.
void add_gsea_running_sums(const GseaResult& gsea, Results& results) {
    TypedTable running_sums(schema::gsea_walks);
    for (const SetEnrichment& set : std::span(gsea.sets).first(std::min<size_t>(6, gsea.sets.size()))) {
        const RunningSum sum = gsea.compute_set_running_sum(set);
        for (size_t k = 0; k < set.hits.size(); ++k)
            running_sums.add_row({set.name, set.hits[k] + 1, gsea.genes[set.hits[k]], sum.before[k], sum.after[k]});
    }
    results.add_table(schema::gsea_walks, running_sums);
    TypedTable ranking(schema::gsea_ranking);
    const size_t point_count = std::min<size_t>(500, gsea.genes.size());
    for (size_t point = 0; point < point_count; ++point) {
        const size_t index = point * (gsea.genes.size() - 1) / (point_count - 1);
        ranking.add_row({index + 1, gsea.genes[index], gsea.statistic[index]});
    }
    results.add_table(schema::gsea_ranking, ranking);
}

/// `top_label` and `bottom_label` name the two ends of the ranking; `ranking_clause` goes into the Methods text.
StepResult make_gsea_step_result(const GseaResult& gsea, const GseaConfig& config, const std::string& top_label,
                                 const std::string& bottom_label, const std::string& ranking_clause) {
    using Direction = DifferentialThresholds::Direction;
    StepResult step_result;
    Results& results = step_result.output.results;
    TypedTable table(schema::gsea);
    TypedTable genes(schema::gsea_genes);
    size_t enriched_count = 0;
    double min_fdr = 1;
    for (const SetEnrichment& set : gsea.sets) {
        const bool matches_direction = config.direction != (set.es > 0 ? Direction::down : Direction::up);
        const bool is_called = matches_direction && set.fdr < config.fdr;
        table.add_row({set.name, set.hits.size(), set.es, set.nes, set.p, set.fdr,
                       set.es > 0 ? top_label : bottom_label, is_called, join_strings(set.leading_edge, ",")});
        if (matches_direction) min_fdr = std::min(min_fdr, set.fdr);
        if (!is_called) continue;
        ++enriched_count;
        for (const std::string& gene : config.gene_selection == GseaConfig::GeneSelection::leading_edge
                                           ? set.leading_edge
                                           : select_elements(gsea.genes, Indices(set.hits.begin(), set.hits.end())))
            genes.add_row({set.name, gene});
    }
    results.add_table(schema::gsea, table);
    results.add_table(schema::gsea_genes, genes);
    add_gsea_running_sums(gsea, results);
    step_result.features = compute_name_union(genes.get_strings(schema::gsea_genes.gene), {});
    if (enriched_count == 0)
        step_result.features = std::unexpected(
            format_text("no gene set has an FDR below {} (fdr); the lowest is {:.2g}", config.fdr, min_fdr));

    const bool by_phenotype = gsea.null == GseaNull::phenotype;
    const std::string tested_description =
        format_text("{} ({})", format_count(gsea.sets.size(), "gene set"), get_resource_label(config.sets));
    results.add_note("gsea", format_text("Of {}, {} have an FDR below {}. A positive score means: {}.",
                                         tested_description, enriched_count, config.fdr, top_label));
    if (!by_phenotype)
        results.add_note("gsea", "The null shuffles genes, so the p-values of co-expressed sets are too small.");
    Results::Method method{
        "Gene set enrichment",
        format_text(
            "{} were ranked {}. {} with {} to {} measured genes were tested by GSEA with {} permutations of the {}. "
            "Sets with an FDR below {} were called enriched.",
            format_count(gsea.genes.size(), "gene"), ranking_clause, tested_description, config.test.min_genes,
            config.test.max_genes, config.test.permutation_count,
            by_phenotype ? "samples' groups" : "genes, small p-values being found by multilevel splitting", config.fdr),
        {"Subramanian et al. 2005, Proc Natl Acad Sci USA 102:15545"}};
    if (!by_phenotype) method.references.emplace_back("Korotkevich et al. 2021, bioRxiv 060012");
    cite_resource(method, config.sets);
    results.methods.push_back(method);
    return step_result;
}

const TextColumn& find_ranking_column(const TextTable& table, const TextColumn& ids, const std::string& column) {
    if (!column.empty()) return table.get_column(column);
    if (const TextColumn* value_column = table.find_value_column(ids)) return *value_column;
    throw InputError("{}: specify the column that ranks the genes with --statistic. The columns are {}", table.source,
                     format_truncated_list(get_names(table.columns), 12));
}

/// Returns the statistics sorted by gene name, so that ties do not depend on the row order of the file.
std::map<std::string, double> read_ranked_genes(const InputSource& input, const std::string& column, Results& results) {
    const TextTable table = read_text_table(input);
    const TextColumn& ids = table.find_id_column_or_first({"gene", "symbol", "feature"});
    TextColumn statistic = find_ranking_column(table, ids, column);
    Names genes = ids.cells;
    if (column.empty() && is_numeric_text(statistic.name)) {  // a .rnk file has no header
        genes.push_back(ids.name);
        statistic.cells.push_back(statistic.name);
        statistic.line_numbers.push_back(1);
    }
    const Vector values = statistic.parse_numbers();
    FeatureNames names(genes);
    clean_feature_names(names, GeneNameMode::tidy);
    std::map<std::string, double> ranked;
    size_t dropped_count = 0;
    for (size_t row = 0; row < values.size(); ++row) {
        const char* reason = std::isnan(values[row]) ? "it has no statistic" : names.reasons[row].c_str();
        if (*reason == '\0') {
            const auto [entry, is_new] = ranked.emplace(names.names[row], values[row]);
            if (is_new) continue;
            if (std::abs(values[row]) > std::abs(entry->second)) entry->second = values[row];
            reason = "it is repeated; the statistic farthest from zero is kept";
        }
        add_exclusion(results, get_resource_label(input), genes[row], {ExclusionReason::dropped_gene, reason});
        ++dropped_count;
    }
    if (dropped_count > 0)
        results.add_note("gsea", format_text("Left out as repeated or without a statistic: {}.",
                                             format_count(dropped_count, "row")));
    return ranked;
}
}  // namespace

void GseaConfig::declare_options(Options& options) {
    options.add_file_or_keyword("sets", sets, list_gene_set_names(), "The gene sets to test");
    declare_group_options(options, comparison);
    progsig::declare_options(options, test);
    options.add_number("fdr", fdr, "Call sets with a false discovery rate below this", {0, 1});
    options.add_choice("direction", direction, {"both", "up", "down"},
                       "Call only sets that are higher, or lower, in the cases");
    options.add_choice("take", gene_selection, {"leading-edge", "members"},
                       "The genes of the called sets that become candidates");
}

StepResult find_enriched_sets(const Cohort& cohort, const GseaConfig& config, std::uint64_t seed) {
    SampleGroups groups = make_sample_groups(cohort, config.assay, config.comparison);
    const Vector& group = groups.contrast.group;
    const Indices case_indices = find_indices(group.size(), [&](size_t i) { return group[i] == 1; });
    const GseaResult gsea = run_two_group_gsea(to_log2_scale(std::move(groups.assay)), case_indices,
                                               load_gene_sets(config.sets), config.test, seed);
    StepResult step_result = make_gsea_step_result(
        gsea, config, groups.case_label, groups.control_label,
        format_text("by {} between {} ({}) and {} ({})",
                    config.test.metric == GseaMetric::t ? "Welch's t" : "their signal-to-noise ratio",
                    groups.case_label, format_count(case_indices.size(), "sample"), groups.control_label,
                    group.size() - case_indices.size()));
    if (gsea.null == GseaNull::phenotype && std::min(case_indices.size(), group.size() - case_indices.size()) < 7)
        step_result.output.results.add_warning(
            "gsea",
            "With fewer than 7 samples in a group there are few ways to shuffle them, so no "
            "p-value can be very small.");
    return step_result;
}

Results make_gsea_tables(const GseaResult& gsea, const GseaConfig& config, const std::string& top_label,
                         const std::string& bottom_label) {
    return {make_gsea_step_result(gsea, config, top_label, bottom_label, {}).output.results.tables};
}

Results run_gsea(CohortSource source, const GseaConfig& config, std::uint64_t seed) {
    require_resources({config.sets});
    Results results;
    const Cohort cohort = load_grouped_cohort(std::move(source), config.comparison.group_variable, results);
    return merge_step_result(std::move(results), find_enriched_sets(cohort, config, seed), "gsea");
}

Results run_preranked_gsea(const InputSource& input, const std::string& column, const GseaConfig& config,
                           std::uint64_t seed) {
    require_resources({config.sets});
    Results results;
    Names genes;
    Vector statistic;
    for (const auto& [gene, value] : read_ranked_genes(input, column, results)) {
        genes.push_back(gene);
        statistic.push_back(value);
    }
    const GseaResult gsea = run_preranked_gsea(genes, statistic, load_gene_sets(config.sets), config.test, seed);
    return merge_step_result(std::move(results),
                             make_gsea_step_result(gsea, config, "top of the list", "bottom of the list",
                                                   "as in " + get_resource_label(input)),
                             "gsea");
}

Step read_gsea_step(Settings& settings) {
    GseaConfig config;
    settings.add_string("assay", config.assay, "The assay whose genes are ranked");
    config.declare_options(settings);
    return make_cohort_step(settings, {config.assay, config.comparison.group_variable}, {config.sets},
                            [config](const Cohort& cohort, const StepInput& input) {
                                return find_enriched_sets(cohort, config, input.seed);
                            });
}
}  // namespace progsig
