#pragma once
#include "core/types.hpp"

// The vocabulary in assets/matrix-terms.tsv.
namespace progsig {
/// Returns the terms of `category`. Throws std::logic_error if there is no such category.
[[nodiscard]] const Names& get_matrix_terms(std::string_view category);
/// True if the lower-case `token` is a term of `category`, or starts with a term that ends in `*`.
[[nodiscard]] bool is_matrix_term(std::string_view category, std::string_view token);
[[nodiscard]] bool has_matrix_term(std::string_view category, const Names& tokens);
}  // namespace progsig
