#include "study/describe/describe.hpp"

#include <array>

#include "core/format.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "study/describe/description.hpp"

namespace progsig {
// Each is defined in a file under describe/.
void describe_cell_types(DescriptionContext& context);
void describe_markers(DescriptionContext& context);
void describe_clinical_variables(DescriptionContext& context);
void describe_tide(DescriptionContext& context);
void describe_response(DescriptionContext& context);
void describe_submap(DescriptionContext& context);
void describe_drugs(DescriptionContext& context);
void describe_subtypes(DescriptionContext& context);
void describe_gsea(DescriptionContext& context);
void describe_enrichment(DescriptionContext& context);
void describe_hubs(DescriptionContext& context);
void describe_factors(DescriptionContext& context);
void describe_methylation(DescriptionContext& context);
void describe_network(DescriptionContext& context);
void validate_network_options(const DescribeOptions& options);

namespace {
struct DescriptiveAnalysis {
    const char* name;
    void (*run)(DescriptionContext&);
};
// `response` reads what `markers` and `tide` store in the context, and `methylation` what `factors` stores.
constexpr std::array<DescriptiveAnalysis, 14> descriptive_analyses{{
    {"cells", describe_cell_types},
    {"markers", describe_markers},
    {"traits", describe_clinical_variables},
    {"tide", describe_tide},
    {"response", describe_response},
    {"submap", describe_submap},
    {"drugs", describe_drugs},
    {"subtypes", describe_subtypes},
    {"gsea", describe_gsea},
    {"enrichment", describe_enrichment},
    {"hubs", describe_hubs},
    {"factors", describe_factors},
    {"methylation", describe_methylation},
    {"network", describe_network},
}};

void declare_therapy_options(Options& options, DescribeOptions& values) {
    declare_tide_model(options, values.tide_model);
    options.add_flag("pretreated", values.pretreated, "TIDE: the patients have had immunotherapy");
    options.add_string("response", values.response, "The trait that holds the observed response to treatment");
    options.add_string_list("responders", values.responders,
                            "Its levels that are a response (default: R, CR, PR, sensitive, ...)");
    options.add_string_list("subtypes", values.subtypes, "Classifiers of colorectal subtypes to run: ssp, rf, ntp");
    declare_options(options, values.subtype_options);
    options.add_file("submap_expression", values.submap_expression, "SubMap: expression of a treated cohort");
    options.add_file("submap_classes", values.submap_classes,
                     "SubMap: its samples' classes, as a table or a .cls file");
    options.add_string("submap_by", values.submap_by, "SubMap: the column of the classes");
    declare_options(options, values.drugs);
    options.add_number("drug_correlation", values.drug_correlation, "A drug hit correlates with the score by more",
                       {0, 1});
    options.add_number("drug_fold_change", values.drug_fold_change, "And differs between the groups by more, in log2",
                       {0});
}

void declare_biology_options(Options& options, DescribeOptions& values) {
    options.add_string_list("gsea", values.gsea, "Named gene sets to test between the risk groups");
    options.add_count("gsea_permutations", values.gsea_permutation_count, "Permutations of the groups", {20, 1e5});
    options.add_string_list("enrich", values.enrich,
                            "Named gene sets to test among the signature's genes or its miRNAs' targets");
    options.add_file_list("pathways", values.pathways, "Your own gene sets, such as KEGG's, to test in both ways");
    options.add_file_or_keyword("targets", values.targets, {"mirtarbase_2017"}, "Each miRNA's targets");
    declare_options(options, values.ontology);
    options.add_file_list("factor_libraries", values.factor_libraries,
                          "Each transcription factor's targets (default: ChEA3's)");
    options.add_string_list(
        "network", values.network,
        "Edges of a Bayesian network, such as 'SLIT2 -> group' and 'group -> outcome'; or 'signature'");
    options.add_string_list("queries", values.queries, "Questions to it, such as 'outcome | SLIT2=high & CLU=low'");
    options.add_number("network_horizon", values.network_horizon, "Its outcome is an event within these years",
                       {0.01, 50});
}
}  // namespace

void declare_options(Options& options, DescribeOptions& values) {
    options.add_string("assay", values.assay, "The assay that holds the genes' expression");
    options.add_string_list(
        "skip", values.skip,
        format_text("Analyses to leave out: all, {}", join_strings(get_names(descriptive_analyses))));
    options.add_string_list("methods", values.methods, "Cell-type methods, as for `progsig immune`");
    declare_options(options, values.cells);
    options.add_string_list("genes", values.genes, "Genes to compare beside the checkpoints and HLA");
    options.add_string_list("compared_traits", values.clinical_variables,
                            "Traits to compare with the score and groups, where a cohort has them");
    declare_therapy_options(options, values);
    declare_biology_options(options, values);
}

void validate_describe_options(const DescribeOptions& options) {
    const Names valid_names = compute_name_union(get_names(descriptive_analyses), {"all"});
    for (const std::string& name : options.skip)
        if (!NameIndex(valid_names).contains(name))
            throw InputError("skip: there is no analysis '{}'. {}", name, format_suggestion(name, valid_names));
    const Names collections = list_gene_set_names();
    for (const std::string& name : remove_none_keyword(compute_name_union(options.gsea, options.enrich)))
        if (!NameIndex(collections).contains(name))
            throw InputError("no gene sets are named '{}'; a file belongs under pathways. {}", name,
                             format_suggestion(name, collections));
    (void)make_cell_methods(remove_none_keyword(options.methods), options.cells, 0);
    for (const std::string& name : remove_none_keyword(options.subtypes)) (void)make_subtype_method(name, {}, 0, 0);
    if (options.submap_expression.empty() != options.submap_classes.empty())
        throw InputError("SubMap needs both submap_expression and submap_classes");
    if (options.drugs.cell_lines.empty() != options.drugs.responses.empty())
        throw InputError("drug sensitivity needs both cell_lines and drug_responses");
    validate_network_options(options);
}

Results describe_scored_cohorts(std::span<const ScoredCohort> cohorts, const DescribeOptions& options,
                                std::uint64_t seed, const Results& load_results) {
    validate_describe_options(options);
    const NameIndex skipped(options.skip);
    if (skipped.contains("all") || cohorts.empty()) return {};
    DescriptionContext context(cohorts, options, seed, load_results);
    Progress progress("Describing", descriptive_analyses.size());
    for (const auto& [name, run] : descriptive_analyses) {
        if (!skipped.contains(name)) run(context);
        progress.advance();
    }
    Results results = std::move(context.results);
    std::erase_if(results.tables, [](const Results::NamedTable& entry) { return entry.table.row_count() == 0; });
    return results;
}
}  // namespace progsig
