#pragma once
#include <functional>

#include "core/types.hpp"

namespace progsig {
/// Runs task(0) ... task(count - 1), starting them in that order, and may be nested. Results are independent of the
/// thread count provided that each task writes its own element and the caller reduces the elements in order.
/// If tasks throw, the exception with the lowest index is rethrown. Throws Interrupted after a stop request.
void parallel_for(size_t count, const std::function<void(size_t)>& task);

/// Like parallel_for, over [begin, end) ranges of `block_size` items, for items too cheap to be separate tasks.
void parallel_for_blocks(size_t count, size_t block_size, const std::function<void(size_t begin, size_t end)>& task);

/// Returns function(0) ... function(count - 1), in order. The result type must not be bool.
template <class Function>
[[nodiscard]] auto parallel_map(size_t count, Function function) {
    std::vector<decltype(function(size_t{}))> results(count);
    parallel_for(count, [&](size_t i) { results[i] = function(i); });
    return results;
}
}  // namespace progsig
