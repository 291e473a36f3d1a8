#pragma once
#include "core/results.hpp"
#include "omics/probe_matching.hpp"

namespace progsig {
/// Returns the result of match_probe_sets() as the table `probes`, with a note of the counts.
[[nodiscard]] Results reannotate_probes(const std::vector<Sequence>& probes, const std::vector<Sequence>& transcripts,
                                        const ProbeMatchingOptions& settings);
}  // namespace progsig
