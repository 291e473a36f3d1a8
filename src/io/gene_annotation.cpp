#include "io/gene_annotation.hpp"

#include <unordered_set>

#include "core/assets.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/cell_parsing.hpp"
#include "io/file_reader.hpp"

namespace progsig {
namespace {
std::string strip_id_version(std::string_view id) {
    return std::string(id.starts_with("ENS") ? id.substr(0, id.find('.')) : id);
}
}  // namespace

std::string_view get_biotype_name(Biotype biotype) {
    constexpr std::string_view names[] = {"protein_coding", "lncrna", "mirna", "pseudogene", "other"};
    return names[static_cast<size_t>(biotype)];
}

Biotype parse_biotype(std::string_view label) {
    const std::string key = make_name_key(label);
    if (is_one_of(key, {"proteincoding", "genewithproteinproduct", "proteincodinggene", "mrna"}))
        return Biotype::protein_coding;
    if (is_one_of(key, {"lncrna", "lincrna", "antisense", "antisenserna", "senseintronic", "senseoverlapping",
                        "processedtranscript", "3primeoverlappingncrna", "bidirectionalpromoterlncrna", "macrolncrna",
                        "noncoding", "rnalongnoncoding"}))
        return Biotype::lncrna;
    if (is_one_of(key, {"mirna", "rnamicro"})) return Biotype::mirna;
    return key.find("pseudo") != std::string::npos ? Biotype::pseudogene : Biotype::other;
}

void GeneAnnotation::reserve(size_t gene_count) {
    genes_.reserve(gene_count);
    by_id_.reserve(3 * gene_count);
    by_alias_.reserve(2 * gene_count);
}

void GeneAnnotation::add_gene(Gene gene, const Names& aliases, const Names& other_ids) {
    const size_t gene_index = genes_.size();
    gene.ensembl = strip_id_version(gene.ensembl);
    const auto add_id = [&](const std::string& id) {
        if (id.empty()) return;
        // If genes share a name, as a coding gene and a read-through transcript may, prefer the coding gene.
        size_t& mapped_index = by_id_.try_emplace(id, gene_index).first->second;
        if (mapped_index != gene_index && gene.biotype == Biotype::protein_coding &&
            genes_[mapped_index].biotype != Biotype::protein_coding)
            mapped_index = gene_index;
    };
    const auto add_alias = [&](const std::string& alias) {
        if (alias.empty()) return;
        size_t& mapped_index = by_alias_.try_emplace(to_upper_case(alias), gene_index).first->second;
        if (mapped_index != gene_index && mapped_index != invalid_index && genes_[mapped_index].symbol != gene.symbol)
            mapped_index = invalid_index;
    };
    for (const std::string* id : {&gene.symbol, &gene.entrez, &gene.ensembl}) add_id(*id);
    for (const std::string& id : other_ids) add_id(id);
    for (const std::string& alias : aliases) add_alias(alias);
    if (to_upper_case(gene.symbol) != gene.symbol) add_alias(gene.symbol);  // C1orf43
    genes_.push_back(std::move(gene));
}

const Gene* GeneAnnotation::find_exact_id(std::string_view id) const {
    const auto entry = by_id_.find(strip_id_version(id));
    return entry == by_id_.end() ? nullptr : &genes_[entry->second];
}

const Gene* GeneAnnotation::find_gene(std::string_view id) const {
    if (const Gene* gene = find_exact_id(id)) return gene;
    if (const size_t separator_offset = id.find('|'); separator_offset != std::string_view::npos) {
        const Gene* gene = find_exact_id(id.substr(separator_offset + 1));
        if (gene != nullptr) return gene;
        id = id.substr(0, separator_offset);
    }
    if (id.find_first_not_of("0123456789") == std::string_view::npos)
        return nullptr;  // an unknown Entrez ID is not an alias
    const std::string upper = to_upper_case(id);
    if (const Gene* gene = find_exact_id(upper)) return gene;
    const auto entry = by_alias_.find(upper);
    return entry == by_alias_.end() || entry->second == invalid_index ? nullptr : &genes_[entry->second];
}

Names GeneAnnotation::map_to_symbols(const Names& ids) const {
    const auto is_alias = [&](const std::string& id) {
        return find_exact_id(id) == nullptr && id.find('|') == std::string::npos;
    };
    std::vector<const Gene*> genes;
    std::unordered_map<const Gene*, std::unordered_set<std::string_view>> spellings;
    for (const std::string& id : ids) spellings[genes.emplace_back(find_gene(id))].insert(id);
    Names names = ids;
    for (size_t i = 0; i < ids.size(); ++i)
        if (genes[i] != nullptr && !genes[i]->symbol.empty() && (spellings[genes[i]].size() == 1 || !is_alias(ids[i])))
            names[i] = genes[i]->symbol;
    return names;
}

Indices GeneAnnotation::match_genes(const Names& requested, const Names& ids) const {
    Indices indices = NameIndex(ids).find_each(requested);
    const Names id_symbols = map_to_symbols(ids);
    const Indices by_symbol = NameIndex(id_symbols).find_each(map_to_symbols(requested));
    for (size_t i = 0; i < requested.size(); ++i)
        if (indices[i] == invalid_index) indices[i] = by_symbol[i];
    return indices;
}

const GeneAnnotation& get_built_in_genes() {
    // Deliberately leaked: destruction would take a third as long as construction.
    static const GeneAnnotation& annotation = []() -> const GeneAnnotation& {
        GeneAnnotation& genes = *new GeneAnnotation;
        genes.has_biotypes = true;
        const std::string name = "genes.tsv.gz";
        const Names lines = split_string(extract_single_entry(unpack_entries(get_asset(name), name), name), '\n');
        genes.reserve(lines.size());
        for (const std::string& line : lines) {
            if (line.empty()) continue;
            const Names fields = split_string(line, '\t');  // Entrez id, symbol, type, Ensembl ids, aliases
            const Names ensembl = split_string(fields[3], '|');
            genes.add_gene({fields[1], fields[0], ensembl.empty() ? "" : ensembl[0], parse_biotype(fields[2])},
                           split_string(fields[4], '|'), ensembl);
        }
        return genes;
    }();
    return annotation;
}
}  // namespace progsig
