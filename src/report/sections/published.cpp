#include "report/charts/cohort_panels.hpp"
#include "report/section.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
Drawing draw_published_comparison(const Results& /*results*/, const Table& comparisons) {
    // The score is shown as in the comparison with the most patients.
    const Table rows = filter_numeric_rows(
        sort_rows_descending(comparisons, comparisons.numbers(schema::published.patients)), schema::published.other);
    if (rows.row_count() == 0) return {};
    TypedTable<ComparedEstimates> table;
    const Names group_labels{"Published", "This score"};
    table.add_row({group_labels[1], group_labels[1], rows.get_number(0, schema::published.score),
                   rows.get_number(0, schema::published.score_lower),
                   rows.get_number(0, schema::published.score_upper)});
    const Table top_signatures = sort_rows_descending(rows, rows.numbers(schema::published.other), 60);
    for (size_t i = 0; i < top_signatures.row_count(); ++i)
        table.add_row({top_signatures.get_string(i, schema::published.signature), group_labels[0],
                       top_signatures.get_number(i, schema::published.other),
                       top_signatures.get_number(i, schema::published.other_lower),
                       top_signatures.get_number(i, schema::published.other_upper)});
    Plot plot = make_compared_estimates_chart(sort_rows_descending(table, table.numbers(ComparedEstimates::value)),
                                              "C-index", group_labels);
    add_p_values(plot, top_signatures, schema::published.signature, schema::published.fdr, "FDR");

    return arrange(plot.add_vertical_line(0.5));
}
}  // namespace

Section make_published_section(const Results& results) {
    Section section{
        .id = "published",
        .title = "Against published signatures",
        .description = "Compared in the same patients, and only in cohorts that trained neither side.",
        .tables = {{.name = schema::published_cox,
                    .caption = "Hazard ratio per standard deviation",
                    .max_rows = 60,
                    .collapsed = true},
                   {.name = schema::published_coverage,
                    .caption = "How much of each signature was measured",
                    .max_rows = 60,
                    .collapsed = true}},
        .help =
            "A signature that lacks genes in a cohort is weakened there, so check its coverage before calling it "
            "beaten.",
    };
    add_figure_series(section, results,
                      {"published",
                       "C-index with its 95% interval (the best 60 at most). FDR, false discovery rate of the paired "
                       "difference from this score, in the cohorts that measure enough of the signature.",
                       {schema::published},
                       draw_published_comparison});
    return section;
}
}  // namespace progsig
