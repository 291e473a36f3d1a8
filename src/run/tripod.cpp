#include <array>

#include "core/format.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "results/tables/study.hpp"
#include "results/tables/training.hpp"
#include "results/tables/validation.hpp"
#include "run/validation_summary.hpp"

namespace progsig {
namespace {
constexpr const char* author_placeholder = "For the authors to write.";

std::string join_method_paragraphs(const Results& results, const Names& titles) {
    Names texts;
    for (const Results::Method& method : results.methods)
        for (const std::string& title : titles)
            if (method.title == title) texts.push_back(method.text);
    return texts.empty() ? "Not part of this run." : join_strings(texts, " ");
}

std::string format_table_references(const Results& results, const Names& names) {
    Names files;
    for (const std::string& name : names)
        if (results.find_table(name) != nullptr) files.push_back("tables/" + name + ".tsv");
    return files.empty() ? "Not part of this run." : "See " + join_strings(files) + ".";
}

/// Formats each row with `pattern`, whose arguments are up to four `columns`.
std::string format_row_phrases(const Table& table, const char* pattern, const std::vector<ColumnSpec>& columns) {
    Names phrases;
    for (size_t row = 0; row < table.row_count(); ++row) {
        std::array<std::string, 4> cells;
        for (size_t k = 0; k < columns.size(); ++k) cells.at(k) = table.get_string(row, columns[k]);
        phrases.push_back(vformat_text(pattern, std::make_format_args(cells[0], cells[1], cells[2], cells[3])));
    }
    return join_strings(phrases, "; ") + ".";
}

std::string format_exclusion_counts(const Results& results) {
    const Table* excluded = results.find_table(schema::excluded);
    if (excluded == nullptr) return "Nothing was left out or imputed.";
    Names counts;
    for (const std::string& kind : excluded->get_unique_strings(schema::excluded.kind))
        counts.push_back(format_count(excluded->filter_rows(schema::excluded.kind, kind).row_count(), kind));
    return format_text("Left out or imputed: {}, each with its reason in tables/excluded.tsv.", join_strings(counts));
}
}  // namespace

Table make_tripod_table(const Results& results, const StudySummary& summary) {
    const Table& cohorts = results.table(schema::cohorts);
    const std::string sizes =
        format_row_phrases(cohorts, "{} ({}): {} patients, {} events",
                           {column::cohort, schema::cohorts.role, schema::cohorts.patients, schema::cohorts.events});
    TypedTable table(schema::tripod);
    table.add_row({"1-4", "Title, abstract, background, objectives", author_placeholder});
    table.add_row({"5a", "Sources of data",
                   format_row_phrases(cohorts, "{} ({})", {column::cohort, schema::cohorts.role}) +
                       " The files and their checksums are in study.resolved.toml."});
    table.add_row({"5b, 6", "Dates, setting, eligibility, treatments", author_placeholder});
    table.add_row({"7", "Data preparation", join_method_paragraphs(results, {"Candidates"})});
    table.add_row({"8a", "Outcome", format_row_phrases(cohorts, "{}: {}", {column::cohort, schema::cohorts.endpoint})});
    table.add_row({"8b, 8c", "Assessment of the outcome, blinding", author_placeholder});
    table.add_row({"9a, 9b", "Predictors",
                   format_table_references(results, {schema::steps, schema::screen, schema::coefficients})});
    table.add_row({"10", "Sample size", "All eligible patients were used. " + sizes});
    table.add_row({"11", "Missing data", format_exclusion_counts(results)});
    table.add_row({"12a-c", "Use of the data, model building, internal validation",
                   join_method_paragraphs(results, {"Model grid", "Signature"})});
    table.add_row({"12d", "Heterogeneity between cohorts",
                   format_table_references(results, {schema::meta_analysis, schema::cohort_matrix})});
    table.add_row(
        {"12e", "Measures of performance",
         format_table_references(results, {schema::concordance, schema::time_auc, schema::brier, schema::calibration,
                                           schema::decision_curve, schema::null_tests})});
    table.add_row({"12f, 24", "Model updating", "None: the score, its direction and its cut-off were frozen."});
    table.add_row({"12g, 22", "The full model", "model.json holds it; progsig predict applies it."});
    table.add_row({"13", "Class imbalance", "No patient was reweighted or resampled for it."});
    table.add_row({"14", "Fairness", format_table_references(results, {schema::subgroups})});
    table.add_row(
        {"15", "Model output",
         "A risk score, a group by the frozen cut-off and, against a reference cohort, survival at each horizon."});
    table.add_row({"16, 20b, 20c", "The patients, and differences between cohorts",
                   format_table_references(results, {schema::cohorts, schema::baseline})});
    table.add_row(
        {"17, 18a-e, 19", "Ethics, funding, protocol, data sharing, patient involvement", author_placeholder});
    table.add_row({"18f", "Code", format_text("progsig {}; study.resolved.toml repeats the run.", get_version())});
    table.add_row({"20a, 21", "Flow of patients and events", sizes});
    table.add_row({"23", "Performance", make_verdict_table(summary).get_string(0, schema::verdict.detail)});
    table.add_row({"25-27", "Interpretation, limitations, use in care", author_placeholder});
    return table;
}
}  // namespace progsig
