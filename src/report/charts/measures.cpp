#include "report/charts/measures.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "results/tables/description.hpp"

namespace progsig {
namespace {
constexpr size_t first_measure_index = schema::MeasureValues::column_list.specs.size();
}  // namespace

Table select_overall_tests(const Table& tests) {
    Table overall(tests.column_names());
    for (const std::string& method : tests.get_unique_strings(schema::MeasureTests::method)) {
        const Table rows = tests.filter_rows(schema::MeasureTests::method, method);
        const Table pooled = rows.filter_rows(column::cohort, pooled_cohort_name);
        overall.append(pooled.row_count() > 0 ? pooled : rows);
    }
    return overall;
}

Table rank_overall_tests(const Table& tests) {
    const Table rows = select_overall_tests(tests);
    return sort_rows_ascending(rows, rows.numbers(schema::MeasureTests::rho_p));
}

std::vector<ColumnSpec> get_measure_test_columns() {
    using Tests = schema::MeasureTests;
    return {Tests::cohort,    Tests::method,    Tests::measure, Tests::patients, Tests::rho,
            Tests::rho_lower, Tests::rho_upper, Tests::rho_fdr, Tests::effect,   Tests::fdr};
}

Table select_first_cohort(const Table& table) {
    return table.filter_rows(column::cohort, table.get_string(0, column::cohort));
}

Names get_measure_names(const Table& values) {
    return {values.column_names().begin() + first_measure_index, values.column_names().end()};
}

Names select_top_measures(const Table& tests, size_t max_count) {
    const Table tested = tests.select_rows(find_indices(
        tests.row_count(), [&](size_t row) { return !std::isnan(tests.get_number(row, schema::MeasureTests::p)); }));
    return intersect_names(tests.get_strings(schema::MeasureTests::measure),
                           sort_rows_ascending(tested, tested.numbers(schema::MeasureTests::p), max_count)
                               .get_strings(schema::MeasureTests::measure));
}

Table pivot_measures_to_long(const Table& values, const Names& measures) {
    const Names all_measures = get_measure_names(values);
    const size_t sample_index = values.get_column_index(schema::MeasureValues::sample.name);
    const size_t group_index = values.get_column_index(schema::MeasureValues::group.name);
    TypedTable<LongMeasures> table;
    for (const size_t j : NameIndex(all_measures).find_present(measures))
        for (size_t row = 0; row < values.row_count(); ++row) {
            const Cell& group = values.get_cell(row, group_index);
            const double value = values.get_cell(row, first_measure_index + j).number();
            if (group.is_text() && !std::isnan(value))
                table.add_row({values.get_cell(row, sample_index), group, all_measures[j], value});
        }
    return table;
}

Plot make_group_violin_plot(const Table& values, const Table& tests, const Names& measures,
                            const std::string& axis_title) {
    Plot plot = make_distribution_chart(pivot_measures_to_long(values, measures),
                                        {.category = LongMeasures::measure,
                                         .value = LongMeasures::value,
                                         .group = LongMeasures::group,
                                         .levels = {"low", "high"},
                                         .violin = true,
                                         .horizontal = true},
                                        {axis_title});
    add_p_values(plot, tests, schema::MeasureTests::measure, schema::MeasureTests::fdr, "FDR");
    plot.legend.groups.at(0).title = "Risk group";
    return plot;
}

Drawing draw_group_box_plots(const Table& values, const Table& tests, const Names& measures,
                             const std::string& axis_title) {
    return arrange(
        make_facet_panels(pivot_measures_to_long(values, measures), LongMeasures::measure, [&](const Table& rows) {
            Plot plot = make_distribution_chart(rows,
                                                {.category = LongMeasures::group,
                                                 .value = LongMeasures::value,
                                                 .categories = {"low", "high"},
                                                 .strip = rows.row_count() <= 300},
                                                {axis_title});
            const Table test =
                tests.filter_rows(schema::MeasureTests::measure, rows.get_string(0, LongMeasures::measure));
            plot.title = to_sentence_case(rows.get_string(0, LongMeasures::measure));
            plot.subtitle = format_text("r = {}, {}", format_fixed(test.get_number(0, schema::MeasureTests::effect)),
                                        format_p_label(test.get_number(0, schema::MeasureTests::fdr), "FDR"));
            plot.x_axis.title = "Risk group";
            plot.min_width = 70;
            plot.height = 85;
            return plot;
        }));
}

HeatMap make_significance_heat_map(const Table& table, ColumnSpec row, ColumnSpec column, Column<double> value,
                                   Column<double> fdr, ColourScale scale) {
    return make_heat_map(table, row, column, value, std::move(scale))
        .show_significance(make_heat_map(table, row, column, fdr, {}).values, "*",
                           [](double number) { return std::isnan(number) ? "" : format_fixed(number); });
}

Drawing draw_level_proportions(const Table& counts, const Table& tests) {
    std::vector<Panel> panels;
    const bool has_multiple_variables = tests.get_unique_strings(schema::LevelTests::variable).size() > 1;
    for (size_t row = 0; row < std::min<size_t>(tests.row_count(), 24); ++row) {
        const std::string cohort = tests.get_string(row, column::cohort);
        const std::string variable = tests.get_string(row, schema::LevelTests::variable);
        const Table rows =
            counts.filter_rows(column::cohort, cohort).filter_rows(schema::LevelCounts::variable, variable);
        Plot plot = make_bar_chart(
            add_computed_column(rows, PlotColumns::percent,
                                [&](size_t k) { return 100 * rows.get_number(k, schema::LevelCounts::share); }),
            {.category = schema::LevelCounts::group,
             .value = PlotColumns::percent,
             .group = schema::LevelCounts::level,
             .levels = counts.get_unique_strings(schema::LevelCounts::level),
             .stacked = true},
            {"Patients (%)", 0, 100});
        plot.title = has_multiple_variables ? format_text("{}: {}", cohort, variable) : cohort;
        plot.subtitle = format_text("n = {}, {}", tests.get_string(row, schema::LevelTests::patients),
                                    format_p_label(tests.get_number(row, schema::LevelTests::fdr), "FDR"));
        plot.x_axis.title = "Risk group";
        plot.min_width = 70;
        plot.height = 85;
        panels.push_back(plot);
    }
    return arrange(panels);
}
}  // namespace progsig
