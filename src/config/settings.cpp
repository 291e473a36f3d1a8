#include "config/settings.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <sstream>

#include "core/bounds.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/text.hpp"

namespace progsig {
struct Settings::TableState {
    toml::table* input;
    toml::table* resolved;
    Names declared_keys;

    const toml::node* declare_key(std::string_view name) {
        declared_keys.emplace_back(name);
        return input->get(name);
    }
};

struct Settings::Document {
    std::string path;
    toml::table input;
    toml::table resolved;
    toml::table empty_table;  // substitutes for a table that the file omits
    std::deque<TableState> table_states;
    InputSources bound_inputs;  // see input_marker
    InputSources declared_inputs;

    TableState* get_table_state(toml::table* input_table, toml::table* resolved_table) {
        for (TableState& state : table_states)
            if (state.resolved == resolved_table) return &state;
        return &table_states.emplace_back(TableState{input_table, resolved_table, {}});
    }
};

namespace {
/// A key that is bound to an input in memory holds this character, which no path contains, and the input's index. As
/// part of the document, the binding is unaffected when a recipe reorders the steps.
constexpr char input_marker = '\0';

/// Returns the elements of an array, or `node` itself if it is not an array.
template <class Node>
std::vector<Node*> get_toml_elements(Node& node) {
    if (!node.is_array()) return {&node};
    std::vector<Node*> elements;
    for (Node& element : *node.as_array()) elements.push_back(&element);
    return elements;
}

std::string read_toml_scalar(const Settings& settings, std::string_view name, const toml::node& node) {
    if (node.is_string() && node.as_string()->get().starts_with(input_marker))
        settings.throw_key_error(name, "expected a string, not data in memory.");
    if (node.is_string()) return node.as_string()->get();
    if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
    if (!node.is_number()) settings.throw_key_error(name, "expected a quoted string.");
    return format_text("{}", node.value_or(missing));
}

std::string read_input_text(const Settings& settings, std::string_view name, const toml::node& node) {
    return node.is_string() ? node.as_string()->get() : read_toml_scalar(settings, name, node);
}

std::string format_resolved_input(const InputSource& input) {
    return input.data() != nullptr ? "memory:" + input.label() : input.path();
}

/// Stores `value` at `components` below `parent`. Returns false if a node on the way has the wrong type or size.
bool assign_toml_path(toml::node& parent, std::span<const toml::path_component> components, const std::string& value) {
    const toml::path_component& component = components.front();
    const auto rest = components.subspan(1);
    const auto assign_child = [&](const auto& set_child, const auto& get_child) {
        if (rest.empty())
            set_child(value);
        else if (get_child() == nullptr && rest.front().type() == toml::path_component_type::key)
            set_child(toml::table());
        else if (get_child() == nullptr)
            set_child(toml::array());
        return rest.empty() || assign_toml_path(*get_child(), rest, value);
    };
    if (component.type() == toml::path_component_type::key) {
        toml::table* const table = parent.as_table();
        return table != nullptr && assign_child([&](auto child) { table->insert_or_assign(component.key(), child); },
                                                [&] { return table->get(component.key()); });
    }
    toml::array* const array = parent.as_array();
    const size_t index = component.index();
    const auto set_element = [&](auto child) {
        if (index == array->size())
            array->push_back(child);
        else
            array->replace(array->cbegin() + static_cast<std::ptrdiff_t>(index), child);
    };
    return array != nullptr && index <= array->size() && assign_child(set_element, [&] { return array->get(index); });
}

double read_bounded_number(const Settings& settings, std::string_view name, const toml::node& node, Bounds bounds) {
    const double value = node.is_number() ? node.value_or(missing) : missing;
    if (std::isnan(value)) settings.throw_key_error(name, "expected a number, without quotes.");
    if (const std::string message = check_bounds(value, format_text("{}", value), bounds); !message.empty())
        settings.throw_key_error(name, message + ".");
    return value;
}

template <class Item>
toml::array to_toml_array(const std::vector<Item>& items) {
    toml::array array;
    for (const Item& item : items) array.push_back(item);
    return array;
}

bool contains_toml_tables(const toml::node& node) {
    return node.is_table() || node.is_array_of_tables();
}

void merge_preset_defaults(toml::table& study, const toml::table& preset);

// The preset's elements keep their order, since later steps may use earlier ones; study-only elements follow.
toml::array merge_tables_by_name(toml::node& study_node, const toml::array& presets) {
    std::vector<toml::node*> unmatched = get_toml_elements(study_node);
    toml::array merged;
    for (const toml::node& preset : presets) {
        const auto match = std::find_if(unmatched.begin(), unmatched.end(), [&](toml::node* element) {
            return element->at_path("name").value_or(std::string()) == preset.at_path("name").value_or(std::string());
        });
        if (match == unmatched.end()) {
            merged.push_back(*preset.as_table());
            continue;
        }
        merge_preset_defaults(*(*match)->as_table(), *preset.as_table());
        merged.push_back(std::move(*(*match)->as_table()));
        unmatched.erase(match);
    }
    for (toml::node* element : unmatched) merged.push_back(std::move(*element->as_table()));
    return merged;
}

void merge_preset_defaults(toml::table& study, const toml::table& preset) {
    for (const auto& [key, default_node] : preset) {
        toml::node* study_node = study.get(key);
        if (study_node == nullptr) {
            study.insert(key.str(), default_node);
        } else if (contains_toml_tables(*study_node) && default_node.is_table()) {
            for (toml::node* element : get_toml_elements(*study_node))
                merge_preset_defaults(*element->as_table(), *default_node.as_table());
        } else if (contains_toml_tables(*study_node) && default_node.is_array_of_tables()) {
            // A single [model] table without a name overrides the preset's last model.
            if (study_node->is_table())
                study_node->as_table()->insert("name",
                                               default_node.as_array()->back().at_path("name").value_or(std::string()));
            study.insert_or_assign(key.str(), merge_tables_by_name(*study_node, *default_node.as_array()));
        }
    }
}
}  // namespace

Settings Settings::parse_toml(std::string_view toml_text, const std::string& path) {
    auto document = std::make_shared<Document>();
    document->path = path;
    try {
        document->input = toml::parse(toml_text);
    } catch (const toml::parse_error& error) {
        throw InputError("{}, line {}, column {}: {}. A study file is TOML: strings and paths must be quoted.", path,
                         error.source().begin.line, error.source().begin.column, error.description());
    }
    TableState* root = document->get_table_state(&document->input, &document->resolved);
    return {std::move(document), root};
}

void Settings::inherit_defaults(const Settings& preset) {
    merge_preset_defaults(*state_->input, *preset.state_->input);
}

void Settings::bind_input(const InputBinding& binding) {
    InputSources& bound_inputs = document_->bound_inputs;
    const toml::path path(binding.key);
    const std::vector<toml::path_component> components(path.begin(), path.end());
    const std::string value =
        binding.input.data() == nullptr ? binding.input.path() : input_marker + std::to_string(bound_inputs.size());
    if (binding.key.empty() || components.empty() || !assign_toml_path(*state_->input, components, value))
        throw InputError(
            "{}: cannot bind {} to the key '{}'. Expected a path such as cohort[0].expression, through the tables and "
            "lists of the settings.",
            document_->path, binding.input, binding.key);
    bound_inputs.push_back(binding.input);
}

Settings Settings::extract_keys(const Names& names) {
    Settings extracted = parse_toml("", document_->path);
    extracted.document_->bound_inputs = document_->bound_inputs;
    for (const std::string& name : names)
        if (toml::node* node = state_->input->get(name)) {
            extracted.state_->input->insert(name, std::move(*node), toml::preserve_source_value_flags);
            state_->input->erase(name);
        }
    return extracted;
}

void Settings::override_value(std::string_view name, size_t value) {
    state_->input->insert_or_assign(name, static_cast<std::int64_t>(value));
}

void Settings::add_number(std::string_view name, double& value, std::string_view, Bounds bounds) {
    if (const toml::node* node = state_->declare_key(name)) value = read_bounded_number(*this, name, *node, bounds);
    if (!std::isnan(value)) state_->resolved->insert_or_assign(name, value);
}

void Settings::add_count(std::string_view name, size_t& value, std::string_view, Bounds bounds) {
    if (const toml::node* node = state_->declare_key(name)) {
        const double parsed_value = read_bounded_number(*this, name, *node, make_count_bounds(bounds));
        if (parsed_value != std::floor(parsed_value)) throw_key_error(name, "expected an integer.");
        value = static_cast<size_t>(parsed_value);
    }
    if (value != invalid_index && value >= bounds.minimum)
        state_->resolved->insert_or_assign(name, static_cast<std::int64_t>(value));
}

void Settings::add_flag(std::string_view name, bool& value, std::string_view) {
    if (const toml::node* node = state_->declare_key(name)) {
        if (!node->is_boolean()) throw_key_error(name, "expected true or false, without quotes.");
        value = node->as_boolean()->get();
    }
    state_->resolved->insert_or_assign(name, value);
}

void Settings::add_string(std::string_view name, std::string& value, std::string_view) {
    if (const toml::node* node = state_->declare_key(name)) value = read_toml_scalar(*this, name, *node);
    if (has_key(name) || !value.empty()) state_->resolved->insert_or_assign(name, value);
}

void Settings::add_number_list(std::string_view name, Vector& values, std::string_view, Bounds bounds) {
    if (const toml::node* node = state_->declare_key(name)) {
        values.clear();
        for (const toml::node* element : get_toml_elements(*node))
            values.push_back(read_bounded_number(*this, name, *element, bounds));
    }
    if (has_key(name) || !values.empty()) state_->resolved->insert_or_assign(name, to_toml_array(values));
}

void Settings::add_string_list(std::string_view name, Names& values, std::string_view) {
    if (const toml::node* node = state_->declare_key(name)) {
        values.clear();
        for (const toml::node* element : get_toml_elements(*node))
            values.push_back(read_toml_scalar(*this, name, *element));
    }
    if (has_key(name) || !values.empty()) state_->resolved->insert_or_assign(name, to_toml_array(values));
}

InputSource Settings::resolve_input(std::string_view name, const std::string& text, const Names& keywords) {
    for (size_t i = 0; i < document_->bound_inputs.size(); ++i)
        if (text == input_marker + std::to_string(i))
            return document_->declared_inputs.emplace_back(document_->bound_inputs[i]);
    if (keywords == any_keyword || std::ranges::contains(keywords, text)) return text;
    namespace fs = std::filesystem;
    const fs::path path = fs::absolute(document_->path).parent_path() / text;
    std::error_code error;
    if (text.empty() || text.contains(input_marker) || !fs::exists(path, error))
        throw_key_error(
            name, format_text(
                      "there is no file {}. Paths are relative to the study file.{}", path.c_str(),
                      keywords.empty() ? "" : " It is not a known name either. " + format_suggestion(text, keywords)));
    return document_->declared_inputs.emplace_back(fs::canonical(path).string());
}

void Settings::add_file(std::string_view name, InputSource& input, std::string_view help) {
    add_file_or_keyword(name, input, {}, help);
}

void Settings::add_file_list(std::string_view name, InputSources& inputs, std::string_view) {
    if (const toml::node* node = state_->declare_key(name)) {
        inputs.clear();
        for (const toml::node* element : get_toml_elements(*node))
            inputs.push_back(resolve_input(name, read_input_text(*this, name, *element), {}));
    }
    toml::array resolved;
    for (const InputSource& input : inputs) resolved.push_back(format_resolved_input(input));
    if (has_key(name) || !inputs.empty()) state_->resolved->insert_or_assign(name, std::move(resolved));
}

void Settings::add_file_or_keyword(std::string_view name, InputSource& input, const Names& keywords, std::string_view) {
    if (const toml::node* node = state_->declare_key(name))
        input = resolve_input(name, read_input_text(*this, name, *node), keywords);
    if (!input.empty()) state_->resolved->insert_or_assign(name, format_resolved_input(input));
}

void Settings::add_indexed_choice(std::string_view name, const Names& choices, size_t current_index,
                                  std::function<void(size_t)> set_index, std::string_view help) {
    std::string choice = choices[current_index];
    add_string(name, choice, help);
    const auto match = std::find(choices.begin(), choices.end(), to_lower_case(choice));
    if (match == choices.end())
        throw_key_error(name, format_text("'{}' is not known. {}", choice, format_suggestion(choice, choices)));
    set_index(match - choices.begin());
}

bool Settings::has_key(std::string_view name) const {
    return state_->input->contains(name);
}

bool Settings::has_string(std::string_view name) const {
    return (*state_->input)[name].is_string();
}

bool Settings::has_table(std::string_view name) const {
    return has_key(name) && contains_toml_tables(*state_->input->get(name));
}

Names Settings::get_keys() const {
    Names names;
    for (const auto& [key, node] : *state_->input) names.emplace_back(key.str());
    return names;
}

void Settings::require_key(std::string_view name) const {
    if (has_key(name)) return;
    Names undeclared = get_keys();
    for (const std::string& declared_key : state_->declared_keys) std::erase(undeclared, declared_key);
    if (const std::string misspelt_key = find_closest_match(name, undeclared); !misspelt_key.empty())
        throw_key_error(misspelt_key, format_text("unknown key. Did you mean '{}'?", name));
    throw_key_error(name, "this key is needed here.");
}

Settings Settings::declare_table(std::string_view name) {
    const toml::node* node = state_->declare_key(name);
    if (node != nullptr && !node->is_table())
        throw_key_error(name, format_text("expected a table, such as [{}].", name));
    toml::table* input_table = node != nullptr ? state_->input->get_as<toml::table>(name) : &document_->empty_table;
    return {document_, document_->get_table_state(
                           input_table, state_->resolved->emplace<toml::table>(name).first->second.as_table())};
}

std::vector<Settings> Settings::declare_tables(std::string_view name) {
    const toml::node* node = state_->declare_key(name);
    if (node == nullptr) return {};
    if (node->is_table()) return {declare_table(name)};
    if (!node->is_array_of_tables()) throw_key_error(name, format_text("expected tables, each under [[{}]].", name));
    toml::array& input_array = *state_->input->get_as<toml::array>(name);
    toml::array& resolved_array = *state_->resolved->emplace<toml::array>(name).first->second.as_array();
    resolved_array.resize(input_array.size(), toml::table{});
    std::vector<Settings> elements;
    elements.reserve(input_array.size());
    for (size_t i = 0; i < input_array.size(); ++i)
        elements.push_back(
            {document_, document_->get_table_state(input_array[i].as_table(), resolved_array[i].as_table())});
    return elements;
}

void Settings::throw_key_error(std::string_view name, std::string_view message) const {
    const toml::node* node = has_key(name) ? state_->input->get(name) : state_->input;
    const auto line = node->source().begin.line;
    throw InputError("{}{}, key '{}': {}", document_->path, line > 0 ? format_text(", line {}", line) : "", name,
                     message);
}

void Settings::reject_unknown_keys() const {
    for (TableState& state : document_->table_states) {
        const Settings settings(document_, &state);
        for (const std::string& key : settings.get_keys())
            if (std::find(state.declared_keys.begin(), state.declared_keys.end(), key) == state.declared_keys.end())
                settings.throw_key_error(key,
                                         "unknown key in this table. " + format_suggestion(key, state.declared_keys));
    }
}

std::string Settings::format_resolved_toml() const {
    std::ostringstream stream;
    stream << toml::toml_formatter(*state_->resolved, toml::format_flags::allow_unicode_strings |
                                                          toml::format_flags::relaxed_float_precision)
           << '\n';
    return stream.str();
}

const InputSources& Settings::inputs() const {
    return document_->declared_inputs;
}

std::string format_toml_string(const std::string& text) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
}
}  // namespace progsig
