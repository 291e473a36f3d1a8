#include "immune/cells/quantiseq.hpp"

#include "immune/cells/mixture_fit.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Returns the column of each reference symbol, or `invalid_index`. The former symbol is the fallback for a missing
/// one.
Indices find_quantiseq_columns(const Transcriptome& expression, const QuantiseqReference& reference) {
    const NameIndex current(reference.symbols);
    const NameIndex features(
        expression.select_feature_names([&](const std::string& name) { return current.contains(name); }));
    Indices columns = features.find_each(reference.symbols);
    std::vector<bool> used(expression.assay().features.size());
    for (size_t g = columns.size(); g-- > 0;) {
        const std::string& former = reference.former_symbols[g];
        if (former.empty() || current.contains(former)) continue;
        const size_t column = features.find(former);
        if (column == invalid_index || used[column]) continue;
        used[column] = true;
        if (columns[g] == invalid_index) columns[g] = column;
    }
    return columns;
}

/// Converts mRNA fractions to cell fractions, with the same total.
Vector to_cell_fractions(Vector fractions, Values mrna_per_cell) {
    const double total = compute_sum(fractions);
    if (total == 0) return fractions;
    for (size_t k = 0; k < fractions.size(); ++k) fractions[k] /= mrna_per_cell[k];
    const double rescale = total / compute_sum(fractions);
    for (double& fraction : fractions) fraction *= rescale;
    return fractions;
}
}  // namespace

Estimates run_quantiseq(const Transcriptome& expression, const QuantiseqReference& reference,
                        const QuantiseqOptions& options) {
    const Profiles& signature = reference.signature;
    const Names dropped = compute_name_union(options.is_microarray ? Names{} : reference.noisy_genes,
                                             options.tumour ? reference.tumour_genes : Names{});
    const NameIndex is_dropped(dropped);
    const Indices usable_indices =
        find_indices(signature.genes.size(), [&](size_t g) { return !is_dropped.contains(signature.genes[g]); });

    const Indices columns = find_quantiseq_columns(expression, reference);
    Indices matched_columns = NameIndex(reference.symbols).find_each(select_elements(signature.genes, usable_indices));
    for (size_t& index : matched_columns) index = index == invalid_index ? invalid_index : columns[index];
    const Overlap overlap("signature", matched_columns);

    Names measures = signature.cell_types;
    measures.emplace_back("Other");
    Estimates estimates(expression.samples(), measures);
    estimates.record_coverage(overlap.coverage, options.min_coverage);
    const Matrix mixtures = expression.get_per_million(overlap.column_indices, Overlap({}, columns).column_indices);
    const Matrix profiles = signature.values.select_rows(select_elements(usable_indices, overlap.gene_indices));
    const MixtureFit fit(profiles);

    // Regulatory T cells resemble other CD4 T cells, to which a low Treg fraction is misattributed. It is then averaged
    // with the fraction from a fit without the other CD4 cells.
    const NameIndex types(signature.cell_types);
    const size_t cd4 = types.find("T.cells.CD4");
    const size_t tregs = types.find("Tregs");
    const Indices non_cd4_indices = find_indices(profiles.column_count(), [&](size_t k) { return k != cd4; });
    const MixtureFit fit_without_cd4(profiles.select_columns(non_cd4_indices));
    constexpr double low_treg_threshold = 0.02;

    estimates.fill_rows([&](size_t i) {
        const Vector mixture = mixtures.copy_row(i);
        Vector fractions = to_cell_fractions(fit.solve_proportions(mixture), reference.mrna_per_cell);
        fractions.push_back(std::max(1 - compute_sum(fractions), 0.0));
        if (cd4 != invalid_index && tregs != invalid_index && fractions[tregs] < low_treg_threshold) {
            const double tregs_without_cd4 = to_cell_fractions(
                fit_without_cd4.solve_proportions(mixture),
                select_elements(reference.mrna_per_cell, non_cd4_indices))[tregs - (tregs > cd4 ? 1 : 0)];
            fractions[tregs] = (fractions[tregs] + tregs_without_cd4) / 2;
            fractions[cd4] = std::max(fractions[cd4] - (fractions[tregs] + tregs_without_cd4) / 2, 0.0);
        }
        const double total = compute_sum(fractions);
        for (double& fraction : fractions) fraction /= total;
        return fractions;
    });
    return estimates;
}
}  // namespace progsig
