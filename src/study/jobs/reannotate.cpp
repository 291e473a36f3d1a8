#include "study/jobs/reannotate.hpp"

#include <utility>

#include "core/format.hpp"
#include "core/text.hpp"
#include "results/tables/commands.hpp"

namespace progsig {
Results reannotate_probes(const std::vector<Sequence>& probes, const std::vector<Sequence>& transcripts,
                          const ProbeMatchingOptions& settings) {
    constexpr std::array status_names{"ok", "no match", "too few probes match one gene", "several genes"};
    const ProbeMatches matches = match_probe_sets(probes, transcripts, settings);
    TypedTable table(schema::probes);
    size_t annotated_count = 0;
    for (const ProbeSetAnnotation& set : matches.sets) {
        const bool is_annotated = set.status == ProbeSetStatus::annotated;
        annotated_count += is_annotated ? 1 : 0;
        table.add_row({set.name, is_annotated ? Cell(set.gene) : Cell(), set.type.empty() ? Cell() : Cell(set.type),
                       set.probe_count, is_annotated ? Cell(set.supporting_probe_count) : Cell(),
                       status_names.at(std::to_underlying(set.status))});
    }
    Results results;
    results.add_table(schema::probes, std::move(table));
    results.add_note("data",
                     format_text("{} of {} match on the {} strand; {} of {} get a gene.", matches.matched_probe_count,
                                 format_count(probes.size(), "probe"), matches.is_antisense ? "antisense" : "sense",
                                 annotated_count, format_count(matches.sets.size(), "probe set")));
    return results;
}
}  // namespace progsig
