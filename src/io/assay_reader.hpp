#pragma once
#include "io/assay_options.hpp"
#include "io/matrix_metadata.hpp"
#include "io/text_table.hpp"

namespace progsig {
struct Measurements {
    /// The matrix as read: names may be duplicated and values may be `missing`. Its scale is
    /// meaningful only if `metadata.scale` is set.
    Assay assay;
    /// Sample annotations from the same file or directory.
    std::vector<TextTable> clinical;
    Names notes;
    Names warnings;
    MatrixMetadata metadata;
};

/// Reads an input in any supported format (docs/inputs.md). Text columns and known annotation columns
/// (Entrez_Gene_Id, Length, ...) are skipped and listed in the notes.
[[nodiscard]] Measurements read_measurements(const InputSource& input, const AssayOptions& options = {});
class FileSet;
[[nodiscard]] Measurements read_measurements(const FileSet& files, const AssayOptions& options = {});

/// Like read_measurements, but returns only the matrix.
[[nodiscard]] Assay read_assay(const InputSource& input, const AssayOptions& options = {});
}  // namespace progsig
