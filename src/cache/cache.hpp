#pragma once
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "core/parallel.hpp"

// A cache of computed results, each under a key that covers all of its inputs. A rerun reuses the unchanged entries,
// and each shard of a job contributes its iterations of the expensive loops.
namespace progsig {
/// Shard `index` of `count`, 1-based.
struct Shard {
    size_t index = 1;
    size_t count = 1;
};
/// Parses "i/n", such as "2/8". Throws InputError.
[[nodiscard]] Shard parse_shard(const std::string& text);

/// Thrown when a shard has finished its iterations of a loop and the others are not cached. Not derived from Error, so
/// that handlers of failed fits do not catch it.
class ShardFinished : public std::exception {};

class Cache {
public:
    /// The header of a shard file.
    struct ShardMetadata {
        Shard shard;
        std::string job_checksum;     // of its settings and inputs
        size_t seed = invalid_index;  // if it was given as a flag
        std::string command;
        Names flags;  // the values of its flags
    };
    std::optional<Shard> shard;  // set if this process runs a single shard

    /// Loads the entries of an earlier run, unless the file is missing, corrupt or from another build.
    void load_previous_run(const std::string& path);
    /// Loads a complete set of shards. Throws InputError unless `paths` has each shard of one job exactly once.
    ShardMetadata merge_shards(const Names& paths);
    /// Sets the checksum of the job about to run. Throws InputError if shards of another job have been merged.
    void begin_job(const std::string& job_checksum);

    [[nodiscard]] std::optional<std::string> find_entry(const std::string& key);
    /// A `transient` entry is needed only until its loop is complete, so it is written only to shard files.
    void store_entry(const std::string& key, std::string bytes, bool transient);
    [[nodiscard]] size_t hit_count() const { return hit_count_; }

    /// Serialises the entries that this run computed or read, for the next run.
    [[nodiscard]] std::string serialise_run() const;
    /// Sets the shard and job checksum of `metadata`, and serialises it with the entries.
    [[nodiscard]] std::string serialise_shard(ShardMetadata metadata) const;

private:
    struct Entry {
        std::string bytes;
        bool transient = false;
        bool used = false;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(bytes, transient);
        }
    };
    [[nodiscard]] std::string serialise_entries(const ShardMetadata& metadata, bool include_transient) const;
    ShardMetadata load_file(const std::string& path);

    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
    std::string job_checksum_;
    size_t hit_count_ = 0;
};

/// Instantiated for each cached type by PROGSIG_CACHED_TYPE (cache/serialisation.hpp).
template <class Value>
[[nodiscard]] std::string encode_cache_value(const Value& value);
template <class Value>
[[nodiscard]] Value decode_cache_value(const std::string& bytes);

/// Key of a cache entry. A default-constructed key disables caching, for computations nested in a cached one.
class CacheKey {
public:
    CacheKey() = default;
    CacheKey(Cache* cache, std::string key) : cache_(cache), key_(std::move(key)) {}
    /// Returns the key of a computation that also depends on `detail`.
    [[nodiscard]] CacheKey derive_key(std::string_view detail) const;
    [[nodiscard]] const std::string& key() const { return key_; }
    /// Returns the same key with sharding disabled: every shard runs all iterations of its loops.
    [[nodiscard]] CacheKey make_unsharded() const;

    template <class Compute>
    [[nodiscard]] auto get_or_compute(Compute compute, bool transient = false) const -> decltype(compute()) {
        if (cache_ == nullptr) return compute();
        if (const auto bytes = cache_->find_entry(key_)) return decode_cache_value<decltype(compute())>(*bytes);
        auto value = compute();
        cache_->store_entry(key_, encode_cache_value(value), transient);
        return value;
    }

    enum class LoopMode {
        parallel,
        transient,  // sequential, since each iteration is itself parallel; see Cache::store_entry
    };
    /// Returns compute(0) ... compute(count - 1). A shard computes only its own indices, and throws ShardFinished
    /// unless the others are cached.
    template <class Compute>
    [[nodiscard]] auto get_or_compute_each(size_t count, Compute compute, LoopMode mode = LoopMode::parallel) const {
        std::vector<decltype(compute(size_t{}))> values(count);
        const Indices available_indices = get_available_indices(count);
        const auto compute_entry = [&](size_t k) {
            values[available_indices[k]] =
                derive_key(std::to_string(available_indices[k]))
                    .get_or_compute([&] { return compute(available_indices[k]); }, mode == LoopMode::transient);
        };
        if (mode == LoopMode::parallel) parallel_for(available_indices.size(), compute_entry);
        for (size_t k = 0; mode == LoopMode::transient && k < available_indices.size(); ++k) compute_entry(k);
        if (available_indices.size() < count) throw ShardFinished();
        return values;
    }

private:
    [[nodiscard]] Indices get_available_indices(size_t count) const;

    Cache* cache_ = nullptr;
    std::string key_;
    bool sharded_ = true;
};

/// Runs `first` and `second`, deferring ShardFinished so that a shard computes its iterations of both.
void run_sharded_loops(const std::function<void()>& first, const std::function<void()>& second);
}  // namespace progsig
