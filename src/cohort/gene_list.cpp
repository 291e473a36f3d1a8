#include "cohort/gene_list.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"
#include "io/gene_annotation.hpp"
#include "io/gene_sets.hpp"

namespace progsig {
Names resolve_listed_gene_names(Names genes, std::span<const Cohort> cohorts) {
    Names measured_features;
    for (const CohortAssay& assay : std::ranges::find(cohorts, Role::train, &Cohort::role)->assays)
        append(measured_features, assay.tumours.features);
    const Indices exact_matches = NameIndex(measured_features).find_each(genes);
    if (std::ranges::count(exact_matches, invalid_index) == 0) return genes;
    Names upper_case_features(measured_features.size());
    std::ranges::transform(measured_features, upper_case_features.begin(), to_upper_case);
    const NameIndex upper_case_index(upper_case_features);
    const Indices alias_matches = get_built_in_genes().match_genes(genes, measured_features);
    for (size_t j = 0; j < genes.size(); ++j) {
        if (exact_matches[j] != invalid_index) continue;
        const size_t case_insensitive_match = upper_case_index.find(to_upper_case(genes[j]));
        // hsa-mir-21 and hsa-miR-21 are a precursor and a mature form.
        const bool is_mirna = genes[j].starts_with("hsa-mi");
        const size_t match =
            case_insensitive_match != invalid_index && !is_mirna ? case_insensitive_match : alias_matches[j];
        if (match != invalid_index) genes[j] = measured_features[match];
    }
    return genes;
}

Names read_listed_genes(Settings& settings) {
    Names genes;
    InputSource input;
    settings.add_string_list("genes", genes, "The candidates");
    settings.add_file("genes_file", input, "A file of candidates: one a line, or the gene column of a table");
    return input.empty() ? genes : compute_name_union(genes, read_gene_list(input));
}

std::optional<Names> intersect_with_listed_genes(std::optional<Names> candidates, const Names& genes,
                                                 std::span<const Cohort> cohorts) {
    if (genes.empty()) return candidates;
    const Names listed_genes = resolve_listed_gene_names(genes, cohorts);
    return candidates ? intersect_names(*candidates, listed_genes) : listed_genes;
}
}  // namespace progsig
