#include "core/assets.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "report/html.hpp"
#include "results/tables/study.hpp"

namespace progsig {
namespace {
/// Converts backtick-quoted setting names in a message to <code> elements.
std::string render_code_spans(const std::string& html) {
    const Names parts = split_string(html, '`');
    if (parts.size() % 2 == 0) return html;
    std::string result;
    for (size_t k = 0; k < parts.size(); ++k) result += k % 2 == 0 ? parts[k] : "<code>" + parts[k] + "</code>";
    return result;
}
}  // namespace

std::string get_report_fact(const Results& results, std::string_view key) {
    const Table* facts = results.find_table(schema::facts);
    for (size_t row = 0; facts != nullptr && row < facts->row_count(); ++row)
        if (facts->get_string(row, schema::facts.key) == key) return facts->get_string(row, schema::facts.value);
    return {};
}

std::string render_notice_html(std::string_view text, bool is_warning) {
    return format_text("<p class=\"{}\">{}{}</p>\n",
                       is_warning                     ? "warning"
                       : text.starts_with("Score = ") ? "formula"
                                                      : "note",
                       is_warning ? "<b>Warning.</b> " : "", render_code_spans(escape_markup(text)));
}

std::string render_notes_html(const std::vector<Results::Note>& notes) {
    constexpr size_t max_expanded_notes = 6;
    constexpr size_t max_visible_notes = 500;
    std::string html;
    for (const bool is_warning : {true, false}) {
        const Indices note_indices =
            find_indices(notes.size(), [&](size_t i) { return notes[i].is_warning == is_warning; });
        const bool collapsed = note_indices.size() > max_expanded_notes + 1;
        const size_t expanded_count = is_warning ? max_expanded_notes : 0;
        for (size_t k = 0; k < std::min(note_indices.size(), max_visible_notes); ++k) {
            if (collapsed && k == expanded_count)
                html += format_text("<details><summary>{}</summary>\n",
                                    format_count(note_indices.size() - k, is_warning ? "more warning" : "note"));
            html += render_notice_html(notes[note_indices[k]].text, is_warning);
        }
        if (note_indices.size() > max_visible_notes)
            html += render_notice_html(format_text("And {} more.", note_indices.size() - max_visible_notes), false);
        if (collapsed) html += "</details>\n";
    }
    return html;
}

std::string render_page_html(const Results& results, const std::vector<PagePart>& parts) {
    std::string title = get_report_fact(results, "title");
    if (title.empty()) title = "progsig report";
    Names byline{format_text("progsig {}", get_version())};
    for (const std::string_view key : {"recipe", "model", "rule", "seed"})
        if (const std::string value = get_report_fact(results, key);
            !value.empty() && (key != "rule" || value != get_report_fact(results, "model")))
            byline.push_back(format_text("{} <b>{}</b>", key, escape_markup(value)));

    std::string html = format_text(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; "
        "img-src data:\">\n<title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n<nav aria-label=\"Contents\">\n",
        escape_markup(title), get_asset("report.css"));
    for (const PagePart& part : parts)
        html += format_text("<a href=\"#{}\">{}</a>\n", escape_markup(part.id), escape_markup(part.title));
    html += format_text("</nav>\n<main>\n<h1>{}</h1>\n<p class=\"byline\">{}</p>\n", escape_markup(title),
                        join_strings(byline, " · "));
    if (get_report_fact(results, "simulated") == "yes")
        html += "<p class=\"warning\"><b>Simulated data.</b> No patient, gene or result on this page is real.</p>\n";
    for (const PagePart& part : parts)
        html += format_text("<section id=\"{}\">\n<h2>{}</h2>\n{}</section>\n", escape_markup(part.id),
                            escape_markup(part.title), part.body);
    return html + "<footer>For research use only.</footer>\n</main>\n</body>\n</html>\n";
}
}  // namespace progsig
