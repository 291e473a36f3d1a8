#pragma once
#include "api/progsig.h"
#include "core/errors.hpp"
#include "core/input_source.hpp"
#include "core/results.hpp"

// Copies the C API's structs to the library's types.
namespace progsig {
/// A violated precondition of the C API.
class UsageError : public Error {
    using Error::Error;
};

/// Returns `pointer`. Throws UsageError if it is null.
template <class Value>
Value* require_pointer(Value* pointer, std::string_view parameter) {
    if (pointer == nullptr) throw UsageError("`{}` is null.", parameter);
    return pointer;
}

/// `elements` may be null only if `count` is 0.
template <class Element>
[[nodiscard]] std::span<const Element> make_checked_span(const Element* elements, size_t count,
                                                         std::string_view parameter) {
    return {count == 0 ? elements : require_pointer(elements, parameter), count};
}

/// Borrows the values.
[[nodiscard]] MatrixInput import_matrix(const progsig_matrix& matrix);
[[nodiscard]] Table import_table(const progsig_table& table);
[[nodiscard]] GeneSets import_gene_sets(std::span<const progsig_gene_set> sets);
/// Throws InputError if a table's name is not a valid file name.
[[nodiscard]] Results import_results(const progsig_results& results);
}  // namespace progsig
