#pragma once
#include "cli/command.hpp"

namespace progsig {
/// Parses the command line and passes the selected command to `run_command`. Throws InputError on invalid usage.
int parse_and_run(int argument_count, const char* const* arguments, const std::string& version,
                  const std::function<void(const Command&, const CommonOptions&)>& run_command);
}  // namespace progsig
