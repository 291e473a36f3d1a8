// The step that selects the genes of gene sets, or of a biotype.
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "study/discover/step_result.hpp"

namespace progsig {
namespace {
GeneSets load_selected_gene_sets(const InputSource& source, const Names& set_names) {
    GeneSets sets = load_gene_sets(source);
    if (set_names.empty()) return sets;
    GeneSets selected_sets;
    for (const std::string& name : set_names) {
        const GeneSet* set = find_by_name(sets, name);
        if (set == nullptr)
            throw InputError("{} has no gene set '{}'. {}", source, name, format_suggestion(name, get_names(sets)));
        selected_sets.push_back(*set);
    }
    return selected_sets;
}
}  // namespace

Step read_genes_step(Settings& settings) {
    std::string cohort_name;
    std::string assay = "expression";
    InputSource sets;
    Names set_names;
    BiotypeFilter biotype_filter;
    settings.add_string("cohort", cohort_name,
                        "The cohort whose features are looked up (default: the first train cohort)");
    settings.add_string("assay", assay, "The assay whose features are looked up");
    settings.add_file_or_keyword("sets", sets, list_gene_set_names(), "Take the genes of these gene sets");
    settings.add_string_list("only", set_names, "Only the sets of these names");
    declare_options(settings, biotype_filter);
    if (sets.empty() && (biotype_filter.biotypes.empty() || !set_names.empty()))
        settings.throw_key_error("sets", "specify the gene sets, or only a biotype");
    Step step{.dependencies = {assay}, .resources = {sets, biotype_filter.annotation}};

    step.run = [=](const StepInput& input) {
        const Names& measured_features = get_cohort_assay(input.get_cohort(cohort_name), assay).tumours.features;
        Names features =
            select_elements(measured_features, select_features_by_biotype(measured_features, biotype_filter));
        std::string filter_clause =
            biotype_filter.biotypes.empty() ? "" : " of type " + join_strings(biotype_filter.biotypes, " or ");
        if (!sets.empty()) {
            const Names genes = collect_set_genes(load_selected_gene_sets(sets, set_names));
            features = find_measured_genes(genes, features);
            if (features.empty())
                throw InputError("none of the {} of {} is a measured feature{}", format_count(genes.size(), "gene"),
                                 sets, filter_clause);
            filter_clause += format_text(" in the gene sets {}",
                                         set_names.empty() ? get_resource_label(sets) : join_strings(set_names));
        }
        StepOutput output{.features = features};
        Results::Method method{"Known genes",
                               format_text("Step {} took the {}{}.", input.name,
                                           format_count(features.size(), "measured gene"), filter_clause)};
        cite_resource(method, sets);
        output.results.methods.push_back(method);
        return output;
    };
    return step;
}
}  // namespace progsig
