#include "validation/validation_context.hpp"

#include <algorithm>
#include <map>

#include "learn/signature.hpp"
#include "results/schema.hpp"

namespace progsig {
std::string_view ValidationContext::get_assay_name() const {
    return signature != nullptr ? std::string_view(signature->assay) : "expression";
}

double ValidationContext::get_last_horizon() const {
    double max_follow_up = 0;
    for (const EvaluationCohort& cohort : cohorts_with_follow_up)
        for (const double time : cohort.survival.time) max_follow_up = std::max(max_follow_up, time);
    return *std::prev(std::lower_bound(options.horizons.begin() + 1, options.horizons.end(), max_follow_up));
}

size_t ValidationContext::get_single_gene_count(const EvaluationCohort& cohort) const {
    return std::min(options.single_gene_count, cohort.get_feature_names().size());
}

Table fill_fdr_column(Table table, std::initializer_list<ColumnSpec> family_columns) {
    std::map<Names, Indices> families;
    for (size_t row = 0; row < table.row_count(); ++row) {
        Names key;
        key.reserve(family_columns.size());
        for (const ColumnSpec& column : family_columns) key.push_back(table.get_string(row, column));
        families[key].push_back(row);
    }
    const Vector p = table.numbers(column::p);
    const size_t fdr_index = table.get_column_index(column::fdr.name);
    for (const auto& [key, row_indices] : families) {
        const Vector adjusted = compute_fdr(select_elements(p, row_indices));
        for (size_t k = 0; k < row_indices.size(); ++k) table.set_cell(row_indices[k], fdr_index, adjusted[k]);
    }

    return table;
}
}  // namespace progsig
