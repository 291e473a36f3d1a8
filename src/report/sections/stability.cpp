#include "report/charts/charts.hpp"
#include "report/section.hpp"
#include "results/tables/discovery.hpp"

namespace progsig {
namespace {
constexpr size_t max_stability_rows = 30;

Table select_most_frequent_features(const Table& rows) {
    return rows.select_rows(find_indices(std::min(rows.row_count(), max_stability_rows), [&](size_t i) {
        return rows.get_number(i, schema::stability.frequency) > 0;
    }));
}

Drawing draw_stability_frequencies(const Results& results) {
    return arrange(make_facet_panels(results.table(schema::stability), column::step, [](const Table& rows) -> Panel {
        const Names levels{"better survival", "worse survival"};
        const Table top_features = select_most_frequent_features(rows);
        const Table visible_rows = add_computed_column(top_features, PlotColumns::effect, [&](size_t i) -> Cell {
            return levels[top_features.get_number(i, schema::stability.coefficient) > 0 ? 1 : 0];
        });
        return make_dot_chart(visible_rows,
                              {.category = schema::stability.feature,
                               .value = schema::stability.frequency,
                               .group = PlotColumns::effect,
                               .levels = levels,
                               .stem_origin = 0},
                              {.title = "Share of rounds selected", .low = 0, .high = 1})
            .add_vertical_line(rows.get_number(0, schema::stability.threshold));
    }));
}

Drawing draw_stability_model_sizes(const Results& results) {
    return arrange(
        make_facet_panels(results.table(schema::stability_sizes), column::step, [](const Table& rows) -> Panel {
            const Vector sizes = rows.numbers(schema::stability_sizes.features);
            const Vector round_counts = rows.numbers(schema::stability_sizes.rounds);
            Plot plot({.title = "Features selected in a round",
                       .low = sizes.front() - 0.9,
                       .high = sizes.back() + 0.9,
                       .integer_ticks = true},
                      {.title = "Rounds", .low = 0});
            for (size_t i = 0; i < sizes.size(); ++i)
                plot.add_rectangle({sizes[i] - 0.45, 0}, {sizes[i] + 0.45, round_counts[i]}, colours::grey);
            return plot;
        }));
}
}  // namespace

Section make_stability_section(const Results& /*results*/) {
    return {
        .id = "stability",
        .title = "Lasso selection frequencies",
        .description = "How often the lasso selects each feature when the folds or the patients are drawn again.",
        .figures = {{"stability",
                     "The most often selected features (30 at most). The line is the share that a feature must reach.",
                     {schema::stability},
                     draw_stability_frequencies},
                    {"stability_sizes",
                     "The size of the lasso's model over the rounds.",
                     {schema::stability_sizes},
                     draw_stability_model_sizes}},
        .tables = {{.name = schema::stability,
                    .caption = "Selection frequency and mean coefficient",
                    .columns = {column::step, schema::stability.feature, schema::stability.frequency,
                                schema::stability.harmful, schema::stability.coefficient, schema::stability.kept},
                    .max_rows = max_stability_rows,
                    .collapsed = true}},
        .help =
            "New folds change only the penalty, so a high frequency there says little about other patients; bootstrap "
            "samples change the patients too. Correlated features take turns, and each may then fall short. The screen "
            "saw all training patients, so a frequency is not a test of significance. The column harmful is the share "
            "of a feature's rounds in which it raised the hazard.",
    };
}
}  // namespace progsig
