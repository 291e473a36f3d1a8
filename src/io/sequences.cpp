#include "io/sequences.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/lines.hpp"
#include "io/text_table.hpp"

namespace progsig {
namespace {
bool is_fasta(std::string_view text) {
    return trim_whitespace(text.substr(0, 20)).starts_with('>');
}

/// Each record is named by its full header.
std::vector<Sequence> parse_fasta_records(std::string_view text, const std::string& source) {
    std::vector<Sequence> records;
    for (const Line& line : split_lines(text, source)) {
        const std::string_view content = trim_whitespace(line.text);
        if (content.starts_with('>'))
            records.push_back({std::string(content.substr(1))});
        else if (!records.empty())
            records.back().bases += content;
    }
    return records;
}

std::string find_token_after(std::string_view header, std::string_view key) {
    const size_t start = header.find(key);
    if (start == std::string_view::npos) return {};
    header.remove_prefix(start + key.size());
    return std::string(header.substr(0, header.find_first_of(" \t)")));
}

void assign_gene_name(Sequence& transcript) {
    const std::string header = transcript.name;
    if (const Names parts = split_string(header, '|'); parts.size() >= 8) {
        transcript.name = parts[5];
        // This field lists regions in GENCODE's coding transcript file, and is empty in its lncRNA file.
        transcript.type = parts[7].find(':') != std::string::npos ? "protein_coding" : parts[7];
    } else if (const std::string gene = find_token_after(header, " gene:"); !gene.empty()) {
        transcript.name = find_token_after(header, " gene_symbol:");
        if (transcript.name.empty()) transcript.name = gene;
        transcript.type = find_token_after(header, " gene_biotype:");
    } else if (const size_t end = header.rfind("), "); end != std::string::npos && header.rfind('(', end) < end) {
        transcript.name = find_token_after(std::string_view(header).substr(header.rfind('(', end)), "(");
    } else {
        transcript.name = find_token_after(header, "");
    }
}
}  // namespace

std::vector<Sequence> parse_transcripts(std::string_view text, const std::string& source) {
    if (!is_fasta(text)) throw InputError("{}: expected FASTA, whose first line starts with '>'.", source);
    std::vector<Sequence> transcripts = parse_fasta_records(text, source);
    for (Sequence& transcript : transcripts) assign_gene_name(transcript);
    return transcripts;
}

std::vector<Sequence> parse_probes(std::string_view text, const std::string& source) {
    std::vector<Sequence> probes;
    if (is_fasta(text)) {
        probes = parse_fasta_records(text, source);
        for (Sequence& probe : probes) {
            const Names parts = split_string(probe.name, ':');  // Affymetrix writes probe:CHIP:SET:X:Y;
            probe.name = parts.size() > 3 && parts[0] == "probe" ? parts[2] : find_token_after(probe.name, "");
        }
        return probes;
    }
    const TextTable table = parse_text_table(text, source);
    const TextColumn* bases = table.find_any_column({"probe sequence", "sequence", "seq"});
    const TextColumn* sets = table.find_any_column({"probe set name", "transcript cluster id", "probe set id", "id"});
    if (bases == nullptr) throw InputError("{}: expected FASTA, or a table with a column named 'sequence'.", source);
    if (sets == nullptr) sets = &table.columns.front();
    for (size_t row = 0; row < table.row_count(); ++row)
        if (!bases->is_missing(row)) probes.push_back({sets->cells[row], bases->cells[row]});
    return probes;
}
}  // namespace progsig
