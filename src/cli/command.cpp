#include "cli/command.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "study/spec/study.hpp"

namespace progsig {
bool Flag::is_positional() const {
    return name == to_upper_case(name);
}

std::string Flag::get_key() const {
    return to_lower_case(name);
}

Names Flag::get_spellings() const {
    if (is_positional()) return {name};
    std::string long_name = name;
    std::replace(long_name.begin(), long_name.end(), '_', '-');
    if (name == "output" || name == "quiet") return {"-" + long_name.substr(0, 1), "--" + long_name};
    if (kind == Kind::boolean && default_value == "true") return {"--" + long_name, "--no-" + long_name};
    return {"--" + long_name};
}

std::string Flag::get_placeholder() const {
    constexpr std::array placeholders{"X", "N", "", "TEXT", "FILE", "NAME"};
    return kind == Kind::file && !choices.empty() ? "FILE|NAME" : placeholders.at(static_cast<size_t>(kind));
}

std::string Flag::format_description() const {
    if (kind == Kind::choice) return format_text("{}: {}", help, join_strings(choices));
    return kind == Kind::boolean && default_value == "true" ? help + " (on by default)" : help;
}

void Command::initialise(const CommandEntry& entry) {
    name_ = entry.name;
    entry.declare_options(*this);
}

Flag& Command::register_flag(std::string_view name, std::string_view help, Flag::Kind kind, bool is_list,
                             std::string default_value) {
    Flag& flag =
        flags_.emplace_back(Flag{std::string(name), std::string(help), kind, is_list, std::move(default_value)});
    if (flag.is_positional() && !is_list) require_flag(name);
    return flag;
}

void Command::add_number(std::string_view name, double& value, std::string_view help, Bounds bounds) {
    register_flag(name, help, Flag::Kind::number, false, std::isnan(value) ? "" : Cell(value).to_string()).declare_to =
        [key = to_lower_case(name), &value, bounds](Options& target) { target.add_number(key, value, "", bounds); };
}

void Command::add_count(std::string_view name, size_t& value, std::string_view help, Bounds bounds) {
    register_flag(name, help, Flag::Kind::count, false,
                  value != invalid_index && value >= bounds.minimum ? std::to_string(value) : "")
        .declare_to = [key = to_lower_case(name), &value, bounds](Options& target) {
        target.add_count(key, value, "", bounds);
    };
}

void Command::add_flag(std::string_view name, bool& value, std::string_view help) {
    register_flag(name, help, Flag::Kind::boolean, false, value ? "true" : "false").declare_to =
        [key = to_lower_case(name), &value](Options& target) { target.add_flag(key, value, ""); };
}

void Command::add_string(std::string_view name, std::string& value, std::string_view help) {
    register_flag(name, help, Flag::Kind::text, false, value).declare_to =
        [key = to_lower_case(name), &value](Options& target) { target.add_string(key, value, ""); };
}

void Command::add_number_list(std::string_view name, Vector& values, std::string_view help, Bounds bounds) {
    Names default_strings;
    for (const double value : values) default_strings.push_back(Cell(value).to_string());
    register_flag(name, help, Flag::Kind::number, true, join_strings(default_strings, ",")).declare_to =
        [key = to_lower_case(name), &values, bounds](Options& target) {
            target.add_number_list(key, values, "", bounds);
        };
}

void Command::add_string_list(std::string_view name, Names& values, std::string_view help) {
    register_flag(name, help, Flag::Kind::text, true, join_strings(values, ",")).declare_to =
        [key = to_lower_case(name), &values](Options& target) { target.add_string_list(key, values, ""); };
}

void Command::add_file(std::string_view name, InputSource& input, std::string_view help) {
    add_file_or_keyword(name, input, {}, help);
}

void Command::add_file_list(std::string_view name, InputSources& inputs, std::string_view help) {
    register_flag(name, help, Flag::Kind::file, true, "").declare_to =
        [key = to_lower_case(name), &inputs](Options& target) { target.add_file_list(key, inputs, ""); };
    input_getters_.emplace_back([&inputs] { return inputs; });
}

void Command::add_file_or_keyword(std::string_view name, InputSource& input, const Names& keywords,
                                  std::string_view help) {
    Flag& flag = register_flag(name, help, Flag::Kind::file, false, input.label());
    if (keywords != any_keyword) flag.choices = keywords;
    flag.declare_to = [key = to_lower_case(name), &input, keywords](Options& target) {
        target.add_file_or_keyword(key, input, keywords, "");
    };
    input_getters_.emplace_back([&input, keywords] {
        return input.empty() || std::ranges::contains(keywords, input.path()) ? InputSources() : InputSources{input};
    });
}

void Command::add_indexed_choice(std::string_view name, const Names& choices, size_t current_index,
                                 std::function<void(size_t)> set_index, std::string_view help) {
    auto& selected_index = make_state<size_t>();
    selected_index = current_index;
    Flag& flag = register_flag(name, help, Flag::Kind::choice, false, choices[current_index]);
    flag.choices = choices;
    flag.declare_to = [key = to_lower_case(name), &selected_index, choices](Options& target) {
        target.add_choice(key, selected_index, choices, "");
    };
    pending_choices_.emplace_back([&selected_index, set_index = std::move(set_index)] { set_index(selected_index); });
}

void Command::add_study(std::string_view help) {
    add_file("STUDY", study_input_.emplace(), help);
    flags_.back().is_required_only_as_flag = true;
}

void Command::require_flag(std::string_view name) {
    Flag* flag = find_by_name(flags_, name);
    if (flag == nullptr) throw std::logic_error(format_text("the flag {} is required but not declared", name));
    flag->required = true;
    flag->default_value.clear();
}

void Command::add_example(std::string_view text) {
    append(examples_, split_string(text, '\n'));
}

Names Command::get_keys() const {
    Names keys;
    for (const Flag& flag : flags_) keys.push_back(flag.get_key());
    return keys;
}

void Command::read_settings(Settings settings) {
    if (study_input_ && !settings.has_key("study")) settings = inline_study_.emplace(settings).extract_keys(get_keys());
    for (const Flag& flag : flags_) {
        // The path of a study file is not made canonical, since its own paths are relative to it, even if it is a link.
        if (flag.name == "STUDY")
            settings.add_file_or_keyword("study", study_input_.value(), any_keyword, "");
        else
            flag.declare_to(settings);
    }
    settings.reject_unknown_keys();
    for (const Flag& flag : flags_)
        if (flag.is_required_key()) settings.require_key(flag.get_key());
}

Study Command::load_study(const CommonOptions& common_options) {
    Study study{std::make_shared<const StudySpec>(
        read_study_spec(inline_study_ ? *inline_study_ : read_study_settings(study_input_.value()),
                        common_options.get_seed_override()))};
    protect_inputs(study.spec->inputs);
    return study;
}

InputSources Command::get_inputs() const {
    InputSources inputs = indirect_inputs_;
    for (const auto& get_flag_inputs : input_getters_) append(inputs, get_flag_inputs());
    return inputs;
}

CommandOutput Command::run_job(const CommonOptions& common_options) const {
    for (const auto& apply_choice : pending_choices_) apply_choice();
    return job_(common_options);
}

Names require_input_paths(const InputSources& inputs) {
    for (const InputSource& input : inputs)
        if (input.data() != nullptr) throw InputError("{} is in memory, but this option requires a file.", input);
    return list_input_paths(inputs);
}

void declare_common_flags(Command& command, CommonOptions& common_options) {
    common_options.seed = invalid_index;
    command.add_count("threads", common_options.thread_count,
                      "Threads to use (default: all); results do not depend on it", {1, 4096});
    command.add_count("seed", common_options.seed, "Seed of all random draws (default: the study's, or 1)");
    command.add_flag("quiet", common_options.quiet, "No progress or notes; warnings and errors still show");
}

void resolve_seed(CommonOptions& common_options) {
    common_options.has_seed = common_options.seed != invalid_index;
    if (!common_options.has_seed) common_options.seed = CommonOptions().seed;
}
}  // namespace progsig
