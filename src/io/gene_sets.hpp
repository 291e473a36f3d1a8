#pragma once
#include "core/assay.hpp"
#include "core/input_source.hpp"

namespace progsig {
/// Reads a GMT file (one set per line: name, optional description, genes), a table with one row per set and gene, or a
/// named list in an R file. Genes are unique within a set. For a resource, `layout` comes from the catalogue and
/// bypasses detection.
[[nodiscard]] GeneSets read_gene_sets(const InputSource& input, std::string_view layout = {});
[[nodiscard]] GeneSets parse_gene_sets(std::string_view text, const std::string& source);

/// Reads genes listed one per line, on a single line, or in a table's gene column. Returns distinct genes in file
/// order.
[[nodiscard]] Names read_gene_list(const InputSource& input);
[[nodiscard]] Names parse_gene_list(std::string_view text, const std::string& source);
}  // namespace progsig
