#include "report/charts/charts.hpp"
#include "report/charts/forest.hpp"
#include "report/section.hpp"
#include "results/tables/training.hpp"

namespace progsig {
namespace {
constexpr size_t max_screen_rows = 45;

Table select_top_screen_rows(const Table& screen) {
    return sort_rows_ascending(screen, screen.numbers(schema::screen.p), max_screen_rows);
}

Drawing draw_screen_forest(const Results& results) {
    const Table visible_rows =
        filter_numeric_rows(select_top_screen_rows(results.table(schema::screen).filter_rows(schema::screen.kept)),
                            schema::screen.hazard_ratio);
    if (visible_rows.row_count() == 0) return {};
    ForestPlot forest =
        make_forest_plot(sort_rows_descending(visible_rows, visible_rows.numbers(schema::screen.hazard_ratio)),
                         {.label = schema::screen.feature});
    for (ForestRow& row : forest.rows) row.colour = row.estimate > 1 ? colours::red : colours::blue;
    return arrange(forest);
}

PROGSIG_COLUMNS(ScreenPoints, (number, ratio, evidence), (text, group, label));

Drawing draw_screen_volcano(const Results& results) {
    const Table screen = filter_numeric_rows(results.table(schema::screen), schema::screen.p);
    if (screen.row_count() <= max_screen_rows) return {};
    const Vector p = screen.numbers(schema::screen.p);
    const Vector ratio = screen.numbers(schema::screen.hazard_ratio);
    const Names features = screen.get_strings(schema::screen.feature);
    const Names levels{"kept, better survival", "kept, worse survival", "not kept"};
    TypedTable<ScreenPoints> points;
    for (size_t i = 0; i < p.size(); ++i) {
        const bool is_selected = screen.get_flag(i, schema::screen.kept);
        points.add_row({ratio[i], -std::log10(std::max(p[i], 1e-300)),
                        levels[is_selected ? static_cast<size_t>(ratio[i] > 1) : 2], is_selected ? features[i] : ""});
    }
    return arrange(make_scatter_chart(sort_rows_ascending(points, p),
                                      {.x = ScreenPoints::ratio,
                                       .y = ScreenPoints::evidence,
                                       .group = ScreenPoints::group,
                                       .label = ScreenPoints::label,
                                       .levels = levels,
                                       .max_labels = 12},
                                      {.title = "Hazard ratio", .log = true}, {.title = "−log10 p", .low = 0})
                       .add_vertical_line(1));
}
}  // namespace

Section make_screen_section(const Results& /*results*/) {
    return {
        .id = "screen",
        .title = "Survival screen",
        .description = "Each candidate alone against survival, in the patients that the grid of models is fitted to.",
        .figures =
            {{"screen_forest",
              "Univariate Cox regression: the kept features with the smallest p-values (45 at most), with 95% "
              "intervals.",
              {schema::screen},
              draw_screen_forest},
             {"screen_volcano", "Hazard ratio and p-value of every candidate.", {schema::screen}, draw_screen_volcano}},
        .tables = {{.name = schema::screen,
                    .caption = "The candidates with the smallest p-values",
                    .max_rows = max_screen_rows,
                    .collapsed = true,
                    .select_rows = select_top_screen_rows}},
        .help =
            "A hazard ratio above 1 means that patients with more of the feature do worse. The features shown were "
            "picked for their small p-values, so their ratios lie further from 1 than they would in new patients.",
    };
}
}  // namespace progsig
