#include "core/format.hpp"
#include "report/charts/cohort_panels.hpp"
#include "report/charts/heat_map.hpp"
#include "report/charts/survival_curves.hpp"
#include "report/section.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
Drawing draw_gene_hazard_heat_map(const Results& results) {
    Table table = add_cohort_labels(select_first_levels(results.table(schema::gene_cox), schema::gene_cox.gene, 50));
    table = add_computed_column(table, PlotColumns::log_ratio, [&](size_t row) {
        return std::log2(table.get_number(row, schema::gene_cox.hazard_ratio));
    });
    HeatMap map = make_heat_map(table, schema::gene_cox.gene, PlotColumns::label, PlotColumns::log_ratio,
                                {"log2 hazard ratio", -1, 1, 0});
    return arrange(map.show_significance(
        make_heat_map(table, schema::gene_cox.gene, PlotColumns::label, schema::gene_cox.fdr, {}).values, "*",
        [](double log_ratio) { return format_fixed(std::exp2(log_ratio)); }));
}

Drawing draw_gene_survival_curves(const Results& results, const Table& curves) {
    return arrange(make_facet_panels(select_first_levels(curves, schema::gene_kaplan_meier.gene, 12),
                                     schema::gene_kaplan_meier.gene, [&](const Table& rows) {
                                         return make_kaplan_meier_chart(
                                             rows,
                                             filter_matching_rows(results.table(schema::gene_groups), rows,
                                                                  {column::cohort, schema::gene_groups.gene}),
                                             get_evaluated_endpoint_name(results, rows), "Expression");
                                     }));
}

Drawing draw_single_gene_comparison(const Results& results) {
    const Table table = results.table(schema::score_against)
                            .filter_rows(schema::score_against.kind, "gene")
                            .filter_rows(schema::score_against.measure, "C");
    return arrange(make_cohort_panels(filter_numeric_rows(table, schema::score_against.other), [](const Table& rows) {
        return make_paired_dot_chart(sort_rows_descending(rows, rows.numbers(schema::score_against.other), 8),
                                     schema::score_against.rival, "C-index", "Gene");
    }));
}

Drawing draw_principal_components(const Results& results) {
    return arrange(make_cohort_panels(results.table(schema::pca), [](const Table& rows) {
        const auto make_axis = [&](int component, Column<double> share) {
            return Axis{format_text("PC{} ({:.0f}%)", component, 100 * rows.get_number(0, share))};
        };
        Plot plot = make_scatter_chart(
            rows, {.x = schema::pca.pc1, .y = schema::pca.pc2, .group = schema::pca.group, .levels = {"low", "high"}},
            make_axis(1, schema::pca.pc1_share), make_axis(2, schema::pca.pc2_share));
        plot.legend.groups.at(0).title = "Risk group";
        return plot;
    }));
}

Drawing draw_expression_by_tissue(const Results& results, const Table& values) {
    Plot plot = make_distribution_chart(select_first_levels(values, schema::tumour_normal_values.gene, 24),
                                        {.category = schema::tumour_normal_values.gene,
                                         .value = schema::tumour_normal_values.value,
                                         .group = schema::tumour_normal_values.tissue,
                                         .levels = {"normal", "tumour"}},
                                        {"Expression"});
    add_p_values(plot, filter_matching_rows(results.table(schema::tumour_normal), values, {column::cohort}),
                 schema::tumour_normal.gene, schema::tumour_normal.fdr, "FDR");
    plot.title = values.get_string(0, column::cohort);  // no basis label: it applies to the score only
    return arrange(plot);
}
}  // namespace

Section make_single_genes_section(const Results& results) {
    Section section{
        .id = "genes",
        .title = "The signature's genes",
        .figures =
            {{"gene_hazards",
              "Hazard ratio per standard deviation of each leading gene alone. *, false discovery rate under 0.05.",
              {schema::gene_cox},
              draw_gene_hazard_heat_map},
             {"pca",
              "The first two principal components of the signature's features, with their shares of the variance.",
              {schema::pca},
              draw_principal_components},
             {"score_against_genes",
              "C-index of the score and of its best single genes, with the p of their paired difference. The genes and "
              "their directions were picked in each cohort itself, which favours them.",
              {schema::score_against},
              draw_single_gene_comparison,
              true}},
        .tables = {{.name = schema::tumour_normal,
                    .caption = "Tumour against normal tissue",
                    .max_rows = 40,
                    .collapsed = true}},
        .help =
            "The genes were chosen for their link to survival, so in the cohorts that chose them their hazard ratios "
            "are too far from 1. The risk groups are made from the same genes as the principal components: that they "
            "lie apart there is no evidence that the model works.",
    };
    add_figure_series(section, results,
                      {.name = "gene_curves",
                       .caption = "Kaplan-Meier curves by each leading gene, cut within the cohort.",
                       .tables = {schema::gene_kaplan_meier, schema::gene_groups},
                       .draw = draw_gene_survival_curves,
                       .expanded_count = 0});
    add_figure_series(section, results,
                      {.name = "tumour_normal",
                       .caption = "the leading genes in tumour and normal tissue. Boxes show the median and quartiles.",
                       .tables = {schema::tumour_normal_values, schema::tumour_normal},
                       .draw = draw_expression_by_tissue,
                       .has_heading = false});
    return section;
}
}  // namespace progsig
