#pragma once
#include "core/input_source.hpp"

// Options for reading a matrix. docs/inputs.md describes the formats.
namespace progsig {
class Options;

/// The decimal separator. The other character, or a space, may be the thousands separator.
enum class Decimal { detect, point, comma };

/// tidy: converts IDs (Ensembl, Entrez, `symbol|entrez`) to symbols and restores names altered by R or a spreadsheet.
/// current: also converts aliases and retired symbols to current symbols.
enum class GeneNameMode { tidy, current, as_given };

struct AssayOptions {
    bool samples_in_rows = false;  // if false, the orientation is detected
    std::string id_column;         // column of row names; empty selects the first suitable column
    Names excluded_columns;        // columns that contain no measurements
    std::string sheet;             // workbook sheet, object in an R file, or matrix in a cBioPortal study
    Decimal decimal = Decimal::detect;
    std::string measure;       // for formats with several measures: "counts", "tpm", ...
    InputSource sample_sheet;  // GDC sample sheet; if empty, it is looked up among the input files
    InputSource cdf;           // CDF for CEL files; if empty, it is looked up among the input files
    Names reference_genes;     // if not empty, the table is read as qPCR Ct values
    double max_ct = 40;        // cycles; assigned to an undetermined gene
    // For a table that contains both clinical and gene columns.
    std::string sample_column;
    Names clinical_columns;  // in addition to those detected by name

    void declare_options(Options& options);
};
}  // namespace progsig
