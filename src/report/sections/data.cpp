
#include "report/charts/sets.hpp"
#include "report/exclusions.hpp"
#include "report/section.hpp"
#include "results/tables/interpretation.hpp"
#include "results/tables/study.hpp"

namespace progsig {
Section make_data_section(const Results& /*results*/) {
    return {
        .id = "data",
        .title = "Data",
        .tables = {{.name = schema::cohorts, .caption = "Cohorts", .max_rows = 50},
                   {.name = schema::interpretation,
                    .caption = "How the inputs were interpreted, and the key that overrides each decision",
                    .max_rows = 200,
                    .collapsed = true},
                   {.name = schema::excluded,
                    .caption = "What was left out or filled in, by reason",
                    .max_rows = 40,
                    .collapsed = true,
                    .select_rows = summarise_exclusions}},
        .help =
            "A train cohort fits the model. A validate cohort helps to develop it: it takes part in the choice of "
            "model, and under some rules in the fit. A test cohort is touched once, at the end.",
    };
}

Section make_candidates_section(const Results& /*results*/) {
    return {
        .id = "discovery",
        .title = "Candidates",
        .figures = {{"step_overlap",
                     "Overlap of the features that the discovery steps passed on. Each step's total is in brackets.",
                     {schema::step_features},
                     [](const Results& results) {
                         const Table& step_features = results.table(schema::step_features);
                         const Indices gene_indices = find_indices(step_features.row_count(), [&](size_t i) {
                             return step_features.get_string(i, schema::step_features.feature).find('>') ==
                                    std::string::npos;  // exclude gene pairs
                         });
                         return draw_set_overlaps(step_features.select_rows(gene_indices), column::step,
                                                  schema::step_features.feature);
                     }}},
        .tables = {{.name = schema::steps, .caption = "Features left after each step", .max_rows = 30}},
    };
}
}  // namespace progsig
