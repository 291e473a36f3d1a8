#pragma once
#include <functional>

#include "io/file_reader.hpp"

namespace progsig {
/// The files of an input: a single file, an archive's entries, or a directory tree. Downloads use all three forms.
class FileSet {
public:
    explicit FileSet(const InputSource& input);
    /// Wraps in-memory archive entries or a single in-memory file.
    FileSet(std::string source, std::vector<FileEntry> entries);

    [[nodiscard]] const std::string& source() const { return source_; }
    /// Sorted paths relative to the directory or archive.
    [[nodiscard]] const Names& names() const { return names_; }
    [[nodiscard]] bool is_single_file() const { return !is_directory_ && names_.size() == 1; }
    /// True if the text was formatted from a matrix or table in memory, so that its decimal separator is known.
    [[nodiscard]] bool has_decimal_points() const { return has_decimal_points_; }
    /// Returns the indices of the files whose lower-case base name (get_base_name) satisfies `predicate`.
    [[nodiscard]] Indices find_files(const std::function<bool(std::string_view)>& predicate) const;
    /// Returns the decompressed bytes of a file. Thread-safe.
    [[nodiscard]] FileBytes read_bytes(size_t file_index) const;
    /// Returns the label of a file for messages.
    [[nodiscard]] std::string format_source(size_t file_index) const;

private:
    void store_entries(std::vector<FileEntry> entries);

    std::string source_;
    bool is_directory_ = false;
    bool has_decimal_points_ = false;
    Names names_;
    std::vector<FileBytes> contents_;
};

/// Returns the file name without directories and without a compression suffix such as .gz.
[[nodiscard]] std::string get_base_name(std::string_view path);
}  // namespace progsig
