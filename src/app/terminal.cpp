#include "app/terminal.hpp"

#include <unistd.h>

#include <print>

#include "core/format.hpp"

namespace progsig {
Terminal::Terminal(bool quiet) : quiet_(quiet), is_bar_enabled_(!quiet && isatty(STDERR_FILENO) != 0) {}

void Terminal::draw_progress_bar(std::string bar) {
    if (bar == bar_) return;
    bar_ = std::move(bar);
    std::print(stderr, "\r\x1b[K{}", bar_);
}

void Terminal::on_progress(std::string_view label, size_t done, size_t total) {
    if (!is_bar_enabled_) return;
    if (done >= total) return draw_progress_bar("");
    constexpr size_t width = 24;
    draw_progress_bar(
        format_text("{:.45} [{:<{}}] {}%", label, std::string(width * done / total, '#'), width, 100 * done / total));
}

void Terminal::on_message(Severity severity, std::string_view text) {
    if (quiet_ && severity != Severity::warning) return;
    const std::string bar = bar_;
    draw_progress_bar("");
    std::print(stderr, "{}{}\n", severity == Severity::warning ? "Warning: " : "", text);
    draw_progress_bar(bar);
}
}  // namespace progsig
