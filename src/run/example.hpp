#pragma once
#include "core/types.hpp"

namespace progsig {
/// Writes the study file of a real example, and its tables from the `example_*` resources, to `output_directory`.
/// Returns the study's path. Throws InputError, naming the install command, if the resources are not installed.
[[nodiscard]] std::string write_example_study(const std::string& name, const std::string& output_directory);
}  // namespace progsig
