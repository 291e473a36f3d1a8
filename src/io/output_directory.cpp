#include "io/output_directory.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <set>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/output.hpp"

namespace progsig {
namespace {
namespace fs = std::filesystem;
using PathSet = std::set<fs::path>;

/// Names the command that wrote the directory, then its files, which are the only ones that a later run may replace.
constexpr const char* manifest_name = ".progsig-files";
constexpr std::string_view command_prefix = "# command: ";

struct OutputManifest {
    std::string command;
    PathSet files;  // those that still exist
};

bool is_within(const fs::path& path, const fs::path& directory) {
    const fs::path relative = path.lexically_relative(directory);
    return !relative.empty() && *relative.begin() != "..";
}

OutputManifest read_output_manifest(const fs::path& directory) {
    OutputManifest manifest;
    std::ifstream stream(directory / manifest_name);
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with(command_prefix))
            manifest.command = line.substr(command_prefix.size());
        else if (is_within(fs::weakly_canonical(directory / line), directory) && fs::is_regular_file(directory / line))
            manifest.files.insert(line);
    }
    return manifest;
}

bool is_visible_result(const fs::path& name) {
    return !name.string().starts_with('.');
}

void require_same_command(const OutputDirectory& output, const OutputManifest& previous) {
    // `run` continues `train`: it reuses the cache and rewrites each of its files.
    if (previous.command.empty() || previous.command == output.command ||
        (previous.command == "train" && output.command == "run") ||
        std::ranges::none_of(previous.files, is_visible_result))
        return;
    throw InputError(
        "{} holds the results of 'progsig {}', which 'progsig {}' would replace. Name another directory, or "
        "delete those results.",
        output.path, previous.command, output.command);
}

/// Where the manifest names no command, the top-level files identify it: each must be written again.
void require_same_top_level_files(const OutputDirectory& output, const OutputManifest& previous, const Names& paths) {
    for (const fs::path& name : previous.files)
        if (!name.has_parent_path() && is_visible_result(name) && !std::ranges::contains(paths, name.string()))
            throw InputError(
                "{} holds {} from another command, which 'progsig {}' would delete. Name another directory, or "
                "delete those results.",
                output.path, name.string(), output.command);
}

/// A temporary directory for the new files, removed by the destructor.
struct StagingDirectory {
    fs::path path;
    explicit StagingDirectory(const fs::path& parent)
        : path(parent / format_text(".progsig-staging-{}", syscall(SYS_gettid))) {}
    StagingDirectory(const StagingDirectory&) = delete;
    StagingDirectory& operator=(const StagingDirectory&) = delete;
    ~StagingDirectory() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
};

void stage_files(const std::string& command, const std::vector<OutputFile>& files, const fs::path& staging) {
    std::string manifest = format_text("{}{}\n{}\n", command_prefix, command, manifest_name);
    for (const OutputFile& file : files) manifest += file.path + '\n';
    parallel_for(files.size(), [&](size_t i) { write_file(staging / files[i].path, files[i].bytes); });
    write_file(staging / manifest_name, manifest);
}

/// Hard-links the user's files into `staging`, and exchanges the two directories atomically.
bool swap_directories(const fs::path& staging, const fs::path& directory, const PathSet& previous) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
        const fs::path name = entry.path().lexically_relative(directory);
        if (fs::is_directory(entry.symlink_status()))
            fs::create_directory(staging / name, entry.path(), error);
        else if (!previous.contains(name))
            fs::create_hard_link(entry.path(), staging / name, error);
        if (error) return false;
    }
    fs::permissions(staging, fs::status(directory).permissions());
    return renameat2(AT_FDCWD, staging.c_str(), AT_FDCWD, directory.c_str(), RENAME_EXCHANGE) == 0;
}

/// For a directory that cannot be exchanged: the working directory, a mount point, one on NFS. All old files are
/// removed before the first new one is moved, so two runs never mix.
void move_staged_files(const fs::path& staging, const fs::path& directory, const std::vector<OutputFile>& files,
                       const PathSet& previous) {
    for (const fs::path& name : previous)
        if (name != manifest_name) fs::remove(directory / name);
    fs::rename(staging / manifest_name, directory / manifest_name);
    for (const OutputFile& file : files) {
        fs::create_directories((directory / file.path).parent_path());
        fs::rename(staging / file.path, directory / file.path);
    }
}

fs::path get_absolute_path(const std::string& directory) {
    return fs::weakly_canonical(fs::absolute(directory) / "x").parent_path();
}
}  // namespace

void check_output_directory(const OutputDirectory& output, const Names& planned_paths) {
    if (output.path.empty()) throw InputError("the path of the output directory is empty.");
    const fs::path target = get_absolute_path(output.path);
    const OutputManifest previous = read_output_manifest(target);
    for (const fs::path& name : previous.files) require_distinct_output(target / name, output.input_paths);
    require_same_command(output, previous);
    for (const std::string& name : planned_paths)
        if (!previous.files.contains(name) && fs::exists(fs::symlink_status(target / name)))
            throw InputError(
                "{} was not written by progsig and would be overwritten. Move it, or name another directory.",
                (target / name).string());
    fs::path ancestor = target;
    while (!fs::exists(ancestor)) ancestor = ancestor.parent_path();
    if (!fs::is_directory(ancestor))
        throw InputError("{} is a file. Name a directory for the results.", ancestor.string());
    if (access(ancestor.c_str(), W_OK) != 0)
        throw InputError("no permission to write to {}. Name another directory.", ancestor.string());
}

void write_output_directory(const OutputDirectory& output, const std::vector<OutputFile>& files) {
    const Names paths = files | std::views::transform(&OutputFile::path) | std::ranges::to<Names>();
    check_output_directory(output, paths);
    const fs::path target = get_absolute_path(output.path);
    const OutputManifest manifest = read_output_manifest(target);
    if (manifest.command.empty()) require_same_top_level_files(output, manifest, paths);
    const PathSet& previous = manifest.files;

    const bool is_new = !fs::exists(target);
    const bool is_swappable =
        !previous.empty() && !is_within(fs::current_path(), target) && access(target.parent_path().c_str(), W_OK) == 0;
    if (is_new || is_swappable) {
        const StagingDirectory sibling(target.parent_path());
        stage_files(output.command, files, sibling.path);
        if (is_new) return fs::rename(sibling.path, target);
        if (swap_directories(sibling.path, target, previous)) return;
    }
    const StagingDirectory child(target);
    stage_files(output.command, files, child.path);
    move_staged_files(child.path, target, files, previous);
}
}  // namespace progsig
