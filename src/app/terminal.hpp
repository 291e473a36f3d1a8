#pragma once
#include <string>

#include "core/execution_context.hpp"

namespace progsig {
/// Prints the library's messages to standard error during its lifetime, with a progress bar if that is a terminal.
class Terminal : public Monitor {
public:
    explicit Terminal(bool quiet);
    void on_progress(std::string_view label, size_t done, size_t total) override;
    void on_message(Severity severity, std::string_view text) override;

private:
    void draw_progress_bar(std::string bar);

    bool quiet_;
    bool is_bar_enabled_;
    std::string bar_;
};
}  // namespace progsig
