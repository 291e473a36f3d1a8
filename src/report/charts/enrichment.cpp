#include "report/charts/enrichment.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
Plot make_running_score_plot(const Table& walk, const Table& set, double gene_count) {
    Vector x{0};
    Vector y{0};
    const Vector ranks = walk.numbers(schema::gsea_walks.rank);
    for (size_t k = 0; k < ranks.size(); ++k) {
        append(x, Vector{ranks[k] - 1, ranks[k]});
        append(y, Vector{walk.get_number(k, schema::gsea_walks.before), walk.get_number(k, schema::gsea_walks.after)});
    }
    x.push_back(gene_count);
    y.push_back(0);
    const auto [min_score, max_score] = std::ranges::minmax(y);
    const double range = max_score - min_score;
    Plot plot({"Rank", 0, gene_count}, {.title = "Running score", .high = max_score + 0.3 * range});
    plot.title = format_gene_set_name(set.get_string(0, schema::gsea.set));
    plot.add_horizontal_line(0).add_line(x, y,
                                         {set.get_number(0, schema::gsea.es) > 0 ? colours::red : colours::blue, 1});
    for (const double rank : ranks)
        plot.add_segment({rank, min_score - 0.2 * range}, {rank, min_score - 0.07 * range}, {colours::black, 0.2});
    return plot.add_text({0.5 * gene_count, max_score + 0.17 * range},
                         format_text("NES {}, {}", format_fixed(set.get_number(0, schema::gsea.nes)),
                                     format_p_label(set.get_number(0, schema::gsea.fdr), "FDR")),
                         {.align = Align::centre});
}
}  // namespace

Plot make_gene_set_dot_chart(const Table& sets, Values fdr, DotChart chart, Axis value_axis) {
    Table dots = add_computed_column(sets, PlotColumns::label, [&](size_t row) {
        return format_gene_set_name(sets.get_string(row, schema::gsea.set));
    });
    dots = add_computed_column(dots, PlotColumns::evidence, [&](size_t row) { return -std::log10(fdr[row]); });
    chart.category = PlotColumns::label;
    chart.colour_value = PlotColumns::evidence;
    chart.colour_scale.title = "−log10 FDR";
    chart.size_title = "Genes";
    return make_dot_chart(dots, chart, std::move(value_axis));
}

Drawing draw_gsea_scores(const Results& results) {
    Table top_sets =
        sort_rows_ascending(results.table(schema::gsea), results.table(schema::gsea).numbers(schema::gsea.p), 20);
    top_sets = sort_rows_descending(top_sets, top_sets.numbers(schema::gsea.nes));
    return arrange(
        make_gene_set_dot_chart(
            top_sets, top_sets.numbers(schema::gsea.fdr),
            {.value = schema::gsea.nes, .size = schema::gsea.size, .colour_scale = {.low = 0}, .stem_origin = 0},
            {"Normalised enrichment score"})
            .add_vertical_line(0),
        wide_column_width);
}

Drawing draw_gsea_running_scores(const Results& results) {
    const Table& ranking = results.table(schema::gsea_ranking);
    const Table& walks = results.table(schema::gsea_walks);
    std::vector<Panel> panels;
    for (const std::string& set : walks.get_unique_strings(schema::gsea_walks.set))
        panels.push_back(
            make_running_score_plot(walks.filter_rows(schema::gsea_walks.set, set),
                                    results.table(schema::gsea).filter_rows(schema::gsea.set, set),
                                    ranking.get_number(ranking.row_count() - 1, schema::gsea_ranking.rank)));
    return arrange(panels, {.column_count = std::min<size_t>(3, panels.size())});
}
}  // namespace progsig
