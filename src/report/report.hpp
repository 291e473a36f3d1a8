#pragma once
#include "core/results.hpp"

namespace progsig {
struct ReportFile {
    std::string path;  // relative to the output directory
    std::string bytes;
};

/// report.html, figures/NAME.svg and .pdf, and methods.md if there are paragraphs for it, from any subset of tables.
/// The page links to tables/NAME.tsv, which the caller writes. A figure that fails becomes a warning on the page.
[[nodiscard]] std::vector<ReportFile> render_report(const Results& results);
}  // namespace progsig
