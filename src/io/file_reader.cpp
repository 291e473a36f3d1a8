#include "io/file_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <boost/locale/encoding_utf.hpp>

#include <cstring>
#include <filesystem>
#include <memory>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "io/limits.hpp"
#include "io/memory_input.hpp"

namespace progsig {
namespace {
using ArchiveReader = std::unique_ptr<archive, decltype(&archive_read_free)>;

ArchiveReader make_archive_reader() {
    ArchiveReader reader(archive_read_new(), archive_read_free);
    for (const auto enable_support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd, archive_read_support_format_zip, archive_read_support_format_tar,
          archive_read_support_format_empty, archive_read_support_format_raw})
        enable_support(reader.get());
    return reader;
}

[[noreturn]] void throw_corrupt_archive(archive* reader, const std::string& source) {
    const char* reason = archive_error_string(reader);
    throw InputError("{}: the file is corrupt or truncated ({}). Download or save it again.", source,
                     reason != nullptr ? reason : "decompression failed");
}

constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";
constexpr std::string_view utf16_bom = "\xFF\xFE";  // Excel's "Unicode text", and the > of Windows PowerShell

/// Converts text that starts with a byte-order mark to UTF-8 without the mark. Other bytes are returned unchanged.
std::string decode_byte_order_mark(std::string bytes) {
    if (bytes.starts_with(utf8_bom)) return std::move(bytes.erase(0, utf8_bom.size()));
    if (!bytes.starts_with(utf16_bom)) return bytes;
    std::u16string units(bytes.size() / 2 - 1, 0);
    std::memcpy(units.data(), bytes.data() + utf16_bom.size(), 2 * units.size());
    return boost::locale::conv::utf_to_utf<char>(units);
}

// `total_bytes` accumulates over all entries, so that the limit also applies to many small entries.
std::string read_entry_bytes(archive* reader, size_t expected_size, size_t& total_bytes, const std::string& source) {
    std::string bytes;
    bytes.reserve(expected_size);
    const void* block = nullptr;
    size_t size = 0;
    la_int64_t offset = 0;
    for (int status = 0; (status = archive_read_data_block(reader, &block, &size, &offset)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK) throw_corrupt_archive(reader, source);
        throw_if_cancelled();
        total_bytes += size;
        if (total_bytes > max_file_bytes)
            throw InputError("{}: its contents exceed the limit of {} GB.", source, max_file_bytes >> 30U);
        // During reallocation, the old buffer and the doubled buffer are both allocated.
        if (bytes.size() + size > bytes.capacity()) require_memory(2.0 * total_bytes, source);
        if (size > 0) bytes.append(static_cast<const char*>(block), size);
    }
    return bytes;
}

std::vector<FileEntry> read_archive_entries(archive* reader, size_t stored_bytes, const std::string& source) {
    std::vector<FileEntry> entries;
    size_t total_bytes = 0;
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN) throw_corrupt_archive(reader, source);
        const char* path = archive_entry_pathname(entry);
        std::string name = path != nullptr ? path : "";
        if (archive_entry_filetype(entry) != AE_IFREG || name.starts_with("__MACOSX/")) continue;
        if (entries.size() == max_archive_entries)
            throw InputError("{}: it contains more than the limit of {}.", source,
                             format_count(entries.size(), "file"));
        const size_t expected_size = archive_format(reader) == ARCHIVE_FORMAT_RAW ? stored_bytes : 0;
        entries.push_back(
            {std::move(name), decode_byte_order_mark(read_entry_bytes(reader, expected_size, total_bytes, source))});
    }
    return entries;
}

/// Returns 0 unless `path` is a regular file.
size_t get_checked_file_size(const std::string& path) {
    std::error_code status_error;
    const size_t size = std::filesystem::is_regular_file(path, status_error) ? std::filesystem::file_size(path) : 0;
    if (size > max_file_bytes)
        throw InputError("{}: the file exceeds the limit of {} GB.", path, max_file_bytes >> 30U);
    require_memory(static_cast<double>(size), path);
    return size;
}
}  // namespace

FileBytes::FileBytes(std::string bytes) {
    const auto buffer = std::make_shared<const std::string>(std::move(bytes));
    owner = buffer;
    view = *buffer;
}

std::optional<FileBytes> map_plain_file(const std::string& path) {
    const size_t size = get_checked_file_size(path);
    const int descriptor = size == 0 ? -1 : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (start == MAP_FAILED) return std::nullopt;
    FileBytes bytes;
    bytes.owner = std::shared_ptr<void>(start, [size](void* mapped) { munmap(mapped, size); });
    bytes.view = {static_cast<const char*>(start), size};
    if (bytes.view.starts_with(utf8_bom) || bytes.view.starts_with(utf16_bom)) return std::nullopt;
    const ArchiveReader reader = make_archive_reader();
    archive_entry* entry = nullptr;
    const bool is_plain = archive_read_open_memory(reader.get(), start, size) == ARCHIVE_OK &&
                          archive_filter_count(reader.get()) == 1 &&
                          archive_read_next_header(reader.get(), &entry) == ARCHIVE_OK &&
                          archive_format(reader.get()) == ARCHIVE_FORMAT_RAW;
    return is_plain ? std::optional(std::move(bytes)) : std::nullopt;
}

std::vector<FileEntry> read_entries(const InputSource& input) {
    const std::string& path = input.label();
    if (const auto* contents = std::get_if<FileContents>(input.data())) return unpack_entries(contents->bytes, path);
    if (input.data() != nullptr) {
        std::vector<FileEntry> entries(1);
        entries.front().bytes = format_memory_input(input);
        return entries;
    }
    std::error_code status_error;
    if (std::filesystem::is_directory(path, status_error))
        throw InputError("{}: this is a directory; specify a file.", path);
    const size_t size = get_checked_file_size(path);
    const ArchiveReader reader = make_archive_reader();
    if (archive_read_open_filename(reader.get(), path.c_str(), size_t{1} << 16U) != ARCHIVE_OK) {
        const int error = archive_errno(reader.get());
        if (error == ENOENT || error == EACCES) throw InputError("{}: cannot be read: {}.", path, std::strerror(error));
        throw_corrupt_archive(reader.get(), path);
    }
    return read_archive_entries(reader.get(), size, path);
}

std::vector<FileEntry> unpack_entries(std::string_view bytes, const std::string& source) {
    const ArchiveReader reader = make_archive_reader();
    if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
        throw_corrupt_archive(reader.get(), source);
    return read_archive_entries(reader.get(), bytes.size(), source);
}

std::string extract_single_entry(std::vector<FileEntry> entries, const std::string& source) {
    if (entries.size() > 1)
        throw InputError("{}: this archive contains several files ({}). Extract it and specify the file to read.",
                         source, format_truncated_list(get_names(entries)));
    return entries.empty() ? std::string() : std::move(entries.front().bytes);
}

std::string read_file(const InputSource& input) {
    return extract_single_entry(read_entries(input), input.label());
}
}  // namespace progsig
