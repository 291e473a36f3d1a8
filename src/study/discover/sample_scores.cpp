// Steps that reduce expression to a few scores per sample, as an assay for later steps.
#include "study/discover/sample_scores.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "io/gene_sets.hpp"
#include "io/resources.hpp"
#include "omics/ssgsea.hpp"
#include "results/tables/discovery.hpp"
#include "study/discover/step_result.hpp"

namespace progsig {
namespace {
StepOutput make_score_assay_output(const Cohort& cohort, const std::string& name, Assay scores) {
    Assay empty_normals = scores.select_samples({});
    return {.assays = {{cohort.name, {name, std::move(scores), std::move(empty_normals)}}}};
}

StepResult run_ssgsea_step(const Cohort& cohort, const std::string& step_name, const std::string& assay,
                           const InputSource& sets, const SsgseaOptions& options) {
    const SsgseaResult result = compute_ssgsea(get_cohort_assay(cohort, assay).tumours, load_gene_sets(sets), options);
    StepOutput output = make_score_assay_output(cohort, step_name, result.normalised);
    TypedTable scores(schema::sample_enrichment);
    for (size_t s = 0; s < result.raw.features.size(); ++s)
        for (size_t i = 0; i < result.raw.samples.size(); ++i)
            scores.add_row({result.raw.samples[i], result.raw.features[s], result.raw.values(i, s),
                            result.normalised.values(i, s)});
    output.results.add_table(schema::sample_enrichment, scores);
    TypedTable coverage(schema::sample_enrichment_sets);
    for (const MatchedSet& set : result.sets) coverage.add_row({set.name, set.listed_count, set.members.size()});
    output.results.add_table(schema::sample_enrichment_sets, coverage);
    output.results.add_note(
        "clusters", format_text("Step {} scored {} of the {} of {} in {}.", step_name, result.raw.features.size(),
                                format_count(result.sets.size(), "gene set"), get_resource_label(sets), cohort.name));
    Results::Method method{
        "Single-sample enrichment",
        format_text(
            "Each tumour of {} was scored for {} ({}) by ssGSEA, with ranks weighted to the power {}; scores were "
            "divided by their overall range.",
            cohort.name, format_count(result.raw.features.size(), "gene set"), get_resource_label(sets), options.alpha),
        {"Barbie et al. 2009, Nature 462:108"}};
    cite_resource(method, sets);
    output.results.methods.push_back(method);
    return {std::move(output)};
}

StepResult run_estimate_step(const Cohort& cohort, const std::string& step_name, const std::string& assay,
                             const EstimateSource& source) {
    const Assay& expression = get_cohort_assay(cohort, assay).tumours;
    const EstimateScores result = compute_estimate_scores(expression, source.load_reference());
    const Assay scores{expression.samples,
                       {"stromal", "immune", "estimate"},
                       Matrix::from_columns({result.stromal, result.immune, result.combined}),
                       Scale::centred};
    StepOutput output = make_score_assay_output(cohort, step_name, scores);
    output.clinical_variables.push_back(
        {cohort.name, {step_name, align_values_to_patients(cohort, result.purity, expression.samples)}});
    TypedTable table(schema::tumour_purity);
    for (size_t i = 0; i < expression.samples.size(); ++i)
        table.add_row(
            {expression.samples[i], result.stromal[i], result.immune[i], result.combined[i], result.purity[i]});
    output.results.add_table(schema::tumour_purity, table);
    Results::Method method{
        "Tumour purity",
        format_text(
            "Stromal and immune scores in {} were computed by ESTIMATE from {} and {} measured signature genes. "
            "Its purity formula was calibrated on Affymetrix arrays and is a proxy on other platforms.",
            cohort.name, result.sets[0].members.size(), result.sets[1].members.size()),
        {"Yoshihara et al. 2013, Nat Commun 4:2612"}};
    output.results.methods.push_back(method);
    return {std::move(output)};
}
}  // namespace

void EstimateSource::declare_options(Options& options) {
    options.add_file_or_keyword("estimate_sets", sets, {"estimate_sets"},
                                "ESTIMATE's stromal and immune genes, in that order");
    options.add_file_or_keyword("estimate_genes", genes, {"estimate_common_genes", "all"},
                                "The genes that ESTIMATE ranks");
}

EstimateReference EstimateSource::load_reference() const {
    const GeneSets signatures = load_gene_sets(sets);
    if (signatures.size() != 2)
        throw InputError("{}: ESTIMATE requires 2 gene sets, stromal and immune; got {}", sets, signatures.size());
    return {signatures[0].genes, signatures[1].genes,
            genes == "all" ? Names() : read_gene_list(resolve_resource(genes))};
}

Step read_ssgsea_step(Settings& settings) {
    std::string assay = "expression";
    InputSource sets = "go_immune";
    SsgseaOptions options;
    settings.add_string("assay", assay, "The assay whose genes are ranked");
    settings.add_file_or_keyword("sets", sets, list_gene_set_names(), "The gene sets to score");
    declare_options(settings, options);
    return make_cohort_step(settings, {assay}, {sets}, [=](const Cohort& cohort, const StepInput& input) {
        return run_ssgsea_step(cohort, input.name, assay, sets, options);
    });
}

Step read_estimate_step(Settings& settings) {
    std::string assay = "expression";
    EstimateSource source;
    settings.add_string("assay", assay, "The assay whose genes are ranked");
    source.declare_options(settings);
    return make_cohort_step(settings, {assay}, source.get_resources(),
                            [=](const Cohort& cohort, const StepInput& input) {
                                return run_estimate_step(cohort, input.name, assay, source);
                            });
}
}  // namespace progsig
