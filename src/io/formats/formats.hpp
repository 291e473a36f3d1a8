#pragma once
#include "io/assay_reader.hpp"
#include "io/file_set.hpp"
#include "io/table_layout.hpp"

// The formats of portals and instruments. read_measurements, read_clinical and read_text_table choose among them.
// All throw InputError.
namespace progsig {
/// A table from any file format, converted to delimited text so that all formats share one parser.
struct TableText {
    FileBytes bytes;
    std::string source;
    Decimal decimal = Decimal::detect;  // set by the user or defined by the format
};
/// From a text file, a sheet of a workbook, or a data frame or matrix in an R file.
[[nodiscard]] TableText read_table_text(const FileSet& files, const std::string& sheet, Decimal decimal);

using MatrixParser = Measurements (*)(const TableText&, const AssayOptions&);
/// Returns the parser of the format of `text` (matrix_formats.cpp), or null for a plain table.
[[nodiscard]] MatrixParser find_matrix_parser(std::string_view text);

// Office Open XML workbooks (ECMA-376, part 1, section 18).
[[nodiscard]] bool is_workbook(const FileSet& files);
/// Preserves row numbers and formats dates as YYYY-MM-DD. An empty `sheet` selects the first visible sheet.
[[nodiscard]] TableText read_workbook_text(const FileSet& files, const std::string& sheet);

// R files. `object` is a name, or names joined by $; it may be empty if the file contains one table.
[[nodiscard]] bool is_r_data(const FileSet& files);
/// The names of its matrices, data frames, ExpressionSets, SummarizedExperiments and DGELists, those in lists included.
[[nodiscard]] Names list_r_tables(const FileSet& files);
/// True if `object` is a numeric matrix or a container of one.
[[nodiscard]] bool is_r_matrix(const FileSet& files, const std::string& object);
/// For an ExpressionSet, SummarizedExperiment or DGEList, returns the sample table.
[[nodiscard]] TableText read_r_table_text(const FileSet& files, const std::string& object);
[[nodiscard]] Measurements read_r_measurements(const FileSet& files, const AssayOptions& options);

// GEO.
[[nodiscard]] bool is_series_matrix(std::string_view text);
/// Accession, title, source name and a column for each key of the characteristics.
[[nodiscard]] TextTable parse_series_samples(std::string_view text, const std::string& source);
/// The platform's table in an annotation or SOFT file; empty for any other text.
[[nodiscard]] std::vector<Line> extract_platform_lines(std::string_view text, const std::string& source);

// GSEA's CLS. Its GCT (1.2 and 1.3) is a matrix format.
[[nodiscard]] bool is_cls(std::string_view text);
[[nodiscard]] TextTable parse_cls_table(std::string_view text, const std::string& source);

// The Genomic Data Commons.
/// STAR counts, miRNA or isoform quantifications: a file for each sample.
[[nodiscard]] bool has_gdc_quantifications(const FileSet& files);
[[nodiscard]] Measurements read_gdc_measurements(const FileSet& files, const AssayOptions& options);
[[nodiscard]] bool is_gdc_sample_sheet(const TextTable& table);
/// Collapses GDC clinical and follow-up tables to one row per case. Other tables are returned unchanged.
[[nodiscard]] TextTable collapse_rows_by_case(TextTable table);

// cBioPortal studies, and the clinical tables of cBioPortal and GDC downloads.
/// These two take a file's name in lower case.
[[nodiscard]] bool is_study_expression_file_name(std::string_view name);
[[nodiscard]] bool is_clinical_file_name(std::string_view name);
/// Returns the index of the study's matrix file, or `invalid_index`. `requested` is a substring of its name.
[[nodiscard]] size_t find_study_matrix(const FileSet& files, const std::string& requested);
/// Returns the tables in the order samples, patients, follow-up.
[[nodiscard]] std::vector<TextTable> read_bundled_clinical_tables(const FileSet& files, Decimal decimal);

// qPCR. A value is the mean Ct of the reference genes minus the gene's Ct, which is log2 of their expression ratio
// (Livak and Schmittgen 2001).
/// True for an instrument export with one row per well.
[[nodiscard]] bool is_well_export(std::string_view text, const std::string& source);
/// Parses instrument exports or sample-by-gene tables. Wells with the same sample and gene are replicates.
[[nodiscard]] Measurements parse_delta_ct_measurements(const std::vector<TableText>& plates,
                                                       const AssayOptions& options);

// Affymetrix.
[[nodiscard]] bool has_cel_files(const FileSet& files);
[[nodiscard]] Measurements read_cel_measurements(const FileSet& files, const AssayOptions& options);
}  // namespace progsig
