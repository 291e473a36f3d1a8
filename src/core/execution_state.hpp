#pragma once
#include <atomic>
#include <mutex>

#include "core/execution_context.hpp"

namespace progsig {
struct ExecutionContext::State {
    Config config;
    std::mutex monitor_mutex;
    std::atomic<std::size_t> active_progress_count = 0;
};

/// The state of the context that is bound to the calling thread, or null.
[[nodiscard]] ExecutionContext::State* get_execution_state();
}  // namespace progsig
