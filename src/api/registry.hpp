#pragma once
#include "cli/command.hpp"

namespace progsig {
/// The program's commands, followed by those that render results and models that the caller has stored.
[[nodiscard]] std::vector<CommandEntry> list_api_commands();

/// The tables of progsig_list_commands() and progsig_list_options().
[[nodiscard]] Table make_command_table();
[[nodiscard]] Table make_option_table(const CommandEntry& entry);
}  // namespace progsig
