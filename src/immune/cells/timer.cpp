#include "immune/cells/timer.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "immune/cells/mixture_fit.hpp"
#include "omics/combat.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// For each feature, whether it is among the five most expressed in any sample.
std::vector<bool> find_dominant_genes(const Matrix& values) {
    using Entry = std::pair<double, size_t>;
    std::vector<std::array<Entry, 5>> highest(values.row_count());  // ascending
    for (auto& entries : highest) entries.fill({-infinity, invalid_index});
    for (size_t j = 0; j < values.column_count(); ++j)
        for (size_t i = 0; i < values.row_count(); ++i) {
            if (values(i, j) < highest[i].front().first) continue;
            highest[i].front() = {values(i, j), j};
            std::ranges::sort(highest[i]);
        }
    std::vector<bool> dominant(values.column_count());
    for (const auto& entries : highest)
        for (const auto& [value, j] : entries)
            if (j != invalid_index) dominant[j] = true;
    return dominant;
}
}  // namespace

Estimates run_timer(const Transcriptome& expression, const TimerReference& reference, double min_coverage) {
    expression.require_abundance();
    const size_t tumour_count = expression.size();
    if (tumour_count < 2)
        throw InputError("TIMER merges the cohort with its reference, so it needs at least two samples");
    const Profiles& purified = reference.purified;
    Names types = compute_name_union(purified.cell_types, {});
    std::erase(types, "NK");
    Estimates estimates(expression.samples(), types);

    Indices matched_columns = expression.find_columns(purified.genes);
    const Indices marker_rows = NameIndex(purified.genes).find_present(reference.markers);
    estimates.record_coverage(Overlap("marker", select_elements(matched_columns, marker_rows)).coverage, min_coverage);
    const std::vector<bool> dominant = find_dominant_genes(expression.assay().values);
    for (size_t& column : matched_columns)
        if (column != invalid_index && dominant[column]) column = invalid_index;
    const Overlap shared("reference", matched_columns);
    const Names shared_genes = select_elements(purified.genes, shared.gene_indices);

    Indices batch(tumour_count, 0);
    batch.resize(tumour_count + purified.cell_types.size(), 1);
    const Matrix merged =
        apply_combat(stack_samples_above(purified.values.select_rows(shared.gene_indices).transpose(), tumour_count,
                                         shared.column_indices,
                                         [&](const Indices& block) { return expression.get_linear(block); }),
                     batch)
            .select_columns(NameIndex(shared_genes).find_present(reference.markers));

    Matrix profiles(merged.column_count(), types.size());
    for (size_t k = 0; k < types.size(); ++k) {
        const Indices type_indices =
            find_indices(purified.cell_types.size(), [&](size_t c) { return purified.cell_types[c] == types[k]; });
        for (size_t g = 0; g < merged.column_count(); ++g)
            profiles(g, k) = compute_median(select_elements(merged.column(g).subspan(tumour_count), type_indices));
    }
    const MixtureFit fit(profiles);
    estimates.fill_rows([&](size_t i) { return fit.solve_by_elimination(merged.copy_row(i)); });
    return estimates;
}
}  // namespace progsig
