#include "report/charts/charts.hpp"
#include "report/charts/enrichment.hpp"
#include "report/step_figures.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
Drawing draw_gsea_ranking(const Results& results) {
    const Table& ranking = results.table(schema::gsea_ranking);
    Plot plot = make_line_chart(ranking, {.x = schema::gsea_ranking.rank, .y = schema::gsea_ranking.statistic},
                                {"Rank"}, {"Ranking statistic"});
    plot.aspect = 0.4;
    return arrange(plot.add_horizontal_line(0));
}
}  // namespace

Section make_gsea_section(const Results& results) {
    return {
        .id = "gsea",
        .title = "Gene set enrichment",
        .description = "Gene sets whose members gather at one end of the ranked genes.",
        .figures = split_figures_by_step(
            results, schema::gsea,
            {{"gsea_scores", "The sets with the smallest p-values (20 at most).", {schema::gsea}, draw_gsea_scores},
             {"gsea_running_scores",
              "Running scores of the strongest sets. Ticks mark their genes.",
              {schema::gsea_walks, schema::gsea, schema::gsea_ranking},
              draw_gsea_running_scores},
             {"gsea_ranking", "The statistic that ranks the genes.", {schema::gsea_ranking}, draw_gsea_ranking}}),
        .tables = {{.name = schema::gsea,
                    .caption = "The sets with the smallest p-values",
                    .columns = {column::step, schema::gsea.set, schema::gsea.size, schema::gsea.nes, schema::gsea.p,
                                schema::gsea.fdr, schema::gsea.enriched_in}}},
        .help =
            "The running score rises at each member of the set and falls at every other gene. Its farthest point from "
            "zero is the enrichment score, and the members up to that point are the leading edge. The normalised score "
            "(NES) divides by the mean of the shuffled scores, so that sets of different sizes can be compared.",
    };
}
}  // namespace progsig
