#pragma once
#include "report/section.hpp"

// The parts of report.html. Every text that comes from the results is escaped here.
namespace progsig {
/// The value of a key of the table `facts`, or an empty string.
[[nodiscard]] std::string get_report_fact(const Results& results, std::string_view key);

[[nodiscard]] std::string render_table_link(const std::string& name);
[[nodiscard]] std::string render_notice_html(std::string_view text, bool is_warning);
/// Warnings first; a long list is collapsed.
[[nodiscard]] std::string render_notes_html(const std::vector<Results::Note>& notes);
[[nodiscard]] std::string render_table_html(const Table& table, const TableExcerpt& excerpt);
/// Renders the headline C-index, the answers and the formula, where present in `results`.
[[nodiscard]] std::string render_validation_summary_html(const Results& results);
[[nodiscard]] std::string render_methods_html(const Results& results);
[[nodiscard]] std::string render_methods_markdown(const Results& results);

struct PagePart {
    std::string id;
    std::string title;
    std::string body;  // HTML
};
[[nodiscard]] std::string render_page_html(const Results& results, const std::vector<PagePart>& parts);
}  // namespace progsig
