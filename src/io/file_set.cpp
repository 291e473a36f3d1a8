#include "io/file_set.hpp"

#include <algorithm>
#include <filesystem>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/limits.hpp"

namespace progsig {
namespace {
size_t get_compression_suffix_length(std::string_view name) {
    for (const std::string_view suffix : {".gz", ".bz2", ".xz", ".zst"})
        if (name.ends_with(suffix)) return suffix.size();
    return 0;
}

Names list_files_recursively(const std::string& directory) {
    namespace fs = std::filesystem;
    Names names;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(directory, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code broken_link;
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (entry->is_regular_file(broken_link))
            names.push_back(entry->path().lexically_relative(directory));
        if (names.size() > max_archive_entries)
            throw InputError("{}: it contains more than the limit of {}.", directory,
                             format_count(max_archive_entries, "file"));
    }
    if (error) throw InputError("{}: cannot be read: {}.", directory, error.message());
    std::sort(names.begin(), names.end());
    return names;
}
}  // namespace

std::string get_base_name(std::string_view path) {
    while (path.ends_with('/')) path.remove_suffix(1);
    path.remove_prefix(path.rfind('/') + 1);
    path.remove_suffix(get_compression_suffix_length(path));
    return std::string(path);
}

FileSet::FileSet(const InputSource& input) : source_(input.label()) {
    if (const InputSource::Data* data = input.data()) {
        has_decimal_points_ = !std::holds_alternative<FileContents>(*data);
        store_entries(read_entries(input));
    } else if (std::error_code error; std::filesystem::is_directory(source_, error)) {
        is_directory_ = true;
        names_ = list_files_recursively(source_);
    } else if (std::optional<FileBytes> mapped = map_plain_file(source_)) {
        names_ = {source_};
        contents_ = {std::move(*mapped)};
    } else {
        store_entries(read_entries(input));
    }
}

FileSet::FileSet(std::string source, std::vector<FileEntry> entries) : source_(std::move(source)) {
    store_entries(std::move(entries));
}

void FileSet::store_entries(std::vector<FileEntry> entries) {
    if (entries.size() > 1)  // macOS adds a ._NAME beside each file
        std::erase_if(entries, [](const FileEntry& entry) { return get_base_name(entry.name).starts_with("._"); });
    if (entries.empty()) entries.emplace_back();
    if (entries.size() == 1 && get_compression_suffix_length(entries[0].name) > 0)
        entries[0].bytes = extract_single_entry(unpack_entries(entries[0].bytes, source_), source_);
    std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    for (FileEntry& entry : entries) {
        names_.push_back(std::move(entry.name));
        contents_.emplace_back(std::move(entry.bytes));
    }
    if (names_.size() == 1) names_.front() = source_;
}

Indices FileSet::find_files(const std::function<bool(std::string_view)>& predicate) const {
    return find_indices(names_.size(),
                        [&](size_t file_index) { return predicate(to_lower_case(get_base_name(names_[file_index]))); });
}

FileBytes FileSet::read_bytes(size_t file_index) const {
    const std::string source = format_source(file_index);
    if (is_directory_) return FileBytes(read_file(source));
    if (is_single_file() || get_compression_suffix_length(names_[file_index]) == 0) return contents_[file_index];
    return FileBytes(extract_single_entry(unpack_entries(contents_[file_index].view, source), source));
}

std::string FileSet::format_source(size_t file_index) const {
    if (is_single_file()) return source_;
    return is_directory_ ? (std::filesystem::path(source_) / names_[file_index]).string()
                         : source_ + ": " + names_[file_index];
}
}  // namespace progsig
