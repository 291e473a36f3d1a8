#include "report/charts/cohort_panels.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "results/summary.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
std::string format_cohort_label(const Table& table, size_t row) {
    std::string label = table.get_string(row, column::cohort);
    if (!table.has_column(column::basis)) return label;
    return format_text("{} ({})", label == pooled_cohort_name ? "Pooled" : label, table.get_string(row, column::basis));
}

std::string format_basis_caption(const Table* table) {
    if (table == nullptr || !table->has_column(column::basis)) return {};
    std::string caption;
    for (const std::string& basis : table->get_unique_strings(column::basis)) {
        if (basis == get_basis_name(Basis::training))
            caption += " Training: the model may have been fitted to these patients, which flatters it.";
        if (basis == get_basis_name(Basis::held_out))
            caption += " Held-out: each score is from a refit of the whole procedure without that patient.";
        if (basis == get_basis_name(Basis::selection))
            caption += " Selection: these patients helped to choose the model.";
        if (basis == get_basis_name(Basis::external))
            caption += " Untouched: these patients played no part in making the model.";
    }
    return caption;
}

Table add_cohort_labels(const Table& table) {
    return add_computed_column(table, PlotColumns::label, [&](size_t row) { return format_cohort_label(table, row); });
}

std::vector<Panel> make_cohort_panels(const Table& table, const std::function<Panel(const Table& rows)>& make_panel) {
    return make_facet_panels(table, column::cohort, [&](const Table& rows) {
        Panel panel = make_panel(rows);
        panel.title = format_cohort_label(rows);
        return panel;
    });
}

ForestPlot make_cohort_forest(const Table& table, ForestColumns columns) {
    columns.label = PlotColumns::label;
    for (const auto& [column, heading] : {std::pair(column::events, "Events"), std::pair(column::patients, "n")})
        if (table.has_column(column)) columns.extra_columns.emplace(columns.extra_columns.begin(), column, heading);
    ForestPlot forest = make_forest_plot(add_cohort_labels(table), columns);
    for (ForestRow& row : forest.rows) {
        if (row.kind == ForestRow::Kind::heading) continue;
        if (table.get_string(row.table_row, column::cohort) == pooled_cohort_name) row.kind = ForestRow::Kind::summary;
        if (table.get_string(row.table_row, column::basis) == get_basis_name(Basis::training))
            row.colour = colours::grey;
    }
    return forest;
}

Plot make_compared_estimates_chart(const Table& estimates, const std::string& measure, const Names& sides) {
    return make_dot_chart(estimates,
                          {.category = ComparedEstimates::name,
                           .value = ComparedEstimates::value,
                           .group = ComparedEstimates::side,
                           .lower = ComparedEstimates::lower,
                           .upper = ComparedEstimates::upper,
                           .levels = sides},
                          {measure});
}

Plot make_paired_dot_chart(const Table& rows, ColumnSpec comparator_column, const std::string& measure,
                           const std::string& comparator_kind) {
    constexpr const auto& paired = schema::score_against;
    TypedTable<ComparedEstimates> pairs;
    for (size_t i = 0; i < rows.row_count(); ++i) {
        const std::string name = rows.get_string(i, comparator_column);
        pairs.add_row({name, "Score", rows.get_number(i, paired.score), rows.get_number(i, paired.score_lower),
                       rows.get_number(i, paired.score_upper)});
        pairs.add_row({name, comparator_kind, rows.get_number(i, paired.other), rows.get_number(i, paired.other_lower),
                       rows.get_number(i, paired.other_upper)});
    }
    Plot plot = make_compared_estimates_chart(pairs, measure);
    add_p_values(plot, rows, comparator_column, schema::score_against.p);
    plot.min_width = 80;
    return plot.add_vertical_line(0.5);
}
}  // namespace progsig
