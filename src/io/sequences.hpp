#pragma once
#include "omics/probe_matching.hpp"

namespace progsig {
/// Parses FASTA. Each transcript is named by its gene for GENCODE, Ensembl or RefSeq headers, and otherwise by the
/// first token of its header.
[[nodiscard]] std::vector<Sequence> parse_transcripts(std::string_view text, const std::string& source);
/// Parses FASTA, an Affymetrix probe table or a GEO platform with a sequence column. Probes are named by probe set.
[[nodiscard]] std::vector<Sequence> parse_probes(std::string_view text, const std::string& source);
}  // namespace progsig
