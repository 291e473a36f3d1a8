#include "stats/fast_order.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

namespace progsig {
// Each value becomes a 64-bit key with the same ordering, whose lowest bits are replaced by the value's index.
// Values that differ only in those bits become adjacent, and a second pass sorts them.
Indices argsort_descending_simd(Values x) {
    const std::uint64_t index_mask = std::bit_ceil(x.size()) - 1;
    std::vector<std::uint64_t> keys(x.size());
    for (size_t i = 0; i < x.size(); ++i) {
        const auto bits = std::bit_cast<std::uint64_t>(x[i] + 0.0);  // the sum turns -0 into +0
        const std::uint64_t flip_mask = ((bits >> 63U) - 1) >> 1U;
        keys[i] = ((bits ^ flip_mask) & ~index_mask) | i;
    }
    thread_local const hwy::Sorter sorter;
    sorter(keys.data(), keys.size(), hwy::SortAscending());

    Indices order(x.size());
    for (size_t i = 0; i < x.size(); ++i) order[i] = keys[i] & index_mask;
    for (size_t i = 1; i < x.size(); ++i) {
        if (!(x[order[i]] > x[order[i - 1]])) continue;
        const auto first = std::lower_bound(keys.begin(), keys.end(), keys[i] & ~index_mask);
        const auto last = std::upper_bound(first, keys.end(), keys[i] | index_mask);
        std::stable_sort(order.begin() + (first - keys.begin()), order.begin() + (last - keys.begin()),
                         [&](size_t a, size_t b) { return x[a] > x[b]; });
    }
    return order;
}
}  // namespace progsig
