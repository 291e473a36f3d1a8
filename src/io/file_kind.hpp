#pragma once
#include "io/assay_reader.hpp"

namespace progsig {
enum class FileKind {
    unknown,
    matrix,  // with or without clinical columns
    clinical,
    gene_sets,
    gene_annotation,
    mutations,
    platform,      // a GEO platform's probes and their genes
    sample_sheet,  // GDC sample sheet
    chip_layout,
};
/// Detects the content type of a file, directory or archive from its name and first rows. Never returns `unknown`: a
/// table is a matrix if most of its columns are measurements, and clinical otherwise.
[[nodiscard]] FileKind detect_file_kind(const FileSet& files, const AssayOptions& options = {});
}  // namespace progsig
