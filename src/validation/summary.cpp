#include "validation/summary.hpp"

#include <array>

#include "core/format.hpp"
#include "results/tables/commands.hpp"
#include "results/tables/validation.hpp"

namespace progsig {
namespace {
/// The source table and columns of a group of summary rows.
struct SummarySource {
    TableSchema table;
    const char* label;  // format string; {0}, {1} and {2} are the `keys` columns
    std::vector<ColumnSpec> keys;
    Column<double> value;  // followed in the schema by its lower and upper confidence limits
    Column<double> p;      // empty if the table has no test of `value`
    std::vector<std::pair<ColumnSpec, std::string_view>> filters;  // column and value
};

std::vector<SummarySource> get_summary_sources() {
    using namespace schema;
    const auto make_truncated_source = [](std::string_view measure) {
        return SummarySource{concordance,
                             "{0} to year {1}",
                             {concordance.measure, concordance.years},
                             concordance.value,
                             {},
                             {{concordance.measure, measure}}};
    };
    return {
        {concordance, "{0}", {concordance.measure}, concordance.value, {}, {{concordance.measure, "Harrell's C"}}},
        make_truncated_source("Uno's C"),
        make_truncated_source("integrated AUC"),
        {time_auc, "AUC at year {0} ({1})", {time_auc.years, time_auc.estimator}, time_auc.auc},
        {meta_analysis, "hazard ratio per SD", {}, meta_analysis.hazard_ratio, meta_analysis.p},
        {cox,
         "adjusted hazard ratio per SD",
         {},
         cox.hazard_ratio,
         cox.p,
         {{cox.model, "multivariable"}, {cox.level, score_term_level}}},
        {risk_groups, "hazard ratio, high against low", {}, risk_groups.hazard_ratio, risk_groups.p},
        {added_value, "gain in C over {0}", {added_value.trait}, added_value.difference},
        {risk_models, "calibration slope", {}, risk_models.slope, {}, {{risk_models.model, "score"}}},
        {brier,
         "integrated Brier score to year {0}",
         {brier.years},
         brier.brier,
         {},
         {{brier.model, "score"}, {brier.measure, "integrated"}}},
        {endpoints, "Harrell's C for {0}", {endpoints.endpoint}, endpoints.c_index},
        {endpoints, "hazard ratio per SD for {0}", {endpoints.endpoint}, endpoints.hazard_ratio, endpoints.p},
        {binary_auc, "AUC for {0} = {1}", {binary_auc.outcome, binary_auc.case_}, binary_auc.auc, binary_auc.p},
        {binary_calls,
         "{0} for {1} = {2}",
         {binary_calls.measure, binary_calls.outcome, binary_calls.case_},
         binary_calls.value},
        {published, "gain in C over the signature {0}", {published.signature}, published.difference, published.p},
    };
}
}  // namespace

Table summarise_validation(const Results& results, std::string_view cohort) {
    TypedTable summary(schema::evaluation);
    for (const SummarySource& source : get_summary_sources()) {
        const Table* source_table = results.find_table(source.table);
        if (source_table == nullptr) continue;
        Table rows = source_table->filter_rows(column::cohort, cohort);
        for (const auto& [column, value] : source.filters) rows = rows.filter_rows(column, value);
        const size_t value_index = rows.get_column_index(source.value.name);
        for (size_t row = 0; row < rows.row_count(); ++row) {
            std::array<std::string, 3> keys;
            for (size_t k = 0; k < source.keys.size(); ++k) keys.at(k) = rows.get_string(row, source.keys[k]);
            summary.add_row({vformat_text(source.label, std::make_format_args(keys[0], keys[1], keys[2])),
                             rows.get_number(row, source.value), rows.get_cell(row, value_index + 1),
                             rows.get_cell(row, value_index + 2),
                             source.p.empty() ? missing : rows.get_number(row, source.p),
                             rows.get_string(row, column::basis),
                             rows.has_column(column::status) ? rows.get_string(row, column::status) : "ok"});
        }
    }
    return summary;
}
}  // namespace progsig
