#include "support/program.hpp"

#include <sys/wait.h>

#include <cstdlib>

namespace progsig::testing {
namespace {
std::string quote_shell_argument(const std::string& argument) {
    std::string quoted = "'";
    for (const char character : argument)
        quoted += character == '\'' ? std::string("'\\''") : std::string(1, character);
    return quoted + "'";
}
}  // namespace

std::string get_program_path() {
    return PROGSIG_PROGRAM;
}

std::string get_source_path(const std::string& relative_path) {
    return PROGSIG_SOURCE "/" + relative_path;
}

int run_shell_command(const std::string& command) {
    return std::system(command.c_str());  // NOLINT(bugprone-command-processor)
}

ProgramResult run_program(const TemporaryDirectory& temporary_directory, const Names& arguments) {
    const TemporaryDirectory capture_directory;
    std::string command = "cd " + quote_shell_argument(temporary_directory.get_path()) +
                          " && PROGSIG_HOME=" + quote_shell_argument(temporary_directory.get_path("home")) + " " +
                          quote_shell_argument(get_program_path());
    for (const std::string& argument : arguments) command += " " + quote_shell_argument(argument);
    command += " >" + quote_shell_argument(capture_directory.get_path("out")) + " 2>" +
               quote_shell_argument(capture_directory.get_path("err"));
    const int status = run_shell_command(command);
    return {WEXITSTATUS(status), read_file_text(capture_directory.get_path("out")),
            read_file_text(capture_directory.get_path("err"))};
}
}  // namespace progsig::testing
