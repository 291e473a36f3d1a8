#pragma once
#include "core/types.hpp"

namespace progsig {
// Formats names from the result tables as display labels.

/// "Age" for "age", "TMB" for "tmb". A first word that is not all lower-case letters ("mRNA", "p53") is unchanged.
[[nodiscard]] std::string to_sentence_case(std::string_view text);
/// "Disease-free survival" for "dfs", and so on; "Survival" for an unrecognised `endpoint`.
[[nodiscard]] std::string format_endpoint_name(std::string_view endpoint);
/// Strips the collection prefix from a gene set name and replaces underscores with spaces, so that it can wrap.
[[nodiscard]] std::string format_gene_set_name(std::string name);
}  // namespace progsig
