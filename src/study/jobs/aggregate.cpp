#include "study/jobs/aggregate.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/resources.hpp"
#include "io/text_table.hpp"

namespace progsig {
namespace {
/// If a gene has several rows (one per probe), the first is used, since such tables are sorted by significance.
ChangeList read_change_list(const InputSource& input) {
    const TextTable table = read_text_table(input);
    const TextColumn* changes = table.find_any_column({"log2_fold_change", "logFC", "log2FC", "avg_log2FC"});
    if (changes == nullptr)
        throw InputError(
            "{}: no column contains log2 fold changes. Name it log2_fold_change or logFC; the columns are {}", input,
            format_truncated_list(get_names(table.columns), 10));
    const TextColumn& features =
        table.find_id_column_or_first({"feature", "gene_symbol", "symbol", "gene_name", "gene"});
    if (&features == changes) throw InputError("{}: no column contains gene names", input);
    const Vector values = changes->parse_numbers();
    const Indices valid_rows = find_indices(
        table.row_count(), [&](size_t row) { return !std::isnan(values[row]) && !features.is_missing(row); });
    const Names names = select_elements(features.cells, valid_rows);
    const NameIndex name_index(names);
    const Indices selected_indices =
        find_indices(names.size(), [&](size_t k) { return name_index.find(names[k]) == k; });
    if (selected_indices.empty()) throw InputError("{}: no gene has a fold change", input);
    return {select_elements(names, selected_indices),
            select_elements(values, select_elements(valid_rows, selected_indices))};
}
}  // namespace

Results aggregate_fold_change_tables(const InputSources& inputs, const DifferentialThresholds& thresholds) {
    std::vector<ChangeList> lists;
    Names sources;
    for (const InputSource& input : inputs) {
        if (std::ranges::count(inputs, input) > 1)
            throw InputError("{} is listed twice, but rank aggregation requires independent data sets", input);
        lists.push_back(read_change_list(input));
        const std::string name = get_resource_label(input);
        sources.push_back(std::ranges::count(sources, name) > 0 ? format_text("{} ({})", name, lists.size()) : name);
    }
    return to_results_with_warning(aggregate_differential_features(lists, sources, thresholds, nullptr, "aggregate"),
                                   "aggregated");
}
}  // namespace progsig
