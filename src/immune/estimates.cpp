#include "immune/estimates.hpp"

#include "core/errors.hpp"
#include "core/parallel.hpp"

namespace progsig {
void Coverage::require_minimum(double min_fraction) const {
    if (found_count > 0 && compute_fraction() >= min_fraction) return;
    throw InputError("only {} of the {} {} genes were measured, and {:.0f}% are needed (min_coverage)", found_count,
                     expected_count, label, 100 * min_fraction);
}

Overlap::Overlap(std::string label, const Indices& matched_columns)
    : gene_indices(find_indices(matched_columns.size(), [&](size_t g) { return matched_columns[g] != invalid_index; })),
      column_indices(select_elements(matched_columns, gene_indices)),
      coverage{std::move(label), gene_indices.size(), matched_columns.size()} {}

Estimates::Estimates(const Names& samples, const Names& measures, const Names& diagnostic_names)
    : values{samples, measures, Matrix(samples.size(), measures.size(), missing), Scale::centred},
      diagnostics{samples, diagnostic_names, Matrix(samples.size(), diagnostic_names.size(), missing), Scale::centred} {
}

Values Estimates::get_diagnostic(std::string_view name) const {
    const size_t column = NameIndex(diagnostics.features).find(name);
    return column == invalid_index ? Values() : diagnostics.values.column(column);
}

void Estimates::record_coverage(const Coverage& gene_coverage, double min_fraction) {
    gene_coverage.require_minimum(min_fraction);
    coverage.push_back(gene_coverage);
}

void Estimates::record_coverage(const std::vector<MatchedSet>& sets, const std::string& label, double min_fraction) {
    Coverage total{label};
    for (const MatchedSet& set : sets) {
        total.found_count += set.members.size();
        total.expected_count += set.listed_count;
    }
    record_coverage(total, min_fraction);
    for (const MatchedSet& set : sets) coverage.push_back({set.name, set.members.size(), set.listed_count});
}

void Estimates::fill_rows(const std::function<Vector(size_t sample)>& estimate_sample) {
    const size_t measure_count = values.features.size();
    const Names reasons = parallel_map(values.samples.size(), [&](size_t i) -> std::string {
        try {
            const Vector row = estimate_sample(i);
            for (size_t j = 0; j < row.size(); ++j)
                (j < measure_count ? values.values(i, j) : diagnostics.values(i, j - measure_count)) = row[j];
            return {};
        } catch (const FitError& error) {
            return error.what();
        }
    });
    for (size_t i = 0; i < reasons.size(); ++i)
        if (!reasons[i].empty()) failures.push_back({i, reasons[i]});
}

std::pair<Vector, Vector> select_complete_pairs(Values x, Values y) {
    const Indices complete_indices = find_indices(x.size(), [&](size_t i) { return !std::isnan(x[i] + y[i]); });
    return {select_elements(x, complete_indices), select_elements(y, complete_indices)};
}
}  // namespace progsig
