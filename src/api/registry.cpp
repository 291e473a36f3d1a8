#include "api/registry.hpp"

#include <array>

#include "core/errors.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "io/model_file.hpp"
#include "io/output.hpp"
#include "report/assembly.hpp"
#include "report/html.hpp"
#include "run/result_files.hpp"

namespace progsig {
namespace {
const Results& get_stored_results(const CommonOptions& common_options) {
    if (common_options.stored_results == nullptr)
        throw InputError("this command requires results; supply them with progsig_bind_results().");
    return *common_options.stored_results;
}

/// Returns a drawing without shapes if the results have no such figure.
Drawing draw_stored_figure(const Figure& figure, const Results& results) {
    throw_if_cancelled();
    if (!has_required_tables(figure, results)) return {};
    Drawing drawing = figure.draw(results);
    replace_colours(drawing, get_report_fact(results, "high_colour"), get_report_fact(results, "low_colour"));
    return drawing;
}

/// An empty `name` selects the first figure.
Drawing draw_named_figure(const std::string& name, const Results& results) {
    Names other_names;
    for (const Section& section : make_all_sections(results))
        for (const Figure& figure : section.figures) {
            if (name.empty() || figure.name == name) {
                if (Drawing drawing = draw_stored_figure(figure, results); !drawing.shapes.empty()) return drawing;
            } else if (has_required_tables(figure, results)) {
                other_names.push_back(figure.name);
            }
        }
    if (other_names.empty()) throw InputError("these results have no figure.");
    throw InputError("there is no figure '{}'. {}", name, format_suggestion(name, other_names));
}

void declare_report(Command& command) {
    auto& model = command.make_state<InputSource>();
    command.add_file("model", model, "A model to write as model.json");
    command.set_directory_job([&model](const CommonOptions& common_options, const OutputDirectory& output) {
        std::vector<OutputFile> model_files;
        if (!model.empty()) model_files.push_back({"model.json", format_model(read_model(model))});
        write_report(output, get_stored_results(common_options), model_files);
        return CommandOutput();
    });
}

void declare_figures(Command& command) {
    command.set_table_job("figures", [](const CommonOptions& common_options) {
        const Results& stored = get_stored_results(common_options);
        Table figures({"name", "section", "caption"});
        for (const Section& section : make_all_sections(stored))
            for (const Figure& figure : section.figures)
                if (!draw_stored_figure(figure, stored).shapes.empty())
                    figures.add_row({figure.name, section.title, figure.caption});
        return Results{.tables = {{"figures", figures}}};
    });
}

void declare_figure(Command& command) {
    enum class Format { shapes, svg, pdf };
    auto& name = command.make_state<std::string>();
    auto& format = command.make_state<Format>();
    command.add_string("name", name, "A name that the command figures lists (default: the first)");
    command.add_choice("format", format, {"shapes", "svg", "pdf"}, "The form of the output");
    command.set_job([&](const CommonOptions& common_options) {
        Drawing drawing = draw_named_figure(name, get_stored_results(common_options));
        if (format == Format::shapes) return CommandOutput{.figure = std::move(drawing)};
        return CommandOutput{.text = format == Format::svg ? render_svg(drawing) : render_pdf(drawing)};
    });
}

void declare_model(Command& command) {
    auto& model = command.make_state<InputSource>();
    auto& output_path = command.make_state<std::string>();
    command.add_file("MODEL", model, "A model.json");
    command.add_string("output", output_path, "Also write the model to this file");
    command.set_job([&](const CommonOptions&) {
        require_distinct_output(output_path, command.get_input_paths());
        CommandOutput output{.models = {read_model(model)}};
        if (!output_path.empty()) write_file(output_path, format_model(output.models.front()));
        return output;
    });
}
}  // namespace

std::vector<CommandEntry> list_api_commands() {
    constexpr const char* group = "Stored results";
    std::vector<CommandEntry> entries = list_commands();
    entries.push_back({"report", group, "Write the tables, figures and report of stored results", declare_report});
    entries.push_back({"figures", group, "List the figures of stored results", declare_figures});
    entries.push_back({"figure", group, "Draw one figure of stored results", declare_figure});
    entries.push_back({"model", group, "Read and validate a model", declare_model});
    return entries;
}

Table make_command_table() {
    Table table({"command", "group", "summary"});
    for (const CommandEntry& entry : list_api_commands()) table.add_row({entry.name, entry.group, entry.summary});
    return table;
}

Table make_option_table(const CommandEntry& entry) {
    constexpr std::array type_names{"number", "count", "logical", "text", "data", "choice"};
    Command command;
    command.initialise(entry);
    Table table({"name", "type", "length", "default", "help"});
    for (const Flag& flag : command.flags())
        table.add_row({flag.get_key(), type_names.at(static_cast<size_t>(flag.kind)), flag.is_list ? "any" : "one",
                       flag.is_required_key() ? "(required)" : flag.default_value, flag.format_description()});
    return table;
}
}  // namespace progsig
