#include "io/formats/formats.hpp"

// One line per text format of a matrix: the function that recognises it, and its parser.
// clang-format off
#define PROGSIG_READERS(READER) \
    READER(is_series_matrix, parse_series_measurements) \
    READER(is_gct, parse_gct_measurements) \
    // end of the list
// clang-format on

namespace progsig {
#define PROGSIG_DECLARE_READER(matches, parse) \
    bool matches(std::string_view);            \
    Measurements parse(const TableText&, const AssayOptions&);
PROGSIG_READERS(PROGSIG_DECLARE_READER)

MatrixParser find_matrix_parser(std::string_view text) {
#define PROGSIG_TRY_READER(matches, parse) \
    if (matches(text)) return parse;
    PROGSIG_READERS(PROGSIG_TRY_READER)
    return nullptr;
}
}  // namespace progsig
