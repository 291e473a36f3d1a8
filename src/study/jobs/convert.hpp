#pragma once
#include "cohort/load_assay.hpp"
#include "io/file_kind.hpp"

namespace progsig {
struct ConvertRequest {
    InputSource source;
    FileKind kind = FileKind::unknown;  // `unknown` = detect
    AssayInput input{.impute = AssayInput::Missing::keep};

    void declare_options(Options& options);
};

/// Converts a file of any supported format to TSV with one header line: a matrix with features in rows and unchanged
/// values, a clinical table with NA for missing values, or one row per gene, mutation call or gene set member.
[[nodiscard]] std::string convert_file(const ConvertRequest& request, Results& results);
}  // namespace progsig
