#pragma once
#include "report/report.hpp"
#include "report/section.hpp"

namespace progsig {
/// A section for each earlier model of a chain, from the tables named model1_..., model2_...
[[nodiscard]] std::vector<Section> make_earlier_model_sections(const Results& results);

/// The report's sections in order, those of earlier models included.
[[nodiscard]] std::vector<Section> make_all_sections(const Results& results);
/// Whether every table in `figure.tables` has rows.
[[nodiscard]] bool has_required_tables(const Figure& figure, const Results& results);

/// render_report for a given list of sections. The largest figures are linked instead of embedded until the rest
/// total at most `max_embedded_bytes`.
[[nodiscard]] std::vector<ReportFile> assemble_report(const Results& results, const std::vector<Section>& sections,
                                                      size_t max_embedded_bytes = 12'000'000);
}  // namespace progsig
