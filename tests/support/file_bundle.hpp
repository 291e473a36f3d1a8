#pragma once
#include "io/file_reader.hpp"

namespace progsig {
/// Parses concatenated files, each after a line "@@NAME". Unlike an archive, this format survives fuzzer mutations.
[[nodiscard]] inline std::vector<FileEntry> parse_file_bundle(std::string_view text) {
    std::vector<FileEntry> files;
    while (text.starts_with("@@") && text.find('\n') != std::string_view::npos) {
        const size_t name_end = text.find('\n');
        const size_t end = std::min(text.find("\n@@", name_end), text.size() - 1) + 1;
        files.push_back(
            {std::string(text.substr(2, name_end - 2)), std::string(text.substr(0, end).substr(name_end + 1))});
        text.remove_prefix(end);
    }
    return files;
}
}  // namespace progsig
