#pragma once
#include "core/types.hpp"

// Size limits, far above realistic use. Larger inputs are rejected before processing.
namespace progsig {
inline constexpr size_t max_feature_count = 1'000'000;
inline constexpr size_t max_sample_count = 100'000;
inline constexpr size_t max_file_bytes = size_t{16} << 30U;  // after decompression
inline constexpr size_t max_archive_entries = 100'000;

/// Throws InputError if `bytes` exceeds half of the usable memory; the rest is reserved for computation. Usable memory
/// is the minimum of physical memory, the cgroup limit, RLIMIT_AS and PROGSIG_MEMORY_MB.
void require_memory(double bytes, std::string_view source);
/// Throws InputError if a matrix of this shape exceeds the size limits or the usable memory.
void require_matrix_fits(size_t sample_count, size_t feature_count, std::string_view source);
}  // namespace progsig
