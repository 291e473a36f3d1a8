#include <map>

#include "report/charts/charts.hpp"
#include "report/charts/heat_map.hpp"
#include "report/section.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
constexpr size_t volcano_labels_per_side = 5;

PROGSIG_COLUMNS(VolcanoPoints, (number, change, evidence), (text, group, label));

/// `tests` is sorted by p-value, so the most significant features in each direction are labelled.
Plot make_volcano_plot(const Table& tests, double max_fdr) {
    const Vector p = tests.numbers(schema::diffexp.p);
    const Vector log2_fold_changes = tests.numbers(schema::diffexp.log2_fold_change);
    const Vector fdr = tests.numbers(schema::diffexp.fdr);
    const Names calls = tests.get_strings(schema::diffexp.call);
    const Names features = tests.get_strings(schema::diffexp.feature);
    TypedTable<VolcanoPoints> points;
    double last_significant = missing;
    std::map<std::string, size_t> label_counts;
    for (size_t i = 0; i < p.size(); ++i) {
        const bool called = calls[i] != "none";
        const double minus_log10_p = -std::log10(std::max(p[i], 1e-300));
        if (fdr[i] < max_fdr) last_significant = minus_log10_p;
        const bool has_label = called && ++label_counts[calls[i]] <= volcano_labels_per_side;
        points.add_row(
            {log2_fold_changes[i], minus_log10_p, called ? calls[i] : "not called", has_label ? features[i] : ""});
    }
    Plot plot = make_scatter_chart(points,
                                   {.x = VolcanoPoints::change,
                                    .y = VolcanoPoints::evidence,
                                    .group = VolcanoPoints::group,
                                    .label = VolcanoPoints::label,
                                    .levels = {"down", "up", "not called"},
                                    .max_labels = 2 * volcano_labels_per_side},
                                   {.title = "log2 fold change"}, {.title = "−log10 p", .low = 0});
    if (!std::isnan(last_significant) && fdr.back() >= max_fdr) plot.add_horizontal_line(last_significant);
    return plot;
}

Drawing draw_step_volcano(const Results& results, const Table& tests) {
    const Table summary = filter_matching_rows(results.table(schema::diffexp_summary), tests, {column::step});
    Plot plot = make_volcano_plot(tests, summary.get_number(0, schema::diffexp_summary.fdr));
    plot.title = to_sentence_case(summary.get_string(0, schema::diffexp_summary.cases)) + " against " +
                 summary.get_string(0, schema::diffexp_summary.controls);
    const double min_log2_fold_change = summary.get_number(0, schema::diffexp_summary.log2_fold_change);
    return arrange(plot.add_vertical_line(-min_log2_fold_change).add_vertical_line(min_log2_fold_change));
}

/// A patient's tumour and normal samples share a name, so cells are positioned by table order. Duplicate names are
/// hidden, since a tumour barcode would otherwise label a normal sample.
Drawing draw_clustered_heat_map(const Results& results, const Table& cells) {
    const Table leaves = filter_matching_rows(results.table(schema::diffexp_heat_map_order), cells, {column::step});
    const Table samples = leaves.filter_rows(schema::diffexp_heat_map_order.axis, "sample");
    const Table features = leaves.filter_rows(schema::diffexp_heat_map_order.axis, "feature");
    HeatMap map{
        .values =
            Matrix(samples.row_count(), features.row_count(), cells.numbers(schema::diffexp_heat_map.z)).transpose(),
        .row_names = features.get_strings(schema::diffexp_heat_map_order.name),
        .column_names = samples.get_strings(schema::diffexp_heat_map_order.name),
        .scale = {.title = "z-score", .low = -2.5, .high = 2.5, .centre = 0},
        .tracks = {{.name = "Group", .levels = samples.get_strings(schema::diffexp_heat_map_order.group)}},
        .column_merge_heights = samples.numbers(schema::diffexp_heat_map_order.join),
        .row_merge_heights = features.numbers(schema::diffexp_heat_map_order.join)};
    if (samples.get_unique_strings(schema::diffexp_heat_map_order.name).size() < samples.row_count())
        map.column_names.clear();
    map.column_merge_heights.pop_back();
    map.row_merge_heights.pop_back();
    return arrange(map);
}

Drawing draw_aggregated_heat_map(const Results& results, const Table& changes) {
    const Table aggregated = filter_matching_rows(results.table(schema::aggregated), changes, {column::step});
    Names top_features;
    for (const char* call : {"up", "down"}) {
        Names called = aggregated.filter_rows(schema::aggregated.call, call).get_strings(schema::aggregated.feature);
        called.resize(std::min<size_t>(called.size(), 20));
        append(top_features, called);
    }
    if (top_features.empty()) return {};
    Table cells;
    for (const std::string& feature : top_features)
        cells.append(changes.filter_rows(schema::aggregated_changes.feature, feature));
    return arrange(make_heat_map(cells, schema::aggregated_changes.feature, schema::aggregated_changes.data_set,
                                 schema::aggregated_changes.log2_fold_change,
                                 {.title = "log2 fold change", .centre = 0})
                       .show_values());
}

Table select_top_calls_per_step(const Table& tests) {
    Table visible_rows;
    for (const std::string& step : tests.get_unique_strings(column::step)) {
        const Table rows = tests.filter_rows(column::step, step);
        Indices called_indices = find_indices(
            rows.row_count(), [&](size_t i) { return rows.get_string(i, schema::diffexp.call) != "none"; });
        called_indices.resize(std::min<size_t>(called_indices.size(), 15));
        visible_rows.append(rows.select_rows(called_indices));
    }
    return visible_rows;
}

FigureSeries group_series_by_step(FigureSeries series) {
    series.column = column::step;
    series.expanded_count = invalid_index;
    series.has_heading = false;
    return series;
}
}  // namespace

Section make_diffexp_section(const Results& results) {
    Section section{
        .id = "diffexp",
        .title = "Differential expression",
        .description = "Features whose level differs between two groups of samples.",
        .tables = {{.name = schema::diffexp_summary, .caption = "The comparisons"},
                   {.name = schema::diffexp,
                    .caption = "The called features with the smallest p-values",
                    .max_rows = 60,
                    .collapsed = true,
                    .select_rows = select_top_calls_per_step}},
        .help =
            "A positive log2 fold change means more in the cases; 1 is twice as much. The heat map shows features "
            "that were picked for telling the groups apart, so it separates them better than it would new samples."};
    add_figure_series(
        section, results,
        group_series_by_step({"volcano",
                              "change and evidence for each tested feature. Dashed lines bound the called ones.",
                              {schema::diffexp},
                              draw_step_volcano}));
    add_figure_series(
        section, results,
        group_series_by_step({"heat_map",
                              "the raised and the lowered features with the smallest p-values (25 of each at most), "
                              "with features and samples clustered by Ward's method.",
                              {schema::diffexp_heat_map},
                              draw_clustered_heat_map}));
    return section;
}

Section make_aggregated_section(const Results& results) {
    Section section{
        .id = "aggregated",
        .title = "Rank aggregation",
        .description = "Features that are among the most changed in several data sets.",
        .tables = {{.name = schema::aggregated,
                    .caption = "The called features with the smallest p-values",
                    .max_rows = 60,
                    .collapsed = true,
                    .select_rows = select_top_calls_per_step}},
        .help =
            "The p-value asks whether a feature ranks nearer one end of the lists than chance would put it. It "
            "uses ranks alone, so a small data set counts as much as a large one."};
    add_figure_series(
        section, results,
        group_series_by_step(
            {"aggregated",
             "log2 fold change in each data set of the strongest raised and lowered features (20 of each at most).",
             {schema::aggregated_changes},
             draw_aggregated_heat_map}));
    return section;
}
}  // namespace progsig
