// The manual page and the shell completions, generated from the command declarations.
#include <array>
#include <deque>

#include "cli/command.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "core/version.hpp"

namespace progsig {
namespace {
struct Manual {
    struct Page {
        CommandEntry entry;
        Command command;
    };
    std::deque<Page> pages;
    Command common;

    Manual() {
        for (const CommandEntry& entry : list_commands()) {
            Page& page = pages.emplace_back();
            page.entry = entry;
            page.command.initialise(entry);
        }
        declare_common_flags(common, common.make_state<CommonOptions>());
    }

    [[nodiscard]] std::vector<Flag> get_all_flags(const Page& page) const {
        std::vector<Flag> flags = page.command.flags();
        append(flags, common.flags());
        return flags;
    }
};

/// Inserts `escape_prefix` before each character of `text` that occurs in `special`.
std::string escape_characters(std::string_view text, std::string_view special, std::string_view escape_prefix = "\\") {
    std::string result;
    for (const char c : text) {
        if (special.find(c) != std::string_view::npos) result += escape_prefix;
        result += c;
    }
    return result;
}

std::string format_roff_line(std::string_view text) {
    std::string line = "\\&";
    for (const char c : text) line += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
    return line + "\n";
}

std::string format_roff_flags(const Command& command) {
    std::string text;
    for (const Flag& flag : command.flags()) {
        const std::string value = flag.is_positional() ? "" : flag.get_placeholder();
        std::string help = flag.format_description();
        if (flag.required && !flag.is_positional()) help += " (required)";
        if (!flag.default_value.empty() && flag.kind != Flag::Kind::boolean)
            help += " (default: " + flag.default_value + ")";
        text += format_text(".TP\n.B {}{}",
                            format_roff_line(format_text("{}{}{}{}", join_strings(flag.get_spellings()),
                                                         value.empty() ? "" : " ", value, flag.is_list ? "..." : "")),
                            format_roff_line(help));
    }
    return text;
}

std::string format_man_page(const Manual& manual) {
    std::string text = format_text(
        ".TH PROGSIG 1 \"\" \"progsig {}\"\n.nh\n.ad l\n.SH NAME\nprogsig \\- {}\n.SH SYNOPSIS\n.B progsig\n"
        ".I COMMAND\n.RI [ ARGUMENT ...]\n.SH COMMON OPTIONS\n{}.SH COMMANDS\n",
        get_version(), program_summary, format_roff_flags(manual.common));
    for (const auto& [entry, command] : manual.pages) {
        text += format_text(".SS progsig {}\n{}{}", entry.name, format_roff_line(entry.summary),
                            format_roff_flags(command));
        for (const std::string& example : command.examples()) text += ".PP\n" + format_roff_line("$ " + example);
    }
    return text +
           ".SH ENVIRONMENT\n.TP\n.B PROGSIG_HOME\nThe directory of downloaded resources.\n"
           ".SH EXIT STATUS\n0 when done, 2 for bad input or usage, 1 for any other failure.\n";
}

std::string format_bash_completions(const Manual& manual) {
    Names names;
    std::string cases;
    for (const Manual::Page& page : manual.pages) {
        names.emplace_back(page.entry.name);
        Names spellings{"--help"};
        for (const Flag& flag : manual.get_all_flags(page)) {
            if (!flag.is_positional()) append(spellings, flag.get_spellings());
            if (flag.choices.empty()) continue;
            cases += format_text("    {}:{}:*) words='{}' ;;\n", page.entry.name,
                                 flag.is_positional() ? page.entry.name : flag.get_spellings().back(),
                                 join_strings(flag.choices, " "));
        }
        cases += format_text("    {}:*:-*) words='{}' ;;\n", page.entry.name, join_strings(spellings, " "));
    }
    return format_text(R"sh(_progsig() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  ((COMP_CWORD > 1)) || words='{} --help --version'
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _progsig progsig
)sh",
                       join_strings(names, " "), cases);
}

std::string quote_for_shell(std::string_view text) {
    return "'" + escape_characters(text, "'", "'\\'") + "'";
}

std::string format_zsh_action(const Flag& flag) {
    if (flag.kind == Flag::Kind::choice) return format_text("({})", join_strings(flag.choices, " "));
    if (!flag.choices.empty()) return format_text("{{compadd {}; _files}}", join_strings(flag.choices, " "));
    return flag.kind == Flag::Kind::file || flag.kind == Flag::Kind::text ? "_files" : " ";
}

std::string format_zsh_completions(const Manual& manual) {
    Names subcommand_entries;
    std::string cases;
    for (const Manual::Page& page : manual.pages) {
        subcommand_entries.push_back(quote_for_shell(format_text("{}:{}", page.entry.name, page.entry.summary)));
        Names specifications;
        for (const Flag& flag : manual.get_all_flags(page)) {
            const std::string value =
                flag.kind == Flag::Kind::boolean ? "" : ":" + flag.name + ":" + format_zsh_action(flag);
            for (const std::string& spelling : flag.get_spellings())
                specifications.push_back(quote_for_shell(
                    flag.is_positional()
                        ? (flag.is_list ? "*" : "") + value
                        : format_text("{}[{}]{}", spelling, escape_characters(flag.help, "[]:\\"), value)));
        }
        cases +=
            format_text("  {}) _arguments \\\n    {} ;;\n", page.entry.name, join_strings(specifications, " \\\n    "));
    }
    return format_text(R"sh(#compdef progsig
local -a subcommands=(
  {}
)
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                       join_strings(subcommand_entries, "\n  "), cases);
}

std::string format_fish_completions(const Manual& manual) {
    std::string text;
    for (const Manual::Page& page : manual.pages) {
        text += format_text("complete -c progsig -f -n __fish_use_subcommand -a {} -d {}\n", page.entry.name,
                            quote_for_shell(page.entry.summary));
        for (const Flag& flag : manual.get_all_flags(page)) {
            if (flag.is_positional() && flag.choices.empty()) continue;
            text += format_text("complete -c progsig -n '__fish_seen_subcommand_from {}'", page.entry.name);
            for (const std::string& spelling : flag.is_positional() ? Names() : flag.get_spellings())
                text += spelling.starts_with("--") ? " -l " + spelling.substr(2) : " -s " + spelling.substr(1);
            if (!flag.is_positional() && flag.kind != Flag::Kind::boolean) text += " -r";
            if (flag.kind != Flag::Kind::file && flag.kind != Flag::Kind::text) text += " -f";
            if (!flag.choices.empty()) text += format_text(" -a '{}'", join_strings(flag.choices, " "));
            text += format_text(" -d {}\n", quote_for_shell(flag.help));
        }
    }
    return text;
}
}  // namespace

void declare_manual(Command& command) {
    auto& format = command.make_state<size_t>();
    command.add_choice("FORMAT", format, {"man", "bash", "zsh", "fish"}, "What to print");
    command.add_example("progsig manual man | man -l -");
    command.add_example("source <(progsig manual bash)");
    command.set_text_job([&format](const CommonOptions&) {
        constexpr std::array writers{format_man_page, format_bash_completions, format_zsh_completions,
                                     format_fish_completions};
        return writers.at(format)(Manual());
    });
}
}  // namespace progsig
