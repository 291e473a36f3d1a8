#pragma once
#include "io/assay_reader.hpp"
#include "io/table_layout.hpp"

namespace progsig {
/// Parses the numbers of a delimited table in parallel. A table with clinical columns is read with samples in rows, and
/// those columns are returned in `Measurements::clinical`.
[[nodiscard]] Measurements parse_matrix(TableLayout table, AssayOptions options);

/// True for the name of a column that describes the rows, such as `Entrez_Gene_Id`, `description` or `Length`.
[[nodiscard]] bool is_feature_annotation_column(std::string_view column);

/// Returns what parse_matrix() would return for the text of `matrix`, without formatting and parsing it. Returns
/// std::nullopt if a name or option makes any column something other than a measurement.
[[nodiscard]] std::optional<Measurements> copy_plain_matrix(const MatrixInput& matrix, const std::string& source,
                                                            const AssayOptions& options);
}  // namespace progsig
