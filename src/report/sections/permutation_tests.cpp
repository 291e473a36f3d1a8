
#include "report/charts/charts.hpp"
#include "report/charts/heat_map.hpp"
#include "report/section.hpp"
#include "results/tables/study.hpp"
#include "results/tables/training.hpp"

namespace progsig {
namespace {
Drawing draw_null_distributions(const Results& results) {
    return arrange(make_facet_panels(
        results.table(schema::null_distribution), schema::null_distribution.null, [&](const Table& null_rows) {
            Plot plot = histogram(null_rows.numbers(schema::null_distribution.c_index), {"C-index"});
            plot.title = to_sentence_case(null_rows.get_string(0, schema::null_distribution.null));
            plot.legend.add({"Null draws", colours::grey});
            if (const Table test =
                    filter_matching_rows(results.table(schema::null_tests), null_rows, {schema::null_tests.null});
                test.row_count() > 0) {
                plot.add_vertical_line(test.get_number(0, schema::null_tests.observed), {colours::red, 1.3})
                    .add_note(format_p_label(test.get_number(0, schema::null_tests.p)));
                plot.legend.add({"Observed", colours::red, Symbol::line});
            }
            return plot;
        }));
}

Drawing draw_selection_frequencies(const Results& results) {
    const Table& table = results.table(schema::selection_frequency);
    const Table top_features = sort_rows_descending(table, table.numbers(schema::selection_frequency.frequency), 30);
    const Table visible_rows = add_computed_column(top_features, PlotColumns::kept, [&](size_t row) {
        return top_features.get_flag(row, schema::selection_frequency.in_signature) ? "in the saved model"
                                                                                    : "not in it";
    });
    return arrange(make_dot_chart(visible_rows,
                                  {.category = schema::selection_frequency.feature,
                                   .value = schema::selection_frequency.frequency,
                                   .group = PlotColumns::kept,
                                   .stem_origin = 0},
                                  {.title = "Share of resamples that selected it", .low = 0, .high = 1.03}));
}

Drawing draw_cohort_matrix(const Results& results) {
    const Table& table = results.table(schema::cohort_matrix);
    HeatMap map =
        make_heat_map(table, schema::cohort_matrix.train, schema::cohort_matrix.test, schema::cohort_matrix.c_index,
                      {.title = "C-index", .low = 0.3, .high = 0.8, .centre = 0.5}, {},
                      table.get_unique_strings(schema::cohort_matrix.train));
    map.row_title = "Trained in";
    map.column_title = "Tested in";
    map.format_cell = [values = map.values](size_t i, size_t j) {
        return HeatCellText{std::isnan(values(i, j)) ? "–" : format_fixed(values(i, j), 3)};
    };
    return arrange(map);
}
}  // namespace

Section make_permutation_tests_section(const Results& /*results*/) {
    return {
        .id = "trust",
        .title = "Could it be chance?",
        .figures =
            {{"nulls",
              "The observed C-index against what the same test gives with no true signal, or with other genes. The "
              "observed value differs where the tests judge different models or cohorts, as the table below says.",
              {schema::null_distribution, schema::null_tests},
              draw_null_distributions},
             {"selection_frequency",
              "How often each feature was selected when the patients were resampled (the 30 most frequent).",
              {schema::selection_frequency},
              draw_selection_frequencies},
             {"cohort_matrix",
              "C-index when the model is fitted to one cohort alone and tested in another.",
              {schema::cohort_matrix},
              draw_cohort_matrix}},
        .tables = {{.name = schema::null_tests, .caption = "Tests against each null"}},
        .help =
            "Shuffled outcomes show what the best of many models reaches by luck. Random gene sets show whether these "
            "genes are special: in many cancers most sets of genes predict survival a little. A feature that is "
            "selected in few resamples could be swapped for others, so it is weak ground for a claim about biology.",
    };
}

Section make_tripod_section(const Results& /*results*/) {
    return {
        .id = "tripod",
        .title = "TRIPOD+AI checklist",
        .description = "The reporting items for prediction models that this run can answer.",
        .tables = {{.name = schema::tripod, .caption = "Items and answers", .max_rows = 100, .collapsed = true}},
    };
}
}  // namespace progsig
