#pragma once
#include "core/input_source.hpp"
#include "learn/signature.hpp"

// model.json, as docs/model-file.md describes it.
namespace progsig {
inline constexpr int model_format_version = 1;

/// Returns the JSON text. Numbers round-trip exactly.
[[nodiscard]] std::string format_model(const Signature& signature);
/// Validates every field that scoring depends on. Throws an InputError that names `source` and the violation.
[[nodiscard]] Signature parse_model(std::string_view text, const std::string& source);
/// Reads and parses `input`. Throws InputError if it is unreadable or invalid.
[[nodiscard]] Signature read_model(const InputSource& input);
}  // namespace progsig
