
#include <algorithm>

#include "report/charts/charts.hpp"
#include "report/charts/heat_map.hpp"
#include "report/step_figures.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
PROGSIG_COLUMNS(PathwayBars, (text, pathway, kind), (number, regulators));

Drawing draw_regulator_pathways(const Results& results) {
    const Table& counts = results.table(schema::regulator_pathways);
    Vector calls(counts.row_count());
    for (size_t row = 0; row < calls.size(); ++row)
        calls[row] = counts.get_number(row, schema::regulator_pathways.positive) +
                     counts.get_number(row, schema::regulator_pathways.negative);
    const Table pathways = sort_rows_descending(counts, calls, 30);
    TypedTable<PathwayBars> bars;
    for (size_t row = 0; row < pathways.row_count(); ++row) {
        const std::string name = format_gene_set_name(pathways.get_string(row, schema::regulator_pathways.pathway));
        const double positive = pathways.get_number(row, schema::regulator_pathways.positive);
        const double negative = pathways.get_number(row, schema::regulator_pathways.negative);
        bars.add_row({name, "called, positive", positive});
        bars.add_row({name, "called, negative", negative});
        bars.add_row({name, "not called, but meets the published rule",
                      pathways.get_number(row, schema::regulator_pathways.published_calls) - positive - negative});
    }
    return arrange(make_bar_chart(bars,
                                  {.category = PathwayBars::pathway,
                                   .value = PathwayBars::regulators,
                                   .group = PathwayBars::kind,
                                   .stacked = true,
                                   .horizontal = true},
                                  {.title = "Regulators", .integer_ticks = true}),
                   wide_column_width);
}

PROGSIG_COLUMNS(RegulatorPoints, (number, nes, r), (text, kind, label));

Drawing draw_regulator_scatter(const Results& results) {
    const Table& calls = results.table(schema::regulator_calls);
    const Names levels{"called", "published rule only", "not called"};
    TypedTable<RegulatorPoints> points;
    for (size_t row = 0; row < calls.row_count(); ++row) {
        const size_t kind = calls.get_number(row, schema::regulator_calls.pathways) > 0             ? 0
                            : calls.get_number(row, schema::regulator_calls.published_pathways) > 0 ? 1
                                                                                                    : 2;
        points.add_row({calls.get_number(row, schema::regulator_calls.nes),
                        calls.get_number(row, schema::regulator_calls.activity_r), levels[kind],
                        kind == 0 ? calls.get_string(row, schema::regulator_calls.regulator) : ""});
    }
    return arrange(make_scatter_chart(points,
                                      {.x = RegulatorPoints::nes,
                                       .y = RegulatorPoints::r,
                                       .group = RegulatorPoints::kind,
                                       .label = RegulatorPoints::label,
                                       .levels = levels,
                                       .max_labels = 6},
                                      {"Normalised enrichment score"}, {"Partial correlation with the pathway"})
                       .add_horizontal_line(0),
                   wide_column_width);
}

PROGSIG_COLUMNS(RegulatorCells, (text, regulator, pathway), (number, r));

Drawing draw_regulator_heat_map(const Results& results) {
    const Table& pairs = results.table(schema::regulators);
    Names top_regulators = results.table(schema::regulator_calls).get_strings(schema::regulator_calls.regulator);
    top_regulators.resize(std::min<size_t>(top_regulators.size(), 30));
    const Table called = pairs.filter_rows(schema::regulators.call);
    TypedTable<RegulatorCells> cells;
    for (const std::string& regulator : top_regulators) {
        const Table regulator_rows = called.filter_rows(schema::regulators.regulator, regulator);
        for (size_t row = 0; row < regulator_rows.row_count(); ++row)
            cells.add_row({regulator, format_gene_set_name(regulator_rows.get_string(row, schema::regulators.pathway)),
                           regulator_rows.get_number(row, schema::regulators.activity_r)});
    }
    if (cells.row_count() == 0) return {};
    return arrange(make_heat_map(cells, RegulatorCells::regulator, RegulatorCells::pathway, RegulatorCells::r,
                                 {"Partial correlation", -1, 1, 0}),
                   wide_column_width);
}

Drawing draw_coexpression_histogram(const Results& results) {
    return arrange(histogram(results.table(schema::coexpression).numbers(schema::coexpression.r),
                             {"Correlation with the strongest immune partner"}));
}
}  // namespace

Section make_regulators_section(const Results& results) {
    return {
        .id = "regulators",
        .title = "Immune-related regulators",
        .description = "Features whose correlated genes are enriched in an immune pathway (ImmLnc, ImmuMiRNA).",
        .figures = split_figures_by_step(
            results, schema::regulator_calls,
            {{"regulator_pathways",
              "Regulators of each pathway.",
              {schema::regulator_pathways},
              draw_regulator_pathways},
             {"regulator_evidence",
              "Each regulator at its best pathway. A high enrichment score can come with hardly any correlation.",
              {schema::regulator_calls},
              draw_regulator_scatter},
             {"regulator_links",
              "The strongest regulators (30 at most) and their pathways. Grey cells have no call.",
              {schema::regulators, schema::regulator_calls},
              draw_regulator_heat_map}}),
        .tables = {{.name = schema::regulator_calls, .caption = "The strongest regulators"},
                   {.name = schema::regulator_pathways, .caption = "The pathways", .max_rows = 30, .collapsed = true}},
        .help =
            "The published rule tests a pathway against random gene sets. A pathway's genes move together, so it "
            "passes that test for many regulators that have nothing to do with it. A call must also correlate with the "
            "pathway more than it would with shuffled patients. Correlation does not show that a feature regulates "
            "anything.",
    };
}

Section make_coexpression_section(const Results& results) {
    return {
        .id = "coexpression",
        .title = "Co-expression with immune genes",
        .figures = split_figures_by_step(results, schema::coexpression,
                                         {{"coexpression",
                                           "Each candidate's strongest correlation with an immune gene.",
                                           {schema::coexpression},
                                           draw_coexpression_histogram}}),
        .tables = {{.name = schema::coexpression, .caption = "The most strongly co-expressed features"}},
        .help =
            "With hundreds of immune genes to choose from, a candidate's strongest correlation is high by chance in a "
            "small cohort. This is a filter and not a test.",
    };
}
}  // namespace progsig
