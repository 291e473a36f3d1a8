#include "support/downloads.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "io/output.hpp"
#include "support/file_bundle.hpp"
#include "support/program.hpp"

namespace progsig::testing {
std::string get_seed_path(const std::string& name) {
    return get_source_path("fuzz/seeds/" + name);
}

std::string write_seed_directory(const TemporaryDirectory& temporary_directory, const std::string& name) {
    for (const FileEntry& file : parse_file_bundle(read_file_text(get_seed_path("folders/" + name + ".txt"))))
        write_file(temporary_directory.get_path(name + "/" + file.name), file.bytes);
    return temporary_directory.get_path(name);
}

std::string write_seed_archive(const TemporaryDirectory& temporary_directory, const std::string& name,
                               const std::string& archive_name) {
    const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(), archive_write_free);
    archive_write_set_format_zip(zip.get());
    archive_write_open_filename(zip.get(), temporary_directory.get_path(archive_name).c_str());
    for (const FileEntry& member : parse_file_bundle(read_file_text(get_seed_path("folders/" + name + ".txt")))) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), member.name.c_str());
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_write_header(zip.get(), entry.get());
        archive_write_data(zip.get(), member.bytes.data(), member.bytes.size());
    }
    return temporary_directory.get_path(archive_name);
}
}  // namespace progsig::testing
