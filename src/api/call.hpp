#pragma once
#include <condition_variable>
#include <mutex>
#include <thread>

#include "api/output_storage.hpp"
#include "core/execution_context.hpp"

namespace progsig {
/// One command, run on its own thread in its own ExecutionContext. progsig.h documents the operations.
/// They throw UsageError in the wrong state.
class Call : private Monitor {
public:
    Call(std::string_view command_name, std::string_view settings, const std::string& label);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    /// Cancels the work, and joins its thread.
    ~Call() override;

    void bind_input(const InputBinding& binding);
    void bind_results(Results results);
    void start();
    [[nodiscard]] progsig_progress poll(std::chrono::milliseconds timeout);
    void cancel() { stop_source_.request_stop(); }
    /// Waits for the work, sets `output`, and then rethrows the work's exception, if any.
    void get_output(const progsig_output*& output);

private:
    struct Activity {
        bool is_finished = false;
        std::string label;
        size_t done = 0;
        size_t total = 0;
        std::vector<std::pair<Severity, std::string>> messages;
    };

    void require_started(bool expected) const;
    void run_command();
    void on_progress(std::string_view label, size_t done, size_t total) override;
    void on_message(Severity severity, std::string_view text) override;

    CommandEntry entry_;
    Settings settings_;
    CommonOptions common_options_{.returns_results = true};
    std::optional<Results> stored_results_;
    std::stop_source stop_source_;

    std::mutex mutex_;
    std::condition_variable finished_;
    Activity activity_;  // guarded by mutex_
    Activity polled_activity_;
    std::vector<progsig_message> polled_messages_;

    // Written by the worker, and read only after it has finished.
    OutputStorage storage_;
    progsig_output output_{.text = "", .main_table = ""};
    std::exception_ptr failure_;

    std::thread worker_;
};
}  // namespace progsig
