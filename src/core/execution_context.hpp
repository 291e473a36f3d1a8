#pragma once
#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <string_view>

namespace progsig {
enum class Severity { note, warning };

/// Receives progress and messages from the library, which never prints. Calls come from any thread, serialised.
class Monitor {
public:
    virtual ~Monitor() = default;
    /// `done` reaches `total` when the work ends, whether or not it succeeded.
    virtual void on_progress(std::string_view label, std::size_t done, std::size_t total) = 0;
    virtual void on_message(Severity severity, std::string_view text) = 0;
};

/// The threads, monitor and cancellation of one top-level call. Contexts are independent, so several can run at once
/// in one process. A library call outside any context uses all threads, reports nothing and cannot be cancelled.
class ExecutionContext {
public:
    struct Config {
        std::size_t thread_count = 0;  // the maximum; 0 for all available. Results do not depend on it
        Monitor* monitor = nullptr;    // may be null; must outlive the context
        std::stop_token stop_token;    // after a stop request, running work throws Interrupted
    };
    struct State;

    explicit ExecutionContext(Config config);
    ~ExecutionContext();

    /// Calls `work` with this context bound to it and to every task that it starts. Rethrows its exception.
    /// OpenBLAS, whose thread count is process-wide, is single-threaded for the duration.
    void run(const std::function<void()>& work);

private:
    std::unique_ptr<State> state_;
};
}  // namespace progsig
