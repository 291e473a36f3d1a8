#pragma once
#include <optional>

#include "core/assay.hpp"

namespace progsig {
class FileSet;

/// What an input states about its matrix, apart from the names and values.
struct MatrixMetadata {
    std::string file_name;       // without directories; the sheet or R object instead, if one was requested
    std::string measure;         // the label of the value columns, such as normalized_count
    std::optional<Scale> scale;  // if the format defines it
    bool is_array = false;       // the values are intensities, so whole numbers are not read counts
    std::string platform;        // a GEO accession such as GPL570
    bool has_samples_in_rows = false;
};

/// Reads the platform and the assay type from the header of a GEO series matrix.
void read_series_metadata(std::string_view text, MatrixMetadata& metadata);
/// Reads the data type from the cBioPortal meta file that names `metadata.file_name`, if `files` contains one.
void read_study_metadata(const FileSet& files, MatrixMetadata& metadata);
/// Returns the GEO platform that an annotation declares in its header, or else in its file name; empty if neither does.
[[nodiscard]] std::string find_annotation_platform(std::string_view text, std::string_view file_name);
}  // namespace progsig
