#include "study/jobs/convert.hpp"

#include <algorithm>

#include "cohort/clean_assay.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/options.hpp"
#include "io/clinical_reader.hpp"
#include "io/formats/formats.hpp"
#include "io/gene_annotation.hpp"
#include "io/gene_sets.hpp"
#include "io/maf.hpp"
#include "io/output.hpp"
#include "io/resources.hpp"

namespace progsig {
namespace {
/// Normalises the decimal separator of numeric columns to a point; ids such as 007 are unchanged.
Table normalise_text_table(TextTable text_table) {
    Names names;
    for (TextColumn& column : text_table.columns) {
        names.push_back(column.name.empty() ? "id" : column.name);
        const auto has_non_digit_character = [](const std::string& cell) {
            return !is_missing_text(cell) && cell.find_first_not_of("0123456789-eE") != std::string::npos;
        };
        if (!column.is_numeric() || std::none_of(column.cells.begin(), column.cells.end(), has_non_digit_character))
            continue;
        const Vector numbers = column.parse_numbers();
        for (size_t row = 0; row < numbers.size(); ++row) column.cells[row] = format_text("{:.15g}", numbers[row]);
    }
    Table table(names);
    for (size_t row = 0; row < text_table.row_count(); ++row) {
        std::vector<Cell> cells;
        cells.reserve(text_table.columns.size());
        for (const TextColumn& column : text_table.columns)
            cells.push_back(column.is_missing(row) ? Cell() : Cell(column.cells[row]));
        table.add_row(std::move(cells));
    }
    return table;
}

Table convert_clinical_tables(const FileSet& files, const AssayOptions& format, bool has_matrix, Results& results) {
    std::vector<TextTable> tables;
    if (has_matrix && !is_series_matrix(files.read_bytes(0).view)) tables = read_measurements(files, format).clinical;
    if (tables.empty()) tables = read_clinical_tables(files, {format.sheet, format.decimal});
    TextTable table = join_tables_by_patient(std::move(tables));
    if (add_survival_from_days(table))
        results.add_note("data", "os_days and os_event are worked out from the vital status and the days.");
    return normalise_text_table(std::move(table));
}

Table tabulate_gene_set_members(const GeneSets& sets) {
    Table table({"set", "gene"});
    for (const GeneSet& set : sets)
        for (const std::string& gene : set.genes) table.add_row({set.name, gene});
    return table;
}

Table tabulate_gene_annotation(const GeneAnnotation& annotation) {
    const auto make_cell = [](const std::string& text) { return text.empty() ? Cell() : Cell(text); };
    Table table({"gene_id", "symbol", "biotype", "length"});
    for (const Gene& gene : annotation.genes())
        table.add_row({make_cell(gene.ensembl), make_cell(gene.symbol), get_biotype_name(gene.biotype), gene.length});
    return table;
}

Table tabulate_mutation_calls(const MutationCalls& mutations) {
    Table table({"sample", "gene", "effect"});
    for (const auto& [sample, gene, effect] : mutations.calls)
        table.add_row({mutations.samples[sample], gene == invalid_index ? Cell() : mutations.genes[gene],
                       get_effect_name(effect)});
    return table;
}
}  // namespace

void ConvertRequest::declare_options(Options& options) {
    options.add_file("FILE", source, "A file, directory or archive as it was downloaded");
    options.add_choice("as", kind, {"detect", "matrix", "clinical", "gene-sets", "genes", "mutations"},
                       "What to take from it");
    input.declare_options(options);
}

std::string convert_file(const ConvertRequest& request, Results& results) {
    const InputSource& source = request.source;
    const AssayOptions& format = request.input.format;
    const FileSet files(source);
    // A directory or archive may contain both a matrix and a clinical table, so `clinical` still requires detection.
    const bool needs_detection =
        request.kind == FileKind::unknown || (request.kind == FileKind::clinical && !files.names().empty());
    const FileKind detected_kind = needs_detection ? detect_file_kind(files, format) : FileKind::unknown;
    switch (request.kind == FileKind::unknown ? detected_kind : request.kind) {
        case FileKind::matrix:
            return format_assay(clean_measurements(read_measurements(files, format), request.input, results,
                                                   get_resource_label(source), ValueMode::as_stored));
        case FileKind::gene_sets:
            return table_text(tabulate_gene_set_members(read_gene_sets(source)));
        case FileKind::gene_annotation:
            return table_text(tabulate_gene_annotation(read_gene_annotation(source)));
        case FileKind::mutations:
            return table_text(tabulate_mutation_calls(read_mutation_calls({source})));
        case FileKind::chip_layout:
            throw InputError("{}: this is a chip definition file. Convert the CEL files, and pass this file as --cdf.",
                             source);
        default:
            return table_text(convert_clinical_tables(files, format, detected_kind == FileKind::matrix, results));
    }
}
}  // namespace progsig
