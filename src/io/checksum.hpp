#pragma once
#include "core/input_source.hpp"

namespace progsig {
/// Returns the digest in lower-case hexadecimal.
[[nodiscard]] std::string compute_sha256(std::string_view bytes);
/// Hashes a file's stored bytes; for a directory, hashes the list of its files' names and digests. For an input in
/// memory, hashes its contents but not its label; the digest of a matrix does not depend on its strides.
[[nodiscard]] std::string compute_input_sha256(const InputSource& input);
}  // namespace progsig
