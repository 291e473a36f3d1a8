#include "app/program.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <deque>

#include "core/bounds.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace progsig {
namespace {
CLI::Validator make_bounds_validator(Bounds bounds) {
    const auto validate_argument = [bounds](const std::string& text) -> std::string {
        double value = missing;
        if (!CLI::detail::lexical_cast(text, value) || std::isnan(value))
            return format_text("'{}' is not a number", text);
        return check_bounds(value, text, bounds);
    };
    return {validate_argument, ""};
}

CLI::Validator make_path_validator(const Names& keywords) {
    const auto validate_argument = [keywords](const std::string& text) -> std::string {
        if (std::find(keywords.begin(), keywords.end(), text) != keywords.end() || CLI::ExistingPath(text).empty())
            return {};
        return format_text(
            "there is no file {}{}", text,
            keywords.empty() ? "" : ", and it is not a known name. " + format_suggestion(text, keywords));
    };
    return {validate_argument, ""};
}

/// Registers one flag with the CLI11 parser.
class FlagBinder : public Options {
public:
    FlagBinder(CLI::App& app, const Flag& flag)
        : app_(app), flag_(flag), spelling_(join_strings(flag.get_spellings(), ",")) {}

    CLI::Option* register_flag() {
        flag_.declare_to(*this);
        if (flag_.kind == Flag::Kind::boolean) return option_;
        if (flag_.is_list && !flag_.is_positional()) option_->delimiter(',');
        return option_->type_name(flag_.get_placeholder())->default_str(flag_.default_value)->required(flag_.required);
    }

    void add_number(std::string_view, double& value, std::string_view, Bounds bounds) override {
        bind_value(value)->check(make_bounds_validator(bounds));
    }
    void add_count(std::string_view, size_t& value, std::string_view, Bounds bounds) override {
        bind_value(value)->check(make_bounds_validator(make_count_bounds(bounds)));
    }
    void add_flag(std::string_view, bool& value, std::string_view) override {
        std::string spelling = spelling_;
        if (value) spelling.insert(spelling.rfind(',') + 1, "!");
        option_ = app_.add_flag(spelling, value, flag_.format_description());
    }
    void add_string(std::string_view, std::string& value, std::string_view) override { bind_value(value); }
    void add_number_list(std::string_view, Vector& values, std::string_view, Bounds bounds) override {
        bind_value(values)->check(make_bounds_validator(bounds));
    }
    void add_string_list(std::string_view, Names& values, std::string_view) override { bind_value(values); }
    void add_file(std::string_view, InputSource& input, std::string_view) override {
        bind_input(input)->check(make_path_validator({}));
    }
    void add_file_list(std::string_view, InputSources& inputs, std::string_view) override {
        const auto assign_paths = [&inputs](const Names& paths) { inputs.assign(paths.begin(), paths.end()); };
        option_ = app_.add_option_function<Names>(spelling_, assign_paths, flag_.format_description());
        option_->check(make_path_validator({}));
    }
    void add_file_or_keyword(std::string_view, InputSource& input, const Names& keywords, std::string_view) override {
        bind_input(input);
        if (keywords != any_keyword) option_->check(make_path_validator(keywords));
    }

private:
    template <class Value>
    CLI::Option* bind_value(Value& value) {
        return option_ = app_.add_option(spelling_, value, flag_.format_description());
    }

    CLI::Option* bind_input(InputSource& input) {
        const auto assign_path = [&input](const std::string& path) { input = path; };
        return option_ = app_.add_option_function<std::string>(spelling_, assign_path, flag_.format_description());
    }

    void add_indexed_choice(std::string_view, const Names& choices, size_t, std::function<void(size_t)> set_index,
                            std::string_view) override {
        const auto select_choice = [spelling = spelling_, choices,
                                    set_index = std::move(set_index)](const std::string& argument) {
            const size_t index = NameIndex(choices).find(to_lower_case(argument));
            if (index == invalid_index)
                throw CLI::ValidationError(
                    spelling, format_text("'{}' is not known. {}", argument, format_suggestion(argument, choices)));
            set_index(index);
        };
        option_ = app_.add_option_function<std::string>(spelling_, select_choice, flag_.format_description());
    }

    CLI::App& app_;
    const Flag& flag_;
    std::string spelling_;
    CLI::Option* option_ = nullptr;
};

void add_common_flags(CLI::App& app, const Command& common) {
    for (const Flag& flag : common.flags()) FlagBinder(app, flag).register_flag()->group("Common options");
}
}  // namespace

int parse_and_run(int argument_count, const char* const* arguments, const std::string& version,
                  const std::function<void(const Command&, const CommonOptions&)>& run_command) {
    CLI::App app(format_text("progsig: {}", program_summary), "progsig");
    app.get_formatter()->column_width(38);
    app.set_version_flag("--version", version);
    app.require_subcommand(0, 1);
    CommonOptions common_options;
    Command common;
    declare_common_flags(common, common_options);
    add_common_flags(app, common);

    const std::vector<CommandEntry> entries = list_commands();
    std::deque<Command> declared_commands;
    Names names;
    for (const CommandEntry& entry : entries) {
        CLI::App& subcommand = *app.add_subcommand(entry.name, entry.summary)->group(entry.group);
        Command& command = declared_commands.emplace_back();
        names.emplace_back(entry.name);
        // Only the selected command declares its flags.
        subcommand.preparse_callback([&](size_t) {
            command.initialise(entry);
            for (const Flag& flag : command.flags()) FlagBinder(subcommand, flag).register_flag();
            add_common_flags(subcommand, common);
            if (!command.examples().empty())
                subcommand.footer("Example:\n  " + join_strings(command.examples(), "\n  "));
        });
    }
    app.footer("Start with 'progsig demo'. 'progsig COMMAND --help' explains a command.");

    try {
        app.parse(argument_count, arguments);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        const Names unparsed_arguments = app.remaining();
        if (app.get_subcommands().empty() && !unparsed_arguments.empty() &&
            !unparsed_arguments.front().starts_with('-'))
            throw InputError("'{}' is not a command. {}", unparsed_arguments.front(),
                             format_suggestion(unparsed_arguments.front(), names));
        const std::string command =
            app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
        throw InputError("{}\nSee 'progsig {}--help'.", error.what(), command);
    }
    if (app.get_subcommands().empty()) throw InputError("specify a command.\n\n{}", app.help());
    const auto match = std::find(names.begin(), names.end(), app.get_subcommands().front()->get_name());
    resolve_seed(common_options);
    run_command(declared_commands[match - names.begin()], common_options);
    return 0;
}
}  // namespace progsig
