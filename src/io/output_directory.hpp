#pragma once
#include "core/types.hpp"

namespace progsig {
struct OutputFile {
    std::string path;  // relative to the output directory
    std::string bytes;
};

/// The destination of a command that writes several files.
struct OutputDirectory {
    std::string path;
    std::string command;  // recorded with the files; no other command may replace them, except `run` after `train`
    Names input_paths;    // never replaced
};

/// Throws InputError if `output` is not writable, holds another command's results or an input that would be replaced,
/// or has a file of the user's at one of `planned_paths`. Call it before the computation, to fail early.
void check_output_directory(const OutputDirectory& output, const Names& planned_paths = {});

/// Atomically replaces the files of the command's previous run with `files`; other files are unchanged.
/// Throws as check_output_directory().
void write_output_directory(const OutputDirectory& output, const std::vector<OutputFile>& files);
}  // namespace progsig
