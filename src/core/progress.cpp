#include "core/progress.hpp"

#include "core/errors.hpp"
#include "core/execution_state.hpp"

namespace progsig {
namespace {
template <class Call>
void call_monitor(const Call& call) {
    ExecutionContext::State* state = get_execution_state();
    if (state == nullptr || state->config.monitor == nullptr) return;
    const std::scoped_lock lock(state->monitor_mutex);
    call(*state->config.monitor);
}
}  // namespace

void log_message(std::string_view text) {
    call_monitor([&](Monitor& monitor) { monitor.on_message(Severity::note, text); });
}

void log_warning(std::string_view text) {
    call_monitor([&](Monitor& monitor) { monitor.on_message(Severity::warning, text); });
}

void throw_if_cancelled() {
    const ExecutionContext::State* state = get_execution_state();
    if (state != nullptr && state->config.stop_token.stop_requested()) throw Interrupted();
}

Progress::Progress(std::string label, size_t total) : label_(std::move(label)), total_(total) {
    if (ExecutionContext::State* state = get_execution_state()) is_visible_ = state->active_progress_count++ == 0;
    notify_monitor(0);
}

Progress::~Progress() {
    notify_monitor(total_);
    if (ExecutionContext::State* state = get_execution_state()) --state->active_progress_count;
}

void Progress::advance(size_t step_count) {
    notify_monitor(done_ += step_count);
}

void Progress::notify_monitor(size_t done) const {
    if (is_visible_) call_monitor([&](Monitor& monitor) { monitor.on_progress(label_, done, total_); });
}
}  // namespace progsig
