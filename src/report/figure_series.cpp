#include <algorithm>

#include "report/charts/cohort_panels.hpp"
#include "report/section.hpp"
#include "results/schema.hpp"

namespace progsig {
void add_figure_series(Section& section, const Results& results, const FigureSeries& series) {
    const Table* table = results.find_table(series.tables.at(0));
    if (table == nullptr) return;
    size_t figure_count = 0;
    Names values = table->get_unique_strings(series.column);
    std::stable_partition(values.begin(), values.end(),
                          [](const std::string& value) { return value == pooled_cohort_name; });
    // A single cohort without a basis needs no heading, and its name may be just a file name.
    const bool is_by_cohort = series.column.name == column::cohort.name;
    const bool has_heading =
        series.has_heading && (!is_by_cohort || values.size() > 1 || table->has_column(column::basis));
    for (const std::string& value : values) {
        std::string subject = value;
        if (has_heading)
            subject =
                is_by_cohort ? format_cohort_label(table->filter_rows(column::cohort, value)) : to_sentence_case(value);
        const auto draw_figure = [=](const Results& all_results) {
            const Drawing drawing =
                series.draw(all_results, all_results.table(series.tables[0]).filter_rows(series.column, value));
            return has_heading ? add_figure_heading(drawing, subject) : drawing;
        };
        section.figures.push_back({series.name + "_" + value, subject + ": " + series.caption, series.tables,
                                   draw_figure, ++figure_count > series.expanded_count});
    }
}
}  // namespace progsig
