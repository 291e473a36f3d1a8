#include "io/file_kind.hpp"

#include <algorithm>

#include "io/clinical_columns.hpp"
#include "io/clinical_terms.hpp"
#include "io/feature_ids.hpp"
#include "io/formats/formats.hpp"
#include "io/matrix_parser.hpp"

namespace progsig {
namespace {
/// True for a matrix of few samples: columns that describe genes, and then only columns of numbers.
bool is_annotated_matrix(const TextTable& table) {
    const auto is_sample = [](const TextColumn& column) {
        // A weight or a flag has fewer distinct values.
        return column.is_numeric() && !is_feature_annotation_column(column.name) &&
               column.get_distinct_values().size() >= std::min<size_t>(column.cells.size(), 4);
    };
    const auto first_sample = std::ranges::find_if(table.columns, is_sample);
    if (first_sample == table.columns.end() || !std::all_of(first_sample, table.columns.end(), is_sample)) return false;
    // A platform annotation has the same layout, but starts with probe IDs.
    const auto is_identifier = [](const std::string& cell) { return !cell.empty() && !cell.contains(' '); };
    const auto ids = std::find_if(table.columns.begin(), first_sample, [&](const TextColumn& column) {
        return 2 * std::ranges::count_if(column.get_distinct_values(), is_identifier) > std::ssize(column.cells);
    });
    return ids != first_sample && !ids->is_numeric() && are_gene_names(ids->cells);
}

FileKind detect_table_kind(TableLayout layout) {
    layout.rows.resize(std::min<size_t>(layout.rows.size(), 30));
    const TextTable table = to_text_table(layout);
    if (is_gdc_sample_sheet(table)) return FileKind::sample_sheet;
    if (table.find_column("Tumor_Sample_Barcode") != nullptr) return FileKind::mutations;
    if (layout.header.front() == "Hybridization REF" && has_patients_in_columns(table)) return FileKind::clinical;
    const bool with_clinical = has_clinical_columns(layout.header, {}) || !detect_outcome_columns(table).empty();
    const size_t measurement_column_count =
        std::count_if(table.columns.begin() + 1, table.columns.end(), [&](const TextColumn& column) {
            const size_t number_count = std::count_if(column.cells.begin(), column.cells.end(), is_numeric_text);
            const size_t missing_count = std::count_if(column.cells.begin(), column.cells.end(), is_missing_text);
            return 2 * number_count > table.row_count() - missing_count &&
                   !(with_clinical && is_clinical_column(column.name, {}));
        });
    if (2 * measurement_column_count >= table.columns.size() && (!with_clinical || measurement_column_count >= 5))
        return FileKind::matrix;
    if (with_clinical) return FileKind::clinical;
    if (measurement_column_count > 0 && measurement_column_count + 1 == table.columns.size()) return FileKind::matrix;
    if (is_annotated_matrix(table)) return FileKind::matrix;
    return table.find_any_column({"gene symbol", "symbol", "gene assignment"}) != nullptr ? FileKind::platform
                                                                                          : FileKind::clinical;
}

FileKind detect_text_kind(std::string_view text, const std::string& source) {
    if (is_series_matrix(text)) {
        const size_t begin = text.find("!series_matrix_table_begin");
        const std::string_view start = text.substr(std::min(begin, text.size()), 2'000'000);
        return split_lines(start, source).size() == 3 && start.find("_table_end") != std::string_view::npos
                   ? FileKind::clinical
                   : FileKind::matrix;
    }
    if (is_cls(text)) return FileKind::clinical;
    if (find_matrix_parser(text) != nullptr || is_well_export(text, source)) return FileKind::matrix;
    if (!extract_platform_lines(text, source).empty()) return FileKind::platform;
    return detect_table_kind(find_table(text, source));
}
}  // namespace

FileKind detect_file_kind(const FileSet& files, const AssayOptions& options) {
    const auto has_extension = [&](std::string_view extension) {
        return !files.find_files([&](std::string_view name) { return name.ends_with(extension); }).empty();
    };
    if (has_cel_files(files) || has_gdc_quantifications(files) || !options.reference_genes.empty())
        return FileKind::matrix;
    if (has_extension(".maf")) return FileKind::mutations;
    if (!files.is_single_file() && !is_workbook(files)) {
        const size_t clinical_file_count = files.find_files(is_clinical_file_name).size();
        return clinical_file_count > 0 && files.find_files(is_study_expression_file_name).empty() &&
                       options.sheet.empty()
                   ? FileKind::clinical
                   : FileKind::matrix;
    }
    if (has_extension(".gmt")) return FileKind::gene_sets;
    if (has_extension(".gtf")) return FileKind::gene_annotation;
    if (has_extension(".cdf")) return FileKind::chip_layout;
    if (is_r_data(files) && is_r_matrix(files, options.sheet)) return FileKind::matrix;
    const TableText text = read_table_text(files, options.sheet, options.decimal);
    return detect_text_kind(text.bytes.view, text.source);
}
}  // namespace progsig
