#include "core/names.hpp"
#include "report/charts/charts.hpp"
#include "report/charts/heat_map.hpp"
#include "report/step_figures.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
/// The cluster of each of a heat map's columns.
HeatTrack make_cluster_track(const Table& cells, ColumnSpec label_column, const Names& samples) {
    const Names cell_samples = cells.get_strings(column::sample);
    return {"Cluster", select_elements(cells.get_strings(label_column), NameIndex(cell_samples).find_each(samples))};
}

Drawing draw_consensus_matrix(const Results& results) {
    const Table& cells = results.table(schema::consensus_matrix);
    HeatMap map = make_heat_map(cells, schema::consensus_matrix.other, schema::consensus_matrix.sample,
                                schema::consensus_matrix.consensus, {"Consensus", 0, 1});
    map.tracks = {make_cluster_track(cells, schema::consensus_matrix.label, map.column_names)};
    map.row_title = map.column_title = "Samples";
    map.height = 200;
    return arrange(map, single_column_width);
}

Drawing draw_cluster_count_diagnostics(const Results& results) {
    const Table& cdf = results.table(schema::cluster_cdf);
    const Table& diagnostics = results.table(schema::cluster_number);
    const Table curves = add_computed_column(
        cdf, PlotColumns::name, [&](size_t row) { return "k = " + cdf.get_string(row, schema::cluster_cdf.k); });
    const Vector k = diagnostics.numbers(schema::cluster_number.k);
    const double selected_k =
        diagnostics.filter_rows(schema::cluster_number.chosen).get_number(0, schema::cluster_number.k);
    const auto plot_against_k = [&](Column<double> column, const char* title) {
        const Vector values = diagnostics.numbers(column);
        return Plot({.title = "Clusters (k)", .integer_ticks = true}, {.title = title, .low = 0})
            .add_vertical_line(selected_k)
            .add_line(k, values, {colours::dark_grey, 1})
            .add_points(k, values, colours::dark_grey, 2);
    };
    const Plot ambiguity =
        plot_against_k(schema::cluster_number.pac, "Ambiguous pairs (PAC)")
            .add_line(k, diagnostics.numbers(schema::cluster_number.relative_pac), {colours::red, 1})
            .add_points(k, diagnostics.numbers(schema::cluster_number.relative_pac), colours::red, 2);
    Plot votes({.title = "Clusters (k)", .integer_ticks = true},
               {.title = "Votes of the indices", .low = 0, .integer_ticks = true});
    for (size_t row = 0; row < k.size(); ++row)
        votes.add_rectangle({k[row] - 0.35, 0},
                            {k[row] + 0.35, diagnostics.get_number(row, schema::cluster_number.votes)},
                            colours::dark_grey);
    return arrange(
        {make_line_chart(
             curves, {.x = schema::cluster_cdf.consensus, .y = schema::cluster_cdf.share, .group = PlotColumns::name},
             {"Consensus", 0, 1}, {"Share of pairs (CDF)", 0, 1}),
         ambiguity, plot_against_k(schema::cluster_number.area_gain, "Relative gain in area"), votes},
        {.width = wide_column_width, .column_count = 2, .panel_letters = true});
}

Drawing draw_cluster_profiles(const Results& results) {
    const Table& cells = results.table(schema::cluster_profiles);
    HeatMap map = make_heat_map(cells, schema::cluster_profiles.feature, schema::cluster_profiles.sample,
                                schema::cluster_profiles.z, {"z-score", -2.5, 2.5, 0});
    map.tracks = {make_cluster_track(cells, schema::cluster_profiles.label, map.column_names)};
    map.column_title = "Samples";
    return arrange(map, double_column_width);
}

Figure make_cluster_box_figure(const std::string& name, const TableSchema& table, const TableSchema& tests,
                               const std::string& caption) {
    const auto draw_figure = [table, tests](const Results& results) {
        Plot plot = make_distribution_chart(results.table(table),
                                            {.category = schema::ClusterValues::feature,
                                             .value = schema::ClusterValues::z,
                                             .group = schema::ClusterValues::label,
                                             .horizontal = true},
                                            {"z-score"});
        add_p_values(plot, results.table(tests), schema::ClusterTests::feature, schema::ClusterTests::fdr, "FDR");
        return arrange(plot, wide_column_width);
    };
    return {name, caption, {table, tests}, draw_figure};
}
}  // namespace

Section make_clusters_section(const Results& results) {
    return {
        .id = "clusters",
        .title = "Immune clusters",
        .description = "Groups of samples that stay together when subsets of the cohort are clustered again and again.",
        .figures = split_figures_by_step(
            results, schema::clusters,
            {{"consensus_matrix",
              "How often each two samples fell in the same cluster (an even selection of at most 150 samples).",
              {schema::consensus_matrix},
              draw_consensus_matrix},
             {"cluster_number",
              "The number of clusters: (a) the distribution of the consensus, (b) the share of pairs between 0.1 and "
              "0.9, among all pairs (grey) and among those above 0.1 (red), (c) the gain in the area under curve a, "
              "and (d) the vote of eight indices. The dashed line marks the chosen k.",
              {schema::cluster_cdf, schema::cluster_number},
              draw_cluster_count_diagnostics},
             {"cluster_profiles",
              "The scores that were clustered (at most the 40 that differ most).",
              {schema::cluster_profiles},
              draw_cluster_profiles},
             make_cluster_box_figure(
                 "cluster_scores", schema::cluster_profiles, schema::cluster_profiles_tests,
                 "The same scores by cluster. They formed the clusters, so their p-values only rank them and "
                 "prove nothing."),
             make_cluster_box_figure("cluster_checks", schema::cluster_checks, schema::cluster_checks_tests,
                                     "Other scores by cluster.")}),
        .tables = {{.name = schema::cluster_number, .caption = "Each number of clusters", .max_rows = 20},
                   {.name = schema::cluster_indices,
                    .caption = "The k that each index votes for",
                    .columns = {column::step, schema::cluster_indices.index, schema::cluster_indices.k,
                                schema::cluster_indices.value},
                    .collapsed = true,
                    .select_rows =
                        [](const Table& indices) { return indices.filter_rows(schema::cluster_indices.best); }},
                   {.name = schema::sample_enrichment_sets,
                    .caption = "Genes of each scored set",
                    .max_rows = 30,
                    .collapsed = true}},
        .help =
            "Stable clusters give a matrix of solid blocks, a curve that is flat in the middle and a low PAC. A "
            "continuum of infiltration also splits stably in two, so two clusters need not be two kinds of tumour. "
            "Cold and hot are the clusters with the lowest and highest mean score.",
    };
}
}  // namespace progsig
