#include "io/feature_ids.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/file_set.hpp"
#include "io/formats/formats.hpp"
#include "io/gene_annotation.hpp"
#include "io/lines.hpp"
#include "io/resources.hpp"
#include "io/text_table.hpp"

namespace progsig {
namespace {
bool is_all_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

template <class Predicate>
size_t count_names(const Names& names, Predicate predicate) {
    return std::count_if(names.begin(), names.end(), predicate);
}

bool is_ensembl_id(std::string_view id) {
    return id.starts_with("ENS") && id.size() >= 15 && is_all_digits(id.substr(7, 8));
}

bool is_mirna_name(std::string_view id) {
    const std::string prefix = to_lower_case(id.substr(0, 7));
    return prefix.size() == 7 && prefix.starts_with("hsa") && (prefix.ends_with("mir") || prefix.ends_with("let"));
}

std::string replace_with_dashes(std::string name) {
    std::replace_if(name.begin(), name.end(), [](char c) { return c == '.' || c == '_'; }, '-');
    return name;
}

/// Returns the month and day of a spreadsheet date: 2-Sep, Sep-02, 2024-09-02. The month is 0 if `id` is not a date.
std::pair<size_t, int> parse_spreadsheet_date(std::string_view id) {
    if (id.size() > 19 || id.find('-') == std::string_view::npos) return {};
    const Names parts = split_string(to_lower_case(id.substr(0, id.find(' '))), '-');
    const auto is_day = [](const std::string& part) { return part.size() <= 2 && is_all_digits(part); };
    if (parts.size() == 3 && parts[0].size() == 4 && is_all_digits(parts[0]) && is_day(parts[1]) && is_day(parts[2]))
        return {std::stoul(parts[1]), std::stoi(parts[2])};
    if (parts.size() < 2 || (parts.size() > 2 && !is_all_digits(parts[2]))) return {};
    constexpr std::array months{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"};
    for (size_t month = 0; month < months.size(); ++month)
        for (const size_t side : {0, 1})
            if (parts[side] == months[month] && is_day(parts[1 - side])) return {month + 1, std::stoi(parts[1 - side])};
    return {};
}

// MARC1 and MARCH1 both become 1-Mar, and SEP2 (now SEPTIN6) and SEPT2 both 2-Sep (Ziemann et al. 2016).
std::string restore_symbol_from_date(size_t month, int number) {
    if (month == 3 && number >= 3 && number <= 11) return format_text("MARCH{}", number);
    if (month == 9 && number == 15) return "SEP15";
    if (month == 9 && number >= 3 && number <= 14) return format_text("SEPT{}", number);
    return month == 12 && number == 1 ? "DEC1" : "";
}

void restore_date_symbols(FeatureNames& features) {
    Names restored;
    Names ambiguous;
    for (size_t i = 0; i < features.names.size(); ++i) {
        std::string& name = features.names[i];
        const auto [month, number] = parse_spreadsheet_date(name);
        if (month == 0) continue;
        if (const std::string symbol = restore_symbol_from_date(month, number); !symbol.empty()) {
            restored.push_back(format_text("{} is {}", name, symbol));
            name = symbol;
        } else {
            ambiguous.push_back(name);
            features.exclude_feature(i, "a spreadsheet made the symbol a date, which could stand for several genes");
        }
    }
    if (!restored.empty())
        features.notes.push_back(
            format_text("symbols that a spreadsheet made dates were restored: {}", format_truncated_list(restored)));
    if (!ambiguous.empty())
        features.notes.push_back(
            format_text("symbols that a spreadsheet made dates, and that cannot be restored, were left out: {}",
                        format_truncated_list(ambiguous)));
}

// R's make.names replaces every dash, so a file that contains one was not affected.
void restore_dashes(FeatureNames& features) {
    const auto contains = [](char character) {
        return [character](const auto& name) { return name.find(character) != std::string::npos; };
    };
    if (count_names(features.names, contains('-')) > 0) return;
    size_t restored_count = 0;
    for (std::string& name : features.names) {
        const bool mirna = is_mirna_name(name);
        if (!mirna && (!contains('.')(name) || is_ensembl_id(name))) continue;
        const std::string dashed = replace_with_dashes(name);
        if (dashed == name) continue;
        if (!mirna &&
            (get_built_in_genes().find_gene(name) != nullptr || get_built_in_genes().find_gene(dashed) == nullptr))
            continue;
        name = dashed;
        ++restored_count;
    }
    if (restored_count > 0)
        features.notes.push_back(format_text("dots became dashes again in {}", format_count(restored_count, "name")));
}

void clean_compound_ids(FeatureNames& features) {
    size_t par_y_count = 0;
    for (size_t i = 0; i < features.names.size(); ++i) {
        std::string& name = features.names[i];
        if (name.ends_with("_PAR_Y")) {
            features.exclude_feature(i, "the Y chromosome's copy of a pseudoautosomal gene");
            ++par_y_count;
        } else if (is_one_of(name, {"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous", "__no_feature",
                                    "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique"})) {
            features.exclude_feature(i, "the read counter's total, not a gene");
        } else if (is_total_label(name)) {
            features.exclude_feature(i, "a spreadsheet's total, not a gene");
        } else if (const Names parts = name.find('|') == std::string::npos ? Names() : split_string(name, '|');
                   parts.size() == 2 && (is_all_digits(parts[1]) || is_ensembl_id(parts[1]))) {
            if (parts[0] != "?" && !parts[0].empty()) name = parts[0];
        } else if (parts.size() == 2 && is_ensembl_id(parts[0]) && !parts[1].empty()) {
            name = parts[1];
        }
        if (is_ensembl_id(name) && is_all_digits(std::string_view(name).substr(name.find('.') + 1)))
            name.resize(name.find('.'));
    }
    if (par_y_count > 0)
        features.notes.push_back(format_text("{} of _PAR_Y copies left out", format_count(par_y_count, "row")));
}

// Row numbers and numbered probes resemble Entrez IDs, but are consecutive or absent from the annotation.
bool are_entrez_ids(const Names& names) {
    if (names.size() < 3 || 10 * count_names(names, is_all_digits) < 9 * names.size()) return false;
    if (names.back() == std::to_string(names.size()) || names.back() == std::to_string(names.size() - 1)) return false;
    return 3 * count_names(names, [](const auto& id) { return get_built_in_genes().find_gene(id) != nullptr; }) >
           2 * names.size();
}

void convert_ids_to_symbols(FeatureNames& features) {
    const bool entrez = are_entrez_ids(features.names);
    size_t id_count = 0;
    size_t converted_count = 0;
    for (std::string& name : features.names) {
        if (!is_ensembl_id(name) && !(entrez && is_all_digits(name))) continue;
        ++id_count;
        const Gene* gene = get_built_in_genes().find_gene(name);
        if (gene == nullptr) continue;
        name = gene->symbol;
        ++converted_count;
    }
    if (id_count > 0)
        features.notes.push_back(format_text("{} of {} became symbols", converted_count,
                                             format_count(id_count, entrez ? "Entrez id" : "Ensembl id")));
}

void rename_features(FeatureNames& features, Names renamed, std::string_view mapping_label) {
    const size_t changed_count =
        find_indices(renamed.size(), [&](size_t i) { return renamed[i] != features.names[i]; }).size();
    features.notes.push_back(format_text("{} renamed {} of {} ({:.0f}%)", mapping_label, changed_count,
                                         format_count(renamed.size(), "row"),
                                         100.0 * changed_count / std::max<size_t>(renamed.size(), 1)));
    features.names = std::move(renamed);
}

/// Parses the headers of miRBase's mature.fa: ">hsa-let-7a-5p MIMAT0000062 Homo sapiens let-7a-5p".
TextTable read_mirbase_names(const InputSource& input) {
    const std::string text = read_file(input);
    Names accessions;
    Names names;
    for (const Line& line : split_lines(text, input.label()))
        if (const Fields fields = split_fields(line.text, ' '); fields.size() > 1 && fields[0].starts_with('>')) {
            names.emplace_back(fields[0].substr(1));
            accessions.emplace_back(fields[1]);
        }
    TextTable table{input.label()};
    table.add_column("accession", std::move(accessions));
    table.add_column("name", std::move(names));
    return table;
}

/// Returns the column that matches the most `ids`, and the column of target names.
std::pair<const TextColumn*, const TextColumn*> find_mapping_columns(const TextTable& table, const Names& ids) {
    const TextColumn* to =
        table.find_any_column({"gene symbol", "symbol", "approved symbol", "hgnc symbol", "gene name",
                               "gene assignment", "ilmn gene", "mirna id", "gene", "name"});
    if (to == nullptr && table.columns.size() == 2) to = &table.columns[1];
    if (to == nullptr)
        throw InputError("{}: expected a column named 'symbol', or just two columns: ids and their names.",
                         table.source);
    const NameIndex id_index(ids);
    const TextColumn* from = nullptr;
    size_t max_match_count = 0;
    for (const TextColumn& column : table.columns) {
        const size_t match_count = count_names(column.cells, [&](const auto& cell) { return id_index.contains(cell); });
        if (&column == to || match_count <= max_match_count) continue;
        from = &column;
        max_match_count = match_count;
    }
    if (from == nullptr)
        throw InputError("{}: it contains none of the ids, such as {}. Check that it is for the same platform.",
                         table.source, format_truncated_list(ids, 3));
    return {from, to};
}

/// Returns the distinct genes of a cell: "A /// B", or Affymetrix's "NM_1 // A // title /// NM_2 // A // title".
Names parse_gene_cell(std::string_view cell) {
    Names genes;
    for (size_t start = 0; start < cell.size();) {
        const size_t end = std::min(cell.find("///", start), cell.size());
        std::string_view part = cell.substr(start, end - start);
        if (const size_t inner = part.find("//"); inner != std::string_view::npos)
            part = part.substr(inner + 2, part.find("//", inner + 2) - inner - 2);
        if (!is_missing_text(trim_whitespace(part))) genes.emplace_back(trim_whitespace(part));
        start = end + 3;
    }
    return compute_name_union(genes, {});
}
}  // namespace

void FeatureNames::exclude_feature(size_t index, std::string reason) {
    names[index].clear();
    reasons[index] = std::move(reason);
}

void clean_feature_names(FeatureNames& features, GeneNameMode mode) {
    for (size_t i = 0; i < features.names.size(); ++i)
        if (features.reasons[i].empty() && is_missing_text(features.names[i]))
            features.exclude_feature(i, "the row has no name");
    if (mode == GeneNameMode::as_given) return;
    clean_compound_ids(features);
    restore_date_symbols(features);
    restore_dashes(features);
    convert_ids_to_symbols(features);
    if (mode == GeneNameMode::current)
        rename_features(features, get_built_in_genes().map_to_symbols(features.names), "the built-in aliases");
}

std::string map_feature_names(FeatureNames& features, const InputSource& input) {
    if (const std::string name = to_lower_case(input.label()); name.ends_with(".gtf") || name.ends_with(".gtf.gz")) {
        Names symbols = read_gene_annotation(input).map_to_symbols(features.names);
        for (size_t i = 0; i < symbols.size(); ++i)
            if (features.names[i].ends_with("_PAR_Y")) symbols[i] = features.names[i];
        rename_features(features, std::move(symbols), get_resource_label(input));
        return {};
    }
    const std::string file_name = get_base_name(input.label());
    TextTable table;
    std::string platform;
    if (to_lower_case(file_name).ends_with(".fa")) {
        table = read_mirbase_names(input);
    } else {
        const TableText text = read_table_text(FileSet(resolve_resource(input)), {}, Decimal::detect);
        table = parse_text_table(text.bytes.view, text.source, {.decimal = text.decimal});
        platform = find_annotation_platform(text.bytes.view, file_name);
    }
    const auto [from, to] = find_mapping_columns(table, features.names);
    std::unordered_map<std::string_view, Names> genes_by_id;
    for (size_t row = 0; row < table.row_count(); ++row)
        genes_by_id[from->cells[row]] =
            compute_name_union(genes_by_id[from->cells[row]], parse_gene_cell(to->cells[row]));
    const bool is_platform = 2 * count_names(features.names, [&](const auto& id) { return genes_by_id.contains(id); }) >
                                 features.names.size() &&
                             !are_gene_names(features.names);
    Names renamed = features.names;
    for (size_t i = 0; i < renamed.size(); ++i) {
        const Names& genes = genes_by_id[features.names[i]];
        if (genes.size() == 1) {
            renamed[i] = genes.front();
        } else if (is_platform) {
            renamed[i].clear();
            features.exclude_feature(i,
                                     genes.empty() ? "the annotation gives it no gene" : "it stands for several genes");
        }
    }
    rename_features(features, std::move(renamed), get_resource_label(input));
    return platform;
}

bool are_gene_names(const Names& names) {
    if (detect_mirna_kind(names) != MirnaKind::none) return true;
    Names sampled_names;
    for (size_t i = 0; i < names.size(); i += names.size() / 200 + 1) sampled_names.push_back(names[i]);
    const auto is_gene = [](const std::string& name) {
        if (is_ensembl_id(name)) return true;
        const Gene* gene = get_built_in_genes().find_gene(name);
        return gene != nullptr && name.starts_with(gene->symbol);  // S1 and P2 are both aliases and sample names
    };
    return 2 * count_names(sampled_names, is_gene) > sampled_names.size();
}

MirnaKind detect_mirna_kind(const Names& names) {
    if (2 * count_names(names, [](const auto& name) { return name.starts_with("MIMAT"); }) > names.size())
        return MirnaKind::accession;
    if (2 * count_names(names, is_mirna_name) <= names.size()) return MirnaKind::none;
    const size_t mature_count = count_names(names, [](const std::string& name) {
        return name.find("miR") != std::string::npos || name.ends_with("3p") || name.ends_with("5p");
    });
    return 2 * mature_count > names.size() ? MirnaKind::mature : MirnaKind::precursor;
}
}  // namespace progsig
