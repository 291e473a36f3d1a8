#pragma once
#include "core/options.hpp"
#include "core/types.hpp"

namespace progsig {
struct Sequence {
    std::string name;  // of a probe's set, or of a transcript's gene
    std::string bases;
    std::string type;  // a transcript's, if it is known
};

struct ProbeMatchingOptions {
    enum class Strand { detect, sense, antisense };
    Strand strand = Strand::detect;
    size_t min_probes = 4;

    void declare_options(Options& options);
};

enum class ProbeSetStatus { annotated, no_match, too_few_probes, several_genes };

struct ProbeSetAnnotation {
    std::string name;
    size_t probe_count = 0;
    ProbeSetStatus status = ProbeSetStatus::no_match;
    // Set only if it is annotated.
    std::string gene;
    std::string type;  // empty if the transcripts have none
    size_t supporting_probe_count = 0;
};

struct ProbeMatches {
    bool is_antisense = false;
    size_t matched_probe_count = 0;        // on that strand
    std::vector<ProbeSetAnnotation> sets;  // in order of their first probes
};

/// Annotates probe sets by exact matches to transcripts. A probe supports a gene if it matches only that gene. A set is
/// assigned the gene if `min_probes` of its probes (all, if it has fewer) support it, and no other gene has as many.
/// Throws InputError if no probe matches.
[[nodiscard]] ProbeMatches match_probe_sets(const std::vector<Sequence>& probes,
                                            const std::vector<Sequence>& transcripts,
                                            const ProbeMatchingOptions& settings);
}  // namespace progsig
