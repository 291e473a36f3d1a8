// Running a job in shards, and merging their results.
#include "cli/shards.hpp"

#include <filesystem>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "io/checksum.hpp"
#include "io/output.hpp"

namespace progsig {
namespace {
std::string get_absolute_input_path(const InputSource& input, const Names& keywords) {
    if (input.data() != nullptr) throw InputError("{} is in memory, but shards require files.", input);
    const std::string path = input.path();
    return std::filesystem::exists(path) && !NameIndex(keywords).contains(path)
               ? std::filesystem::canonical(path).string()
               : path;
}

/// Serialises the values of a command's flags, or restores them into another instance. Paths become absolute.
class FlagSerialiser : public Options {
public:
    [[nodiscard]] static Names save_flags(const Command& command) {
        FlagSerialiser serialiser;
        serialiser.visit_flags(command);
        return serialiser.values_;
    }
    static void restore_flags(const Command& command, Names values) {
        FlagSerialiser serialiser;
        serialiser.values_ = std::move(values);
        serialiser.next_index_ = 0;
        serialiser.visit_flags(command);
    }

    void add_number(std::string_view, double& value, std::string_view, Bounds) override { transfer_value(value); }
    void add_count(std::string_view, size_t& value, std::string_view, Bounds) override { transfer_value(value); }
    void add_flag(std::string_view, bool& value, std::string_view) override { transfer_value(value); }
    void add_string(std::string_view, std::string& value, std::string_view) override { transfer_value(value); }
    void add_number_list(std::string_view, Vector& values, std::string_view, Bounds) override {
        transfer_value(values);
    }
    void add_string_list(std::string_view, Names& values, std::string_view) override { transfer_value(values); }
    void add_file(std::string_view name, InputSource& input, std::string_view help) override {
        add_file_or_keyword(name, input, {}, help);
    }
    void add_file_list(std::string_view, InputSources& inputs, std::string_view) override {
        Names paths;
        for (const InputSource& input : inputs) paths.push_back(get_absolute_input_path(input, {}));
        transfer_value(paths);
        inputs.assign(paths.begin(), paths.end());
    }
    void add_file_or_keyword(std::string_view, InputSource& input, const Names& keywords, std::string_view) override {
        std::string path = get_absolute_input_path(input, keywords);
        transfer_value(path);
        input = path;
    }

private:
    void add_indexed_choice(std::string_view, const Names&, size_t current_index, std::function<void(size_t)> set_index,
                            std::string_view) override {
        transfer_value(current_index);
        set_index(current_index);
    }

    void visit_flags(const Command& command) {
        const Names excluded_flags = {"output", "report", "shard", "after"};
        for (const Flag& flag : command.flags())
            if (!NameIndex(excluded_flags).contains(flag.name)) flag.declare_to(*this);
    }

    template <class Value>
    void transfer_value(Value& value) {
        if (next_index_ == invalid_index)
            values_.push_back(encode_cache_value(value));
        else
            value = decode_cache_value<Value>(values_.at(next_index_++));
    }

    Names values_;
    size_t next_index_ = invalid_index;
};
}  // namespace

CacheKey make_command_cache_key(const Command& command, const CommonOptions& common_options) {
    if (common_options.cache == nullptr) return {};
    std::string key_material =
        format_text("{}\n{}", common_options.seed, join_strings(FlagSerialiser::save_flags(command), ""));
    for (const std::string& input : command.get_input_paths())
        if (std::filesystem::exists(input)) key_material += compute_input_sha256(input);
    common_options.cache->begin_job(compute_sha256(key_material));
    return {common_options.cache, compute_sha256(key_material)};
}

void Command::enable_sharding(std::function<void(const CommonOptions&)> work) {
    auto& shard_spec = make_state<std::string>();
    auto& previous_shards = make_state<InputSources>();
    add_string("shard", shard_spec,
               "Do part i of n of the first heavy loop that is left, as i/n, into the file -o; see merge");
    add_file_list("after", previous_shards,
                  "With --shard: all shards of the round before, to go on to the next heavy loop");
    input_getters_.pop_back();  // shard files are not inputs of the job itself
    job_ = [this, &shard_spec, &previous_shards, unsharded_job = std::move(job_),
            work = std::move(work)](CommonOptions common_options) {
        if (shard_spec.empty() && !previous_shards.empty())
            throw InputError("--after requires --shard. To finish the job, use merge.");
        if (shard_spec.empty()) return unsharded_job(common_options);
        if (inline_study_) throw InputError("--shard requires a study file, which merge reads again.");
        if (output_path_.empty() || std::filesystem::is_directory(output_path_))
            throw InputError("with --shard, -o must specify the shard's output file.");
        require_distinct_output(output_path_, get_input_paths());
        require_distinct_output(output_path_, list_input_paths(previous_shards));
        Cache cache;
        cache.shard = parse_shard(shard_spec);
        if (!previous_shards.empty()) cache.merge_shards(require_input_paths(previous_shards));
        common_options.cache = &cache;
        try {
            work(common_options);
        } catch (const ShardFinished&) {
            log_message(format_text("Shard {} has done its part.", shard_spec));
        }
        write_file(output_path_,
                   cache.serialise_shard({.seed = common_options.get_seed_override().value_or(invalid_index),
                                          .command = name_,
                                          .flags = FlagSerialiser::save_flags(*this)}));
        return CommandOutput();
    };
}

void declare_merge(Command& command) {
    auto& shards = command.make_state<InputSources>();
    auto& output = command.make_state<std::string>();
    command.add_file_list("SHARD", shards, "The files that --shard wrote, one for each part");
    command.add_string("output", output, "What -o would have been for the whole job: a directory, or a table's file");
    command.add_example("progsig run study.toml --shard 1/2 -o part1; progsig run study.toml --shard 2/2 -o part2");
    command.add_example("progsig merge part1 part2 -o results");
    command.set_job([&](CommonOptions common_options) {
        if (common_options.has_seed)
            throw InputError("merge does not accept --seed; it reads the seed from the shards.");
        Cache cache;
        const Cache::ShardMetadata origin = cache.merge_shards(require_input_paths(shards));
        common_options.cache = &cache;
        common_options.seed = origin.seed;
        resolve_seed(common_options);
        Command original_command;
        original_command.initialise(find_command(origin.command));
        FlagSerialiser::restore_flags(original_command, origin.flags);
        original_command.set_output_path(output);
        require_distinct_output(output, list_input_paths(shards));
        return original_command.run_job(common_options);
    });
}
}  // namespace progsig
