#include "core/execution_context.hpp"

#include <cblas.h>

#include <latch>
#include <set>
#include <thread>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "support/data.hpp"

namespace progsig {
namespace {
struct RecordingMonitor : Monitor {
    void on_progress(std::string_view label, size_t /*done*/, size_t /*total*/) override { labels.emplace(label); }
    void on_message(Severity severity, std::string_view text) override {
        (severity == Severity::warning ? warnings : notes).emplace_back(text);
    }

    std::set<std::string> labels;
    Names notes;
    Names warnings;
};

TEST(ExecutionContext, KeepsMessagesProgressAndCancellationOfConcurrentCallsApart) {
    RecordingMonitor cancelled_monitor;
    RecordingMonitor completed_monitor;
    const std::stop_source stop_source;
    std::latch both_started(2);
    std::latch stop_requested(1);
    std::jthread cancelled_call([&] {
        ExecutionContext context({.monitor = &cancelled_monitor, .stop_token = stop_source.get_token()});
        const auto work = [&] {
            const Progress progress("cancelled", 1);
            log_warning("first");
            both_started.arrive_and_wait();
            std::stop_source(stop_source).request_stop();
            stop_requested.count_down();
            parallel_for(10, [](size_t) { log_message("unreachable"); });
        };
        EXPECT_THROW(context.run(work), Interrupted);
    });
    ExecutionContext({.monitor = &completed_monitor}).run([&] {
        const Progress progress("completed", 1);
        both_started.arrive_and_wait();
        stop_requested.wait();
        parallel_for(20, [](size_t) { parallel_for(5, [](size_t) { log_message("second"); }); });
    });
    cancelled_call.join();

    EXPECT_THAT(cancelled_monitor.labels, ::testing::ElementsAre("cancelled"));
    EXPECT_EQ(cancelled_monitor.warnings, Names{"first"});
    EXPECT_EQ(cancelled_monitor.notes, Names{});
    EXPECT_THAT(completed_monitor.labels, ::testing::ElementsAre("completed"));
    EXPECT_EQ(completed_monitor.notes, Names(100, "second"));
}

TEST(ExecutionContext, RunsEveryTaskOnCallingThreadIfThreadCountIsOne) {
    std::vector<std::thread::id> thread_ids;
    ExecutionContext({.thread_count = 1}).run([&] {
        thread_ids = parallel_map(10000, [](size_t) { return std::this_thread::get_id(); });
    });
    EXPECT_EQ(thread_ids, std::vector(10000, std::this_thread::get_id()));
}

TEST(ExecutionContext, HoldsBlasAtOneThreadAndRestoresHostSetting) {
    openblas_set_num_threads(2);
    const int host_thread_count = openblas_get_num_threads();
    ExecutionContext({}).run([] { EXPECT_EQ(openblas_get_num_threads(), 1); });
    EXPECT_EQ(openblas_get_num_threads(), host_thread_count);
}
}  // namespace
}  // namespace progsig
