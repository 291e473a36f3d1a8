#pragma once
#include "core/input_source.hpp"

namespace progsig {
/// Returns the bytes of the file that is equivalent to an input in memory: TSV whose numbers round-trip exactly for a
/// matrix or table, and GMT for gene sets.
[[nodiscard]] std::string format_memory_input(const InputSource& input);
}  // namespace progsig
