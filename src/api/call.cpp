#include "api/call.hpp"

#include <utility>

#include "api/input_conversion.hpp"
#include "api/registry.hpp"
#include "core/progress.hpp"

namespace progsig {
Call::Call(std::string_view command_name, std::string_view settings, const std::string& label)
    : entry_(find_command(command_name, list_api_commands())), settings_(Settings::parse_toml(settings, label)) {}

Call::~Call() {
    cancel();
    if (worker_.joinable()) worker_.join();
}

void Call::require_started(bool expected) const {
    if (worker_.joinable() != expected) throw UsageError("the call has {} been started.", expected ? "not" : "already");
}

void Call::bind_input(const InputBinding& binding) {
    require_started(false);
    settings_.bind_input(binding);
}

void Call::bind_results(Results results) {
    require_started(false);
    common_options_.stored_results = &stored_results_.emplace(std::move(results));
}

void Call::start() {
    require_started(false);
    worker_ = std::thread([this] {
        try {
            run_command();
        } catch (...) {
            failure_ = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        activity_.is_finished = true;
        finished_.notify_all();
    });
}

void Call::run_command() {
    Command common;
    declare_common_flags(common, common_options_);
    common.read_settings(settings_.extract_keys(common.get_keys()));
    resolve_seed(common_options_);
    Command command;
    command.initialise(entry_);
    command.read_settings(settings_);

    CommandOutput output;
    ExecutionContext({common_options_.thread_count, this, stop_source_.get_token()}).run([&] {
        throw_if_cancelled();
        output = command.run_job(common_options_);
    });
    output_ = storage_.export_output(output);
    if (!output.error.empty()) throw InputError("{}", output.error);
}

progsig_progress Call::poll(std::chrono::milliseconds timeout) {
    require_started(true);
    {
        std::unique_lock lock(mutex_);
        finished_.wait_for(lock, timeout, [&] { return activity_.is_finished; });
        polled_activity_ = activity_;
        activity_.messages.clear();
    }
    const auto& [is_finished, label, done, total, messages] = polled_activity_;
    polled_messages_.clear();
    for (const auto& [severity, text] : messages)
        polled_messages_.push_back({severity == Severity::warning ? PROGSIG_WARNING : PROGSIG_NOTE, text.c_str()});
    return {is_finished, label.c_str(), done, total, polled_messages_.size(), polled_messages_.data()};
}

void Call::get_output(const progsig_output*& output) {
    output = &output_;
    require_started(true);
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [&] { return activity_.is_finished; });
    if (failure_) std::rethrow_exception(failure_);
}

void Call::on_progress(std::string_view label, size_t done, size_t total) {
    const std::scoped_lock lock(mutex_);
    activity_.label = label;
    activity_.done = done;
    activity_.total = total;
}

void Call::on_message(Severity severity, std::string_view text) {
    if (common_options_.quiet && severity != Severity::warning) return;
    const std::scoped_lock lock(mutex_);
    activity_.messages.emplace_back(severity, text);
}
}  // namespace progsig
