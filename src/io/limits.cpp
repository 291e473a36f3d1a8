#include "io/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace progsig {
namespace {
size_t get_usable_memory() {
    static const size_t system_limit = [] {
        size_t min_bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
        for (const char* limit_path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
            if (size_t cgroup_limit = 0; std::ifstream(limit_path) >> cgroup_limit)
                min_bytes = std::min(min_bytes, cgroup_limit);
        const char* const setting = std::getenv("PROGSIG_MEMORY_MB");
        const double configured_bytes = setting == nullptr ? 0 : 1e6 * std::strtod(setting, nullptr);
        return configured_bytes > 0 && configured_bytes < min_bytes ? static_cast<size_t>(configured_bytes) : min_bytes;
    }();
    rlimit process_limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &process_limit);
    return std::min<size_t>(system_limit, process_limit.rlim_cur);
}
}  // namespace

void require_memory(double bytes, std::string_view source) {
    const auto usable = static_cast<double>(get_usable_memory());
    if (2 * bytes > usable)
        throw InputError(
            "{}: this needs at least {:.0f} MB of memory, and {:.0f} MB are available. Use less data or a machine with "
            "more memory.",
            source, 2 * bytes / 1e6, usable / 1e6);
}

void require_matrix_fits(size_t sample_count, size_t feature_count, std::string_view source) {
    if (sample_count > max_sample_count || feature_count > max_feature_count)
        throw InputError("{}: {} and {} exceed the limits of {} and {}.", source, format_count(sample_count, "sample"),
                         format_count(feature_count, "feature"), format_count(max_sample_count, "sample"),
                         format_count(max_feature_count, "feature"));
    require_memory(static_cast<double>(sample_count * feature_count * sizeof(double)), source);
}
}  // namespace progsig
