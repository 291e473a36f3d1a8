#pragma once
#include "support/data.hpp"

// Test inputs from fuzz/seeds, which has a small file of every format.
namespace progsig::testing {
[[nodiscard]] std::string get_seed_path(const std::string& name);
/// Writes the files of fuzz/seeds/folders/NAME.txt to a directory, and returns its path.
std::string write_seed_directory(const TemporaryDirectory& temporary_directory, const std::string& name);
/// Writes the same files to a zip archive, and returns its path.
std::string write_seed_archive(const TemporaryDirectory& temporary_directory, const std::string& name,
                               const std::string& archive_name);
}  // namespace progsig::testing
