#include "io/gene_sets.hpp"

#include <algorithm>
#include <optional>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "io/formats/formats.hpp"
#include "io/lines.hpp"
#include "io/name_interner.hpp"
#include "io/r_data.hpp"

namespace progsig {
namespace {
/// Returns the header keys of a gene column, in order of preference.
const Names& get_gene_column_keys() {
    static const Names keys{"metagene", "genesymbol", "hugosymbol", "symbol",   "symbols", "gene",   "genes",
                            "genename", "geneid",     "feature",    "features", "mirna",   "lncrna", "id"};
    return keys;
}

/// Returns the index in `header` of the first of `keys` that is present, or `invalid_index`.
size_t find_header_column(const Names& header, const Names& keys) {
    const Names header_keys = make_name_keys(header);
    const Indices matches = NameIndex(header_keys).find_present(keys);
    return matches.empty() ? invalid_index : matches.front();
}

std::vector<Line> split_gene_lines(std::string_view text, const std::string& source) {
    std::vector<Line> lines = split_lines(text, source);
    std::erase_if(lines, [](const Line& line) { return line.text.starts_with('#') || line.text.starts_with("```"); });
    if (lines.empty()) throw InputError("{}: the file contains no genes.", source);
    return lines;
}

char find_first_separator(const std::vector<Line>& lines, std::string_view candidates) {
    for (const char separator : candidates)
        for (const Line& line : lines)
            if (line.text.find(separator) != std::string_view::npos) return separator;
    return '\t';
}

Names collect_distinct_genes(std::span<const std::string_view> fields) {
    Names genes;
    for (const std::string_view field : fields)
        if (!is_missing_text(field)) genes.push_back(unescape_field(field));
    return compute_name_union(genes, {});
}

// The second field is a description if it cannot be a gene in some row, or if it is identical in all rows.
bool has_descriptions(const std::vector<Fields>& rows) {
    const auto is_description = [](const Fields& row) {
        return is_missing_text(row[1]) || row[1] == row[0] || row[1].find_first_of(" :") != std::string_view::npos;
    };
    const auto matches_first = [&](const Fields& row) { return row[1] == rows[0][1]; };
    return std::any_of(rows.begin(), rows.end(), is_description) ||
           (rows.size() > 2 && std::all_of(rows.begin(), rows.end(), matches_first));
}

/// Collects sets in order of first appearance and removes duplicate genes.
class GeneSetBuilder {
public:
    void add_gene(const std::string& set, std::string_view gene) {
        if (set.empty() || is_missing_text(gene)) return;
        const size_t set_index = names_.intern_name(set);
        if (set_index == sets_.size()) sets_.push_back({set, {}});
        sets_[set_index].genes.emplace_back(gene);
    }
    GeneSets build(const std::string& source) && {
        if (sets_.empty()) throw InputError("{}: the file contains no gene sets.", source);
        for (GeneSet& set : sets_) set.genes = compute_name_union(set.genes, {});
        return std::move(sets_);
    }

private:
    GeneSets sets_;
    NameInterner names_;
};

/// Parses a table with one row per set and gene, such as Charoentong's cell types, ImmPort's GeneList.txt or msigdbr's
/// export. Returns std::nullopt if the header does not match this layout.
std::optional<GeneSets> parse_long_format_sets(const TableLayout& table) {
    const size_t gene = find_header_column(table.header, get_gene_column_keys());
    if (gene == invalid_index) return std::nullopt;
    const size_t set = table.header.size() == 2
                           ? 1 - gene
                           : find_header_column(table.header, {"gsname", "category", "celltype", "geneset", "set",
                                                               "pathway", "term", "signature"});
    if (set == invalid_index) return std::nullopt;
    GeneSetBuilder sets;
    Fields fields;
    for (size_t row = 0; row < table.rows.size(); ++row) {
        table.split_row(row, fields);
        sets.add_gene(unescape_field(fields[set]), unescape_field(fields[gene]));
    }
    return std::move(sets).build(table.source);
}

GeneSets read_r_gene_sets(const InputSource& input, bool by_gene) {
    const RObject list = read_r_object(input);
    const Names names = list.get_item_names();
    if (!list.is_list() || names.empty())
        throw InputError("{}: gene sets should be a named list of gene symbols", input);
    GeneSetBuilder sets;
    for (size_t i = 0; i < names.size(); ++i)
        for (const std::string& text : list.get_item(i).to_strings())
            sets.add_gene(by_gene ? text : names[i], by_gene ? names[i] : text);
    return std::move(sets).build(input.label());
}

GeneSets read_published_gmt(const InputSource& input, size_t first_gene) {
    const std::string text = read_file(input);
    GeneSetBuilder sets;
    for (const Line& line : split_lines(text, input.label())) {
        const Fields fields = split_fields(line.text, '\t');
        const std::string name(fields[0]);
        for (size_t k = first_gene; k < fields.size(); ++k) sets.add_gene(name, fields[k]);
    }
    return std::move(sets).build(input.label());
}

struct ListHeader {
    size_t line_count = 0;  // including title lines above it; 0 if there is no header
    size_t column = 0;
    size_t column_count = 0;
};

ListHeader find_list_header(const std::vector<Line>& lines, char separator) {
    for (size_t k = 0; k < std::min<size_t>(lines.size(), 10); ++k) {
        const Fields fields = split_fields(lines[k].text, separator);
        const Names header(fields.begin(), fields.end());
        size_t column = find_header_column(header, get_gene_column_keys());
        // R writes a vector with the header x and a column of row numbers.
        if (k == 0 && column == invalid_index) column = NameIndex(header).find("x");
        if (column != invalid_index && (k == 0 || fields.size() > 1)) return {k + 1, column, fields.size()};
    }
    const Fields first = split_fields(lines[0].text, separator);
    return {first[0].empty() ? 1U : 0U, 0, first.size()};
}
}  // namespace

GeneSets parse_gene_sets(std::string_view text, const std::string& source) {
    const std::vector<Line> lines = split_gene_lines(text, source);
    if (std::optional<GeneSets> sets = parse_long_format_sets(find_table(lines, source))) return std::move(*sets);
    const char separator = find_first_separator(lines, "\t;,");
    std::vector<Fields> rows;
    for (const Line& line : lines)
        if (rows.emplace_back(split_fields(line.text, separator)).size() < 2)
            throw InputError("{}, row {}: expected a set's name and then its genes, separated by tabs (GMT).", source,
                             line.number);
    const size_t first_gene = has_descriptions(rows) ? 2 : 1;
    GeneSets sets;
    for (const Fields& row : rows)
        sets.push_back({unescape_field(row[0]), collect_distinct_genes(std::span(row).subspan(first_gene))});
    const Names names = get_names(sets);
    const NameIndex index(names);
    for (size_t i = 0; i < sets.size(); ++i)
        if (const size_t first = index.find(names[i]); first != i)
            throw InputError("{}, row {}: the set {} is in row {} too. Give each set one line and its own name.",
                             source, lines[i].number, quote_cell(names[i]), lines[first].number);
    return sets;
}

Names parse_gene_list(std::string_view text, const std::string& source) {
    const std::vector<Line> lines = split_gene_lines(text, source);
    const char separator = find_first_separator(lines, lines.size() == 1 ? "\t;, " : "\t;,");
    Fields genes = split_fields(lines[0].text, separator);
    if (lines.size() > 1) {
        const ListHeader header = find_list_header(lines, separator);
        genes.clear();
        for (const Line& line : std::span(lines).subspan(header.line_count)) {
            const Fields fields = split_fields(line.text, separator);
            const bool has_row_name =
                header.line_count > 0 && fields.size() == header.column_count + 1 && !fields.back().empty();
            if (const size_t column_index = header.column + (has_row_name ? 1 : 0); column_index < fields.size())
                genes.push_back(fields[column_index]);
        }
    }
    std::erase_if(genes,
                  [](std::string_view name) { return contains_name(make_name_key(name), get_gene_column_keys()); });
    Names names = collect_distinct_genes(genes);
    if (names.empty()) throw InputError("{}: the file contains no genes.", source);
    return names;
}

GeneSets read_gene_sets(const InputSource& input, std::string_view layout) {
    if (layout.ends_with("gmt")) return read_published_gmt(input, layout == "gmt" ? 2 : 1);
    if (is_r_file(input)) return read_r_gene_sets(input, layout == "list-by-gene");
    const TableText text = read_table_text(FileSet(input), {}, Decimal::detect);
    return parse_gene_sets(text.bytes.view, text.source);
}

Names read_gene_list(const InputSource& input) {
    const TableText text = read_table_text(FileSet(input), {}, Decimal::detect);
    return parse_gene_list(text.bytes.view, text.source);
}
}  // namespace progsig
