#include "cache/cache.hpp"

#include <algorithm>
#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "io/checksum.hpp"

namespace progsig {
namespace {
constexpr std::string_view cache_file_magic = "progsig work\n";
constexpr size_t checksum_length = 64;
/// The header holds the magic string, the build ID and the checksum of the file body.
constexpr size_t cache_header_size = cache_file_magic.size() + 2 * checksum_length;
constexpr size_t max_shard_count = 10000;
}  // namespace

template <class Archive>
void serialize(Archive& archive, Cache::ShardMetadata& metadata) {
    archive(metadata.shard.index, metadata.shard.count, metadata.job_checksum, metadata.seed, metadata.command,
            metadata.flags);
}

Shard parse_shard(const std::string& text) {
    Shard shard;
    char slash = 0;
    std::istringstream stream(text);
    stream >> shard.index >> slash >> shard.count;
    if (stream.fail() || !stream.eof() || slash != '/' || shard.index < 1 || shard.index > shard.count ||
        shard.count > max_shard_count)
        throw InputError("--shard {}: expected i/n, such as 2/8, with i from 1 to n and n at most {}.", text,
                         max_shard_count);
    return shard;
}

Cache::ShardMetadata Cache::load_file(const std::string& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string_view bytes = contents.view();
    if (!bytes.starts_with(cache_file_magic)) throw InputError("{} is not a shard that progsig wrote.", path);
    if (bytes.size() < cache_header_size || bytes.substr(cache_header_size - checksum_length, checksum_length) !=
                                                compute_sha256(bytes.substr(cache_header_size)))
        throw InputError("{} is corrupt or truncated. Run that shard again.", path);
    if (bytes.substr(cache_file_magic.size(), checksum_length) != get_build_id())
        throw InputError("{} was written by another build of progsig. Run every shard, and merge, with the same one.",
                         path);
    std::istringstream stream(std::string(bytes.substr(cache_header_size)));
    cereal::BinaryInputArchive archive(stream);
    ShardMetadata metadata;
    std::ptrdiff_t entry_count = 0;
    archive(metadata, entry_count);
    for (std::string key; entry_count > 0; --entry_count) {
        archive(key);
        archive(entries_[key]);
    }
    return metadata;
}

void Cache::load_previous_run(const std::string& path) {
    try {
        if (std::filesystem::exists(path)) load_file(path);
    } catch (const InputError&) {
        return;  // the entries are recomputed
    }
}

Cache::ShardMetadata Cache::merge_shards(const Names& paths) {
    if (paths.empty()) throw InputError("no shard files were given.");
    ShardMetadata first;
    Names shard_paths;
    for (const std::string& path : paths) {
        const ShardMetadata metadata = load_file(path);
        if (metadata.command.empty()) throw InputError("{} is the cache of a complete run, not a shard file.", path);
        if (shard_paths.empty()) first = metadata;
        if (metadata.job_checksum != first.job_checksum || metadata.command != first.command)
            throw InputError(
                "{} and {} are parts of different jobs: their command, settings, seed or input files differ.",
                paths.front(), path);
        if (metadata.shard.count != first.shard.count)
            throw InputError("{} is one of {} shards, and {} one of {}.", paths.front(), first.shard.count, path,
                             metadata.shard.count);
        shard_paths.resize(first.shard.count);
        std::string& shard_path = shard_paths.at(metadata.shard.index - 1);
        if (!shard_path.empty())
            throw InputError("{} and {} are both shard {}.", shard_path, path, metadata.shard.index);
        shard_path = path;
    }
    Names missing_shards;
    for (size_t i = 0; i < shard_paths.size(); ++i)
        if (shard_paths[i].empty()) missing_shards.push_back(format_text("{}/{}", i + 1, shard_paths.size()));
    if (!missing_shards.empty()) throw InputError("a shard is missing: {}.", format_truncated_list(missing_shards));
    job_checksum_ = first.job_checksum;
    return first;
}

void Cache::begin_job(const std::string& job_checksum) {
    if (!job_checksum_.empty() && job_checksum_ != job_checksum)
        throw InputError(
            "the shards were made with other settings, or an input file has changed since. Run them again.");
    job_checksum_ = job_checksum;
}

std::optional<std::string> Cache::find_entry(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto iterator = entries_.find(key);
    if (iterator == entries_.end()) return {};
    if (!std::exchange(iterator->second.used, true)) ++hit_count_;
    return iterator->second.bytes;
}

void Cache::store_entry(const std::string& key, std::string bytes, bool transient) {
    const std::scoped_lock lock(mutex_);
    entries_[key] = {std::move(bytes), transient, true};
}

std::string Cache::serialise_entries(const ShardMetadata& metadata, bool include_transient) const {
    const auto is_included = [&](const auto& entry) {
        return entry.second.used && (include_transient || !entry.second.transient);
    };
    std::ostringstream file;
    file << cache_file_magic << std::string(2 * checksum_length, ' ');
    cereal::BinaryOutputArchive archive(file);
    archive(metadata, std::count_if(entries_.begin(), entries_.end(), is_included));
    for (const auto& entry : entries_)
        if (is_included(entry)) archive(entry.first, entry.second);
    std::string bytes = std::move(file).str();
    const std::string checksums =
        std::string(get_build_id()) + compute_sha256(std::string_view(bytes).substr(cache_header_size));
    return std::move(bytes.replace(cache_file_magic.size(), 2 * checksum_length, checksums));
}

std::string Cache::serialise_run() const {
    return serialise_entries({}, false);
}

std::string Cache::serialise_shard(ShardMetadata metadata) const {
    metadata.shard = shard.value_or(Shard());
    metadata.job_checksum = job_checksum_;
    return serialise_entries(metadata, true);
}

CacheKey CacheKey::derive_key(std::string_view detail) const {
    CacheKey derived = *this;
    if (cache_ != nullptr) derived.key_ = compute_sha256(key_ + std::string(detail));
    return derived;
}

CacheKey CacheKey::make_unsharded() const {
    CacheKey unsharded = *this;
    unsharded.sharded_ = false;
    return unsharded;
}

Indices CacheKey::get_available_indices(size_t count) const {
    const Shard current_shard = cache_ != nullptr && sharded_ ? cache_->shard.value_or(Shard()) : Shard();
    return find_indices(count, [&](size_t i) {
        return i % current_shard.count + 1 == current_shard.index ||
               cache_->find_entry(derive_key(std::to_string(i)).key()).has_value();
    });
}

void run_sharded_loops(const std::function<void()>& first, const std::function<void()>& second) {
    try {
        first();
    } catch (const ShardFinished&) {
        second();
        throw;
    }
    second();
}
}  // namespace progsig
