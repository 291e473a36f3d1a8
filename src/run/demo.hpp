#pragma once
#include "core/types.hpp"

namespace progsig {
/// Writes the simulated data and the study file of assets/demos/NAME.toml to `output_directory`. Returns the study's
/// path. A demo file is the start of a study file, followed by a final table [simulate] with the simulator's options.
[[nodiscard]] std::string write_demo_study(const std::string& name, const std::string& output_directory,
                                           std::uint64_t seed);
}  // namespace progsig
