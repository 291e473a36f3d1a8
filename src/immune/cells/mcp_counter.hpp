#pragma once
#include "immune/estimates.hpp"

namespace progsig {
/// MCP-counter (Becht et al. 2016): the mean log2 expression of each population's markers. Scores compare samples,
/// not populations. Throws InputError if less than `min_coverage` of all markers is measured.
[[nodiscard]] Estimates run_mcp_counter(const Transcriptome& expression, const GeneSets& markers,
                                        double min_coverage = default_min_coverage);
}  // namespace progsig
