#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"
#include "io/gene_annotation.hpp"
#include "io/lines.hpp"
#include "io/resources.hpp"
#include "io/text_table.hpp"

namespace progsig {
namespace {
/// Returns the value in `key "value";`, or an empty string.
std::string_view find_gtf_attribute(std::string_view attributes, std::string_view key_and_quote) {
    const size_t key = attributes.find(key_and_quote);
    if (key == std::string_view::npos) return {};
    attributes.remove_prefix(key + key_and_quote.size());
    return attributes.substr(0, attributes.find('"'));
}

using Exons = std::vector<std::pair<double, double>>;  // first and last base

/// Returns the number of bases covered by at least one exon.
double compute_exon_union_length(Exons exons) {
    std::ranges::sort(exons);
    double length = 0;
    double covered_to = 0;
    for (const auto& [first, last] : exons) {
        length += std::max(0.0, last - std::max(first - 1, covered_to));
        covered_to = std::max(covered_to, last);
    }
    return exons.empty() ? missing : length;
}

GeneAnnotation parse_gtf_annotation(std::string_view text, const std::string& path) {
    std::map<std::string_view, std::pair<Gene, Exons>> genes;
    Fields fields;
    for (const Line& line : split_lines(text, path)) {
        if (line.text.starts_with('#')) continue;
        split_fields(line.text.substr(0, line.text.rfind('\t')), '\t', fields);
        const std::string_view id = find_gtf_attribute(line.text, "gene_id \"");
        if (fields.size() < 8 || id.empty())
            throw InputError("{}, row {}: a GTF row has nine fields, the last with gene_id \"...\"", path, line.number);
        if (fields[2] != "gene" && fields[2] != "exon") continue;
        auto& [gene, exons] = genes[id];
        if (gene.ensembl.empty()) {
            std::string_view type = find_gtf_attribute(line.text, "gene_type \"");
            if (type.empty()) type = find_gtf_attribute(line.text, "gene_biotype \"");
            gene = {std::string(find_gtf_attribute(line.text, "gene_name \"")), "", std::string(id),
                    parse_biotype(type)};
        }
        if (fields[2] != "exon") continue;
        exons.emplace_back(parse_number(fields[3]).value_or(missing), parse_number(fields[4]).value_or(missing));
        if (!(exons.back().first <= exons.back().second))
            throw InputError("{}, row {}: the exon's start and end must be numbers with start <= end", path,
                             line.number);
    }
    GeneAnnotation annotation;
    for (auto& [id, entry] : genes) {
        entry.first.length = compute_exon_union_length(std::move(entry.second));
        annotation.has_lengths = annotation.has_lengths || entry.first.length > 0;
        annotation.has_biotypes = annotation.has_biotypes || entry.first.biotype != Biotype::other;
        annotation.add_gene(std::move(entry.first));
    }
    return annotation;
}

GeneAnnotation parse_annotation_table(const TextTable& table) {
    // If there is an approved symbol column, the ordinary symbol column contains aliases, as in HGNChelper's table.
    const TextColumn* approved = table.find_column("approved_symbol");
    const TextColumn* listed_symbols =
        table.find_any_column({"symbol", "gene_name", "gene_symbol", "hgnc_symbol", "external_gene_name", "gene"});
    const TextColumn* symbol = approved != nullptr ? approved : listed_symbols;
    const TextColumn* aliases =
        table.find_any_column({"aliases", "alias", "alias_symbol", "alias_symbols", "synonyms"});
    if (aliases == nullptr && approved != nullptr) aliases = listed_symbols;
    const TextColumn* entrez = table.find_any_column({"entrez", "entrez_id", "entrez_gene_id", "ncbi_gene_id"});
    const TextColumn* id =
        table.find_any_column({"gene_id", "ensembl", "ensembl_gene_id", "gene_stable_id", "ensgene", "probe_id", "id"});
    const TextColumn* type = table.find_any_column({"biotype", "gene_type", "gene_biotype", "locus_type", "type"});
    const TextColumn* length = table.find_any_column({"length", "eff_length", "gene_length", "effective_length"});
    if (symbol == nullptr && entrez == nullptr && id == nullptr)
        throw InputError("{}: a gene table needs a column named symbol, gene_id or entrez", table.source);
    const Vector lengths = length != nullptr ? length->parse_numbers() : Vector(table.row_count(), missing);
    GeneAnnotation annotation;
    annotation.has_biotypes = type != nullptr;
    annotation.has_lengths = length != nullptr;
    for (size_t row = 0; row < table.row_count(); ++row) {
        const auto get_cell = [row](const TextColumn* column) {
            return column == nullptr || column->is_missing(row) ? std::string() : column->cells[row];
        };
        std::string alias_text = get_cell(aliases);
        std::ranges::replace(alias_text, ',', '|');
        Names alias_names = split_string(alias_text, '|');
        for (std::string& alias : alias_names) alias = std::string(trim_whitespace(alias));
        annotation.add_gene(
            {get_cell(symbol), get_cell(entrez), get_cell(id), parse_biotype(get_cell(type)), lengths[row]},
            alias_names);
    }
    return annotation;
}
}  // namespace

GeneAnnotation parse_gene_annotation(std::string_view text, const std::string& source) {
    return text.find("gene_id \"") != std::string::npos ? parse_gtf_annotation(text, source)
                                                        : parse_annotation_table(parse_text_table(text, source));
}

GeneAnnotation read_gene_annotation(const InputSource& source) {
    const TableText text = read_table_text(FileSet(resolve_resource(source)), {}, Decimal::detect);
    return parse_gene_annotation(text.bytes.view, text.source);
}
}  // namespace progsig
