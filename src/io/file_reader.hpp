#pragma once
#include <memory>
#include <optional>

#include "core/input_source.hpp"

namespace progsig {
// All functions here convert UTF-8 or UTF-16 text with a byte-order mark to UTF-8 without one.

/// Reads an input in memory, or a file that is plain, compressed (gzip, bzip2, xz, zstd), or the only entry of a zip or
/// tar archive. Throws InputError if it is unreadable, truncated or exceeds the size limits.
[[nodiscard]] std::string read_file(const InputSource& input);

/// A view of bytes with shared ownership of their storage.
struct FileBytes {
    std::shared_ptr<const void> owner;
    std::string_view view;

    FileBytes() = default;
    explicit FileBytes(std::string bytes);
};
/// Memory-maps a regular file that needs no decompression or decoding; returns std::nullopt for any other file.
[[nodiscard]] std::optional<FileBytes> map_plain_file(const std::string& path);

struct FileEntry {
    std::string name;  // the path inside an archive
    std::string bytes;
};
/// Returns every entry of a zip or tar archive; any other file yields one entry.
[[nodiscard]] std::vector<FileEntry> read_entries(const InputSource& input);
/// Like read_entries, for in-memory `bytes`. `source` labels them in messages.
[[nodiscard]] std::vector<FileEntry> unpack_entries(std::string_view bytes, const std::string& source);
/// Returns the bytes of the only entry. Throws InputError if there are several.
[[nodiscard]] std::string extract_single_entry(std::vector<FileEntry> entries, const std::string& source);
}  // namespace progsig
