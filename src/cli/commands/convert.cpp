// The commands that convert downloaded files to plain tables.
#include "study/jobs/convert.hpp"

#include "cli/command.hpp"
#include "cli/notes.hpp"
#include "io/file_reader.hpp"
#include "io/sequences.hpp"
#include "study/jobs/reannotate.hpp"

namespace progsig {
void declare_convert(Command& command) {
    auto& request = command.make_state<ConvertRequest>();
    request.declare_options(command);
    command.add_example("progsig convert GSE39582_series_matrix.txt.gz --id-map GPL570.annot.gz -o expression.tsv");
    command.add_example("progsig convert GSE39582_series_matrix.txt.gz --as clinical -o clinical.tsv");
    command.add_example("progsig convert gdc_download.tar.gz --sample-sheet gdc_sample_sheet.tsv --measure counts");
    command.set_text_job([&request](const CommonOptions&) {
        Results results;
        std::string text = convert_file(request, results);
        show_notes(results);
        return text;
    });
}

void declare_reannotate(Command& command) {
    struct ReannotateFlags {
        InputSource probes;
        InputSource transcripts;
        ProbeMatchingOptions matching;
    };
    auto& flags = command.make_state<ReannotateFlags>();
    command.add_file("PROBES", flags.probes, "Their sequences: FASTA, Affymetrix's probe table, or a GEO platform");
    command.add_file("TRANSCRIPTS", flags.transcripts, "FASTA from GENCODE, Ensembl or RefSeq");
    flags.matching.declare_options(command);
    command.add_example("progsig reannotate HG-U133_Plus_2.probe_tab gencode.transcripts.fa.gz -o probes.tsv");
    command.set_table_job("probes", [&flags](const CommonOptions&) {
        const auto probes = parse_probes(read_file(flags.probes), flags.probes.label());
        return reannotate_probes(probes, parse_transcripts(read_file(flags.transcripts), flags.transcripts.label()),
                                 flags.matching);
    });
}
}  // namespace progsig
