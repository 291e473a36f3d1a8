#include <algorithm>

#include "core/format.hpp"
#include "report/charts/enrichment.hpp"
#include "report/charts/measures.hpp"
#include "report/section.hpp"
#include "results/tables/description.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
/// Returns the first cohort's tables for one collection, renamed as the GSEA charts expect.
Results select_first_cohort_gsea(const Results& results, const Table& tests) {
    Results gsea_results;
    const auto add_rows = [&](const TableSchema& target, const TableSchema& source) {
        gsea_results.add_table(
            target, filter_matching_rows(results.table(source), tests, {column::cohort, schema::risk_gsea.collection}));
    };
    add_rows(schema::gsea, schema::risk_gsea);
    add_rows(schema::gsea_walks, schema::risk_gsea_walks);
    add_rows(schema::gsea_ranking, schema::risk_gsea_ranking);
    return gsea_results;
}

Drawing draw_gsea_across_cohorts(const Results&, const Table& tests) {
    if (tests.get_unique_strings(column::cohort).size() < 2) return {};
    const Table top_sets = select_first_levels(select_first_cohort(tests), schema::risk_gsea.set, 25);
    Table cells;
    for (const std::string& set :
         sort_rows_descending(top_sets, top_sets.numbers(schema::risk_gsea.nes)).get_strings(schema::risk_gsea.set))
        cells.append(tests.filter_rows(schema::risk_gsea.set, set));
    cells = add_computed_column(cells, PlotColumns::label, [&](size_t row) {
        return format_gene_set_name(cells.get_string(row, schema::risk_gsea.set));
    });
    return arrange(make_significance_heat_map(cells, PlotColumns::label, column::cohort, schema::risk_gsea.nes,
                                              schema::risk_gsea.fdr, {"Normalised enrichment score", -2.5, 2.5, 0}));
}

Drawing draw_enrichment_dot_chart(const Results&, const Table& sets) {
    const Column<double> fdr_column = std::isnan(sets.get_number(0, schema::enrichment.random_fdr))
                                          ? schema::enrichment.fdr
                                          : schema::enrichment.random_fdr;
    Table top_sets = select_first_levels(sets, schema::enrichment.set, 15);
    top_sets = sort_rows_descending(top_sets, top_sets.numbers(schema::enrichment.fold));
    Vector fdr = top_sets.numbers(fdr_column);
    for (double& value : fdr) value = std::max(value, 1e-300);
    const double scale_maximum = std::max(2.0, -std::log10(std::ranges::min(fdr)));
    return arrange(make_gene_set_dot_chart(top_sets, fdr,
                                           {.value = schema::enrichment.fold,
                                            .size = schema::enrichment.hits,
                                            .colour_scale = {.low = 0, .high = scale_maximum}},
                                           {.title = "Fold enrichment", .low = 0}),
                   double_column_width);
}
}  // namespace

Section make_pathways_section(const Results& results) {
    Section section{
        .id = "biology",
        .title = "Pathways",
        .description =
            "Gene sets that differ between the risk groups, or that hold more of the signature than chance gives.",
        .tables = {{.name = schema::risk_gsea,
                    .caption = "GSEA between the risk groups: the smallest p-values",
                    .columns = {column::cohort, schema::risk_gsea.collection, schema::risk_gsea.set,
                                schema::risk_gsea.size, schema::risk_gsea.nes, schema::risk_gsea.p,
                                schema::risk_gsea.fdr, schema::risk_gsea.enriched_in},
                    .collapsed = true,
                    .select_rows =
                        [](const Table& tests) {
                            return sort_rows_ascending(tests, tests.numbers(schema::risk_gsea.p), 15);
                        }},
                   {.name = schema::enrichment, .caption = "Over-represented sets", .collapsed = true}},
        .help =
            "The risk groups are made from expression, so the pathways of the signature's own genes differ by "
            "construction. A signature's genes were drawn from its candidates, so sets that are common among the "
            "candidates are over-represented by construction. The known targets of almost any miRNAs seem to hit "
            "cancer pathways; for them, trust random_fdr, which compares with random miRNAs and colours the figure."};
    const Names tables{schema::risk_gsea, schema::risk_gsea_walks, schema::risk_gsea_ranking};
    const std::string cohort = results.find_table(schema::risk_gsea) != nullptr
                                   ? results.table(schema::risk_gsea).get_string(0, column::cohort)
                                   : "";
    add_figure_series(
        section, results,
        {"risk_gsea",
         format_text("the sets with the smallest p-values in {}; a positive score means higher in the high-risk group.",
                     cohort),
         tables,
         [](const Results& all_results, const Table& rows) {
             return draw_gsea_scores(select_first_cohort_gsea(all_results, rows));
         },
         schema::risk_gsea.collection, 1, false});
    add_figure_series(
        section, results,
        {"risk_gsea_running_scores",
         format_text("running scores of the strongest sets in {}. Ticks mark their genes.", cohort), tables,
         [](const Results& all_results, const Table& rows) {
             return draw_gsea_running_scores(select_first_cohort_gsea(all_results, rows));
         },
         schema::risk_gsea.collection, 1, false});
    add_figure_series(section, results,
                      {"risk_gsea_cohorts",
                       "the first cohort's strongest sets in every cohort. *, false discovery rate under 0.05.",
                       {schema::risk_gsea},
                       draw_gsea_across_cohorts,
                       schema::risk_gsea.collection,
                       1,
                       false});
    add_figure_series(section, results,
                      {"enrichment",
                       "the most over-represented sets (15 at most), significant or not.",
                       {schema::enrichment},
                       draw_enrichment_dot_chart,
                       schema::enrichment.collection,
                       1,
                       false});
    return section;
}
}  // namespace progsig
