#include "core/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "core/blas_threads.hpp"
#include "core/execution_state.hpp"
#include "core/progress.hpp"

// Defined under ThreadSanitizer, which cannot observe task starts and joins inside TBB's prebuilt library.
extern "C" [[gnu::weak]] void __tsan_release(void*);  // NOLINT(*-reserved-identifier,*-identifier-naming)
extern "C" [[gnu::weak]] void __tsan_acquire(void*);  // NOLINT(*-reserved-identifier,*-identifier-naming)

namespace progsig {
namespace {
/// Declares a happens-before edge to ThreadSanitizer: writes before release() are visible after acquire().
struct TsanSyncPoint {
    void release() {
        if (__tsan_release != nullptr) __tsan_release(this);
    }
    void acquire() {
        if (__tsan_acquire != nullptr) __tsan_acquire(this);
    }
};

thread_local ExecutionContext::State* bound_state = nullptr;

/// Calls `work` with `state` bound to the thread, and returns its exception, if any. None may reach TBB, whose shared
/// library can have another C++ runtime.
template <class Work>
std::exception_ptr call_with_state(ExecutionContext::State* state, const Work& work) {
    ExecutionContext::State* const outer_state = std::exchange(bound_state, state);
    std::exception_ptr failure;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    bound_state = outer_state;
    return failure;
}
}  // namespace

ExecutionContext::State* get_execution_state() {
    return bound_state;
}

ExecutionContext::ExecutionContext(Config config) : state_(std::make_unique<State>(std::move(config))) {}

ExecutionContext::~ExecutionContext() = default;

void ExecutionContext::run(const std::function<void()>& work) {
    const SerialBlasScope serial_blas;
    const size_t available_count = tbb::info::default_concurrency();
    const size_t requested_count = state_->config.thread_count;
    tbb::task_arena arena(
        static_cast<int>(requested_count == 0 ? available_count : std::min(requested_count, available_count)));
    std::exception_ptr failure;
    arena.execute([&] { failure = call_with_state(state_.get(), work); });
    if (failure) std::rethrow_exception(failure);
}

void parallel_for(size_t count, const std::function<void(size_t)>& task) {
    ExecutionContext::State* const state = bound_state;
    std::atomic<size_t> next_index = 0;
    std::atomic<size_t> first_failed_index = invalid_index;
    std::exception_ptr failure;
    std::mutex failure_mutex;
    TsanSyncPoint started;
    TsanSyncPoint finished;
    const auto run_next_task = [&] {
        const size_t i = next_index++;
        if (i > first_failed_index) return;
        std::exception_ptr task_failure = call_with_state(state, [&] {
            throw_if_cancelled();
            task(i);
        });
        if (!task_failure) return;
        const std::scoped_lock lock(failure_mutex);
        if (i < first_failed_index) {
            first_failed_index = i;
            failure = std::move(task_failure);
        }
    };
    const auto run_annotated_task = [&](size_t) {
        started.acquire();
        run_next_task();
        finished.release();
    };
    started.release();
    tbb::parallel_for(size_t{0}, count, run_annotated_task, tbb::simple_partitioner());
    finished.acquire();
    if (failure) std::rethrow_exception(failure);
}

void parallel_for_blocks(size_t count, size_t block_size, const std::function<void(size_t, size_t)>& task) {
    parallel_for((count + block_size - 1) / block_size,
                 [&](size_t i) { task(i * block_size, std::min(count, (i + 1) * block_size)); });
}
}  // namespace progsig
