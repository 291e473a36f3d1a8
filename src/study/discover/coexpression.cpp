#include "study/discover/coexpression.hpp"

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
void CoexpressionConfig::declare_options(Options& options) {
    data.declare_options(options);
    progsig::declare_options(options, thresholds);
}

StepResult find_coexpressed_features(const Cohort& cohort, const CoexpressionConfig& config, const StepInput* input) {
    const MatchedAssays assays = config.data.select_assays(cohort, input);
    const Assay partners = assays.genes.select_features(
        NameIndex(assays.genes.features).find_present(collect_set_genes(load_gene_sets(config.data.sets))));
    const std::vector<Coexpression> correlations =
        find_coexpression_partners(assays.features, partners, config.thresholds);
    if (correlations.empty())
        throw InputError("no gene of {} has non-zero variance in the matrix, whose gene names include {}",
                         get_resource_label(config.data.sets), format_truncated_list(assays.genes.features, 3));
    StepResult step_result;
    StepOutput& output = step_result.output;
    config.data.features.warn_of_unknown_biotypes(cohort, output.results);
    TypedTable table(schema::coexpression);
    for (const Coexpression& best : correlations) {
        const std::string& name = assays.features.features[best.candidate_index];
        table.add_row(
            {name, partners.features[best.partner_index], best.r, best.p, best.partner_count, best.partner_count > 0});
        if (best.partner_count > 0) step_result.features->push_back(name);
    }
    output.results.add_table(schema::coexpression, table);
    const CoexpressionOptions& thresholds = config.thresholds;
    Results::Method method{
        "Co-expression with immune genes",
        format_text("In {}, {} of {} had a Pearson correlation of {} > {} with p < {} with at least one of {} ({}).",
                    format_count(partners.samples.size(), "tumour"), step_result.features->size(),
                    format_count(correlations.size(), "feature"), thresholds.negative ? "|r|" : "r", thresholds.r,
                    thresholds.p, format_count(partners.features.size(), "immune gene"),
                    get_resource_label(config.data.sets))};
    cite_resource(method, config.data.sets);
    output.results.add_note("coexpression", method.text);
    output.results.methods.push_back(method);
    if (step_result.features->empty())
        step_result.features = std::unexpected(
            format_text("no correlation passes r = {} and p = {}; the strongest has r = {:.2f} and p = {:.2g}",
                        thresholds.r, thresholds.p, correlations[0].r, correlations[0].p));
    return step_result;
}

Results run_coexpression(const MatrixFilePair& files, CoexpressionConfig config) {
    require_resources({config.data.sets, config.data.features.biotype_filter.annotation});
    Results results;
    const Cohort cohort = files.read_cohort(results);
    config.data.features.assay = cohort.assays.back().name;
    return merge_step_result(std::move(results), find_coexpressed_features(cohort, config), "coexpression");
}

Step read_coexpression_step(Settings& settings) {
    CoexpressionConfig config;
    config.data.declare_assay_options(settings);
    config.declare_options(settings);
    return make_cohort_step(settings, config.data.features.get_dependencies({config.data.gene_assay}),
                            {config.data.sets, config.data.features.biotype_filter.annotation},
                            [config](const Cohort& cohort, const StepInput& input) {
                                return find_coexpressed_features(cohort, config, &input);
                            });
}
}  // namespace progsig
