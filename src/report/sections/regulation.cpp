#include "core/format.hpp"
#include "report/charts/forest.hpp"
#include "report/charts/measures.hpp"
#include "report/charts/network.hpp"
#include "report/section.hpp"
#include "results/tables/description.hpp"

namespace progsig {
namespace {
Drawing draw_hub_box_plots(const Results& results) {
    return arrange(make_distribution_chart(
        select_first_levels(results.table(schema::go_similarity), schema::go_similarity.gene, 25),
        {.category = schema::go_similarity.gene,
         .value = schema::go_similarity.similarity,
         .horizontal = true,
         .coloured = false},
        {"Semantic similarity to the other genes"}));
}

Drawing draw_factor_heat_map(const Results& results) {
    return arrange(make_significance_heat_map(results.table(schema::factor_tests), schema::factor_tests.measure,
                                              column::cohort, schema::factor_tests.rho, schema::factor_tests.rho_fdr));
}

Drawing draw_factor_forest(const Results& results) {
    const Table rows = select_first_cohort(results.table(schema::factor_survival));
    ForestPlot plot =
        make_forest_plot(rows, {.label = schema::factor_survival.factor, .axis_title = "Hazard ratio per SD"});
    plot.title = rows.get_string(0, column::cohort);
    return arrange(plot);
}

Drawing draw_methylation_scatter(const Results& results, const Table& tests) {
    const Table expression_tests = tests.filter_rows(schema::methylation_tests.comparison, "with expression");
    return arrange(make_facet_panels(
        sort_rows_ascending(expression_tests, expression_tests.numbers(schema::methylation_tests.p), 8),
        schema::methylation_tests.gene, [&](const Table& test) {
            Plot plot = make_scatter_chart(
                filter_matching_rows(results.table(schema::methylation_values), test,
                                     {column::cohort, schema::methylation_values.gene})
                    .filter_rows(schema::methylation_values.tissue, "tumour"),
                {.x = schema::methylation_values.methylation, .y = schema::methylation_values.expression},
                {"Methylation"}, {"Expression (log2)"});
            plot.subtitle =
                format_text("ρ = {}, {}", format_fixed(test.get_number(0, schema::methylation_tests.effect)),
                            format_p_label(test.get_number(0, schema::methylation_tests.fdr), "FDR"));
            plot.min_width = 80;
            return plot;
        }));
}

Drawing draw_methylation_by_tissue(const Results& results, const Table& tests) {
    const Table tissue_tests = tests.filter_rows(schema::methylation_tests.comparison, "tumour against normal");
    if (tissue_tests.row_count() == 0) return {};
    Table values;
    for (const std::string& gene :
         sort_rows_ascending(tissue_tests, tissue_tests.numbers(schema::methylation_tests.p), 12)
             .get_strings(schema::methylation_tests.gene))
        values.append(filter_matching_rows(results.table(schema::methylation_values), tests, {column::cohort})
                          .filter_rows(schema::methylation_values.gene, gene));
    Plot plot = make_distribution_chart(values,
                                        {.category = schema::methylation_values.gene,
                                         .value = schema::methylation_values.methylation,
                                         .group = schema::methylation_values.tissue,
                                         .levels = {"normal", "tumour"}},
                                        {"Methylation"});
    add_p_values(plot, tissue_tests, schema::methylation_tests.gene, schema::methylation_tests.fdr, "FDR");
    return arrange(plot);
}

Drawing draw_bayesian_network(const Results& results, const Table& levels) {
    return draw_network_diagram(levels,
                                filter_matching_rows(results.table(schema::network_edges), levels, {column::cohort}));
}
}  // namespace

Section make_regulation_section(const Results& results) {
    Section section{
        .id = "regulation",
        .title = "Hub genes and regulation",
        .figures = {{"hub_genes",
                     "Each gene's similarity to the others in the Gene Ontology, the most central first.",
                     {schema::go_similarity},
                     draw_hub_box_plots},
                    {"factors",
                     "Correlation of the leading transcription factors' expression with the score. *, false discovery "
                     "rate under 0.05.",
                     {schema::factor_tests},
                     draw_factor_heat_map},
                    {"factor_survival",
                     "Each leading factor's expression and survival.",
                     {schema::factor_survival},
                     draw_factor_forest,
                     true}},
        .tables = {{.name = schema::factors,
                    .caption = "Transcription factors whose targets are in the signature",
                    .max_rows = 10},
                   {.name = schema::hub_genes, .caption = "Hub genes", .collapsed = true},
                   {.name = schema::methylation_tests, .caption = "Methylation", .max_rows = 40, .collapsed = true},
                   {.name = schema::network_queries,
                    .caption = "Queries to the Bayesian network",
                    .max_rows = 40,
                    .collapsed = true,
                    .select_rows = select_first_cohort}},
        .help =
            "Well-studied genes have more annotations, and so look more central. The network's arrows were given and "
            "not learned; only its probabilities come from the data."};
    add_figure_series(section, results,
                      {.name = "methylation",
                       .caption = "methylation against expression, for the clearest genes.",
                       .tables = {schema::methylation_tests, schema::methylation_values},
                       .draw = draw_methylation_scatter,
                       .expanded_count = 1});
    add_figure_series(section, results,
                      {.name = "methylation_by_tissue",
                       .caption = "methylation in tumours and normal tissue.",
                       .tables = {schema::methylation_tests, schema::methylation_values},
                       .draw = draw_methylation_by_tissue,
                       .expanded_count = 0});
    add_figure_series(section, results,
                      {.name = "network",
                       .caption = "the Bayesian network, with the chance of each level when nothing is given.",
                       .tables = {schema::network_nodes, schema::network_edges},
                       .draw = draw_bayesian_network,
                       .expanded_count = 1});
    return section;
}
}  // namespace progsig
