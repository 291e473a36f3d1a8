#pragma once
#include "core/types.hpp"

// Affymetrix files, as specified in "Data File Formats". A cell's index is y * column_count + x.
namespace progsig {
struct CelFile {
    std::string chip;  // empty if the file does not specify it
    size_t column_count = 0;
    size_t row_count = 0;
    Vector intensities;
};
/// Version 3 (text), version 4 (binary) or Command Console.
[[nodiscard]] CelFile parse_cel(std::string_view bytes, const std::string& source);

struct ChipLayout {
    std::string chip;  // specified only in text files
    size_t column_count = 0;
    size_t row_count = 0;
    Names probe_sets;
    std::vector<Indices> cell_indices;  // of each set's perfect-match probes; none is empty
};
/// A CDF file, as text or binary.
[[nodiscard]] ChipLayout parse_cdf(std::string_view bytes, const std::string& source);
}  // namespace progsig
