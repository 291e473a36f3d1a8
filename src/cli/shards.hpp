#pragma once
#include "cache/cache.hpp"
#include "cli/command.hpp"

namespace progsig {
/// Returns the cache key of a command whose result is fully determined by its flags, seed and input files.
[[nodiscard]] CacheKey make_command_cache_key(const Command& command, const CommonOptions& common_options);
}  // namespace progsig
