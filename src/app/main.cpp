#include <malloc.h>
#include <sched.h>

#include <csignal>
#include <cstdio>

#include "app/program.hpp"
#include "app/terminal.hpp"
#include "core/errors.hpp"
#include "core/version.hpp"

namespace {
// At load time, OpenBLAS starts a spinning thread for each visible core. None is ever used, so the process is pinned
// to one core until the shared libraries are initialised.
cpu_set_t allowed_cores;

void pin_to_current_core() {
    if (sched_getaffinity(0, sizeof allowed_cores, &allowed_cores) != 0) return;
    cpu_set_t current_core{};
    CPU_SET(sched_getcpu(), &current_core);
    sched_setaffinity(0, sizeof current_core, &current_core);
}
[[gnu::used, gnu::section(".preinit_array")]] void (*const preinit_hook)() = pin_to_current_core;

volatile std::sig_atomic_t stop_signal = SIGINT;
// No stop callback is ever registered, so a request is one lock-free atomic update, which a signal handler may make.
std::stop_source stop_source;

// The first signal requests cancellation, so that the stack unwinds; a second one terminates the process immediately.
void handle_stop_signal(int signal) {
    stop_signal = signal;
    stop_source.request_stop();
    std::signal(signal, SIG_DFL);
}

void run_command(const progsig::Command& command, const progsig::CommonOptions& common_options) {
    progsig::Terminal terminal(common_options.quiet);
    progsig::ExecutionContext context({common_options.thread_count, &terminal, stop_source.get_token()});
    progsig::CommandOutput output;
    context.run([&] { output = command.run_job(common_options); });
    if (!output.error.empty()) throw progsig::InputError("{}", output.error);
    const std::string& text = output.text;
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw progsig::Error("cannot write to standard output");
}

int report_failure(const char* message, int exit_code) {
    std::fprintf(stderr, "progsig: %s\n", message);
    return exit_code;
}
}  // namespace

int main(int argument_count, char** arguments) {
    sched_setaffinity(0, sizeof allowed_cores, &allowed_cores);
    // Refits repeatedly free and allocate matrices of one size; new pages for each would cost 10% of the runtime.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    std::signal(SIGINT, handle_stop_signal);
    std::signal(SIGTERM, handle_stop_signal);
    try {
        return progsig::parse_and_run(argument_count, arguments, "progsig " + std::string(progsig::get_version()),
                                      run_command);
    } catch (const progsig::InputError& error) {
        return report_failure(error.what(), 2);
    } catch (const progsig::Interrupted&) {
        report_failure("stopped; no results were changed", 1);
        return std::raise(stop_signal);  // so that a calling shell script stops too
    } catch (const std::bad_alloc&) {
        return report_failure("out of memory", 1);
    } catch (const std::exception& error) {
        return report_failure(error.what(), 1);
    }
}
