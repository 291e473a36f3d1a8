#include "io/assay_reader.hpp"

#include "core/errors.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "io/formats/formats.hpp"
#include "io/matrix_parser.hpp"

namespace progsig {
namespace {
/// For the readers of formats that define the scale.
Measurements declare_scale(Measurements measurements) {
    measurements.metadata.scale = measurements.assay.scale;
    return measurements;
}

Measurements parse_text_measurements(const TableText& text, AssayOptions options) {
    const std::string_view bytes = text.bytes.view;
    options.decimal = text.decimal;
    if (!options.reference_genes.empty() || is_well_export(bytes, text.source))
        return declare_scale(parse_delta_ct_measurements({text}, options));
    const MatrixParser parse = find_matrix_parser(bytes);
    Measurements measurements =
        parse != nullptr ? parse(text, options) : parse_matrix(find_table(bytes, text.source), options);
    if (is_series_matrix(bytes)) read_series_metadata(bytes, measurements.metadata);
    return measurements;
}

Measurements read_directory_measurements(const FileSet& files, const AssayOptions& options) {
    if (const size_t matrix_index = find_study_matrix(files, options.sheet); matrix_index != invalid_index) {
        Measurements study = parse_text_measurements(
            {files.read_bytes(matrix_index), files.format_source(matrix_index), options.decimal}, options);
        study.metadata.file_name = get_base_name(files.names()[matrix_index]);
        read_study_metadata(files, study.metadata);
        study.notes.push_back("the matrix is " + study.metadata.file_name);
        append(study.clinical, read_bundled_clinical_tables(files, options.decimal));
        return study;
    }
    std::vector<TableText> plates;
    for (const size_t file : files.find_files([](std::string_view name) {
             return name.ends_with(".txt") || name.ends_with(".csv") || name.ends_with(".tsv");
         })) {
        TableText text{files.read_bytes(file), files.format_source(file), options.decimal};
        if (is_well_export(text.bytes.view, text.source)) plates.push_back(std::move(text));
    }
    if (!plates.empty()) return declare_scale(parse_delta_ct_measurements(plates, options));
    throw InputError(
        "{}: it contains no GDC quantifications, cBioPortal study, CEL files or qPCR plates. Specify a single file; it "
        "contains {}.",
        files.source(), files.names().empty() ? "no file" : format_truncated_list(files.names()));
}
}  // namespace

void AssayOptions::declare_options(Options& options) {
    options.add_flag("samples_in_rows", samples_in_rows, "The matrix has a row for each sample; usually detected");
    options.add_string("row_names", id_column, "The matrix's column that names its rows, if it is not the first");
    options.add_string("sheet", sheet,
                       "The sheet of a workbook, the object in an R file, or a cBioPortal study's matrix");
    options.add_choice("decimal", decimal, {"detect", "point", "comma"}, "The mark before a number's fraction");
    options.add_string("measure", measure, "Of GDC files: tpm or rpm (the default), counts, fpkm, or a column's name");
    options.add_file("sample_sheet", sample_sheet, "GDC's sample sheet, if it is not among the files");
    options.add_file("cdf", cdf, "The chip's layout, if it is not among the CEL files");
    options.add_string_list("reference_genes", reference_genes,
                            "The table holds qPCR Ct values, and these are its references");
    options.add_number("max_ct", max_ct, "The Ct that an undetermined gene gets", {20, 60});
}

Measurements read_measurements(const FileSet& files, const AssayOptions& options) {
    if (is_r_data(files) && options.reference_genes.empty()) return read_r_measurements(files, options);
    if (has_cel_files(files)) return declare_scale(read_cel_measurements(files, options));
    if (has_gdc_quantifications(files)) return declare_scale(read_gdc_measurements(files, options));
    if (!files.is_single_file() && !is_workbook(files)) return read_directory_measurements(files, options);
    Measurements measurements =
        parse_text_measurements(read_table_text(files, options.sheet, options.decimal), options);
    measurements.metadata.file_name = options.sheet.empty() ? get_base_name(files.source()) : options.sheet;
    return measurements;
}

Measurements read_measurements(const InputSource& input, const AssayOptions& options) {
    if (const auto* matrix = std::get_if<MatrixInput>(input.data()))
        if (std::optional<Measurements> copied = copy_plain_matrix(*matrix, input.label(), options))
            return std::move(*copied);
    return read_measurements(FileSet(input), options);
}

Assay read_assay(const InputSource& input, const AssayOptions& options) {
    return read_measurements(input, options).assay;
}
}  // namespace progsig
