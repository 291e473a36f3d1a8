#pragma once
#include "support/data.hpp"

namespace progsig::testing {
struct ProgramResult {
    int exit_code = 0;
    std::string output;
    std::string error_output;  // standard error
};

/// The path of the built program.
[[nodiscard]] std::string get_program_path();
/// The path of a file of the source tree.
[[nodiscard]] std::string get_source_path(const std::string& relative_path);

/// Runs `command` with /bin/sh, and returns its wait status.
[[nodiscard]] int run_shell_command(const std::string& command);

/// Runs the built program in `temporary_directory`, with its `home` subdirectory as PROGSIG_HOME.
[[nodiscard]] ProgramResult run_program(const TemporaryDirectory& temporary_directory, const Names& arguments);
}  // namespace progsig::testing
