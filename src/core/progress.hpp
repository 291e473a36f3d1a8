#pragma once
#include <atomic>

#include "core/types.hpp"

// Reporting and cancellation, through the ExecutionContext that is bound to the calling thread.
namespace progsig {
/// Each sends one line to the monitor. Text for the report belongs in Results instead.
void log_message(std::string_view text);
void log_warning(std::string_view text);

/// Throws Interrupted after a stop request.
/// parallel_for calls this before each task; a long serial loop must call it explicitly.
void throw_if_cancelled();

/// Reports the progress of `total` steps. Only the outermost instance is displayed.
class Progress {
public:
    Progress(std::string label, size_t total);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    void advance(size_t step_count = 1);

private:
    void notify_monitor(size_t done) const;

    std::string label_;
    size_t total_;
    std::atomic<size_t> done_ = 0;
    bool is_visible_ = false;
};
}  // namespace progsig
