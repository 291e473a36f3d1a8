#include "core/format.hpp"
#include "core/text.hpp"
#include "report/html.hpp"
#include "report/plot/number_formatting.hpp"
#include "results/tables/study.hpp"
#include "results/tables/training.hpp"

namespace progsig {
namespace {
std::string render_estimate_card(const Table& performance, std::string_view estimate, std::string_view heading,
                                 const std::string& remark = {}) {
    const Table row = performance.filter_rows(schema::performance.estimate, estimate);
    if (row.row_count() == 0) return {};
    const double lower = row.get_number(0, schema::performance.lower);
    const std::string interval = std::isnan(lower)
                                     ? ""
                                     : format_text("95% CI {}–{}", format_fixed(lower, 3),
                                                   format_fixed(row.get_number(0, schema::performance.upper), 3));
    return format_text("<div class=\"card {}\"><h3>{}</h3><p><strong>{}</strong> {}</p><p>{}</p></div>\n", estimate,
                       heading, format_fixed(row.get_number(0, schema::performance.c_index), 3), interval,
                       escape_markup(row.get_string(0, schema::performance.basis) + remark));
}

/// The selection-set C-index is optimistically biased on average, but it can be below the expected C-index, because
/// the two may refer to different models or patients.
std::string format_selection_bias_note(const Table& performance) {
    const auto get_c_index = [&](std::string_view estimate) {
        const Table row = performance.filter_rows(schema::performance.estimate, estimate);
        return row.row_count() == 0 ? missing : row.get_number(0, schema::performance.c_index);
    };
    std::string remark = ". Such a figure is too high on average";
    if (const double corrected = get_c_index("grid-expected"); corrected < get_c_index("paper-style"))
        remark += "; allowing for the choice gives " + format_fixed(corrected, 3);
    if (get_c_index("paper-style") < get_c_index("expected"))
        remark += ". It is the lower one here because the two differ in their model or their patients";
    return remark + ".";
}
}  // namespace

std::string render_validation_summary_html(const Results& results) {
    std::string html;
    if (const Table* performance = results.find_table(schema::performance)) {
        const std::string cards =
            render_estimate_card(*performance, "expected", "C-index to expect in new patients") +
            render_estimate_card(*performance, "paper-style", "Paper-style C-index of the grid's winner",
                                 format_selection_bias_note(*performance));
        if (!cards.empty()) html += "<div class=\"cards\">\n" + cards + "</div>\n";
    }
    if (const Table* verdict = results.find_table(schema::verdict))
        for (size_t row = 0; row < verdict->row_count(); ++row) {
            const std::string answer = verdict->get_string(row, schema::verdict.answer);
            const bool is_answered = answer == "yes" || answer == "no" || answer == "unclear";
            html += format_text("<div class=\"answer\"><span class=\"{}\">{}</span><p><b>{}</b><br>{}</p></div>\n",
                                is_answered ? answer : "open", escape_markup(answer),
                                escape_markup(verdict->get_string(row, schema::verdict.question)),
                                escape_markup(verdict->get_string(row, schema::verdict.detail)));
        }
    return html;
}
}  // namespace progsig
