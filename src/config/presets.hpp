#pragma once
#include "core/types.hpp"

namespace progsig {
// Built-in study files. `kind` is "recipe", "demo" or "example", and the files are assets/KINDs/NAME.toml.

[[nodiscard]] Names list_preset_names(std::string_view kind);
/// `name` is case-insensitive. For an unknown name, throws an InputError that suggests the closest match.
[[nodiscard]] std::string_view get_preset_text(std::string_view kind, std::string_view name);
}  // namespace progsig
