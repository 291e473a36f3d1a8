#pragma once
#include "core/types.hpp"

namespace progsig {
/// Returns a file stem for a figure that is not in `existing_names`. Keeps letters of any script, digits and dashes,
/// in lower case so that names stay distinct on case-insensitive file systems.
[[nodiscard]] std::string make_figure_file_name(std::string_view name, const Names& existing_names);
}  // namespace progsig
