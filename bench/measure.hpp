#pragma once
#include <algorithm>
#include <ctime>
#include <print>

#include "core/execution_context.hpp"
#include "core/types.hpp"

namespace progsig::bench {
/// Prints the line that bench/run.sh reads: the median CPU time of `run_count` single-threaded calls.
template <class Work>
void measure_cpu_time(Work work, size_t run_count = 3) {
    ExecutionContext context({.thread_count = 1});
    Vector seconds(run_count);
    for (double& elapsed : seconds) {
        const std::clock_t start = std::clock();
        context.run(work);
        elapsed = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    std::ranges::sort(seconds);
    std::print("seconds\t{:.4f}\n", seconds[run_count / 2]);
}
}  // namespace progsig::bench
