#include "io/clinical_terms.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "core/assets.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_columns.hpp"

namespace progsig {
namespace {
using TermsByCategory = std::map<std::string, Names, std::less<>>;

TermsByCategory parse_clinical_terms() {
    TermsByCategory categories;
    for (const std::string& line : split_string(get_asset("clinical-terms.tsv"), '\n')) {
        if (line.empty() || line.starts_with('#')) continue;
        const Names fields = split_string(line, '\t');
        Names& terms = categories[fields.at(0)];
        for (const std::string& term : split_string(fields.at(1), ' '))
            append(terms, term.starts_with('@') ? categories.at(term.substr(1)) : Names{term});
    }
    return categories;
}

std::string_view remove_export_entities(std::string_view column) {
    for (const std::string& entity : get_terms("export_entity")) {
        if (column.size() <= entity.size() + 1) continue;
        const size_t stem_length = column.size() - entity.size() - 1;
        if (column[entity.size()] == '.' && to_lower_case(column.substr(0, entity.size())) == entity)
            return remove_export_entities(column.substr(entity.size() + 1));
        if (column[stem_length] == '.' && to_lower_case(column.substr(stem_length + 1)) == entity)
            return remove_export_entities(column.substr(0, stem_length));
    }
    return column;
}

void append_split_compound(Names& tokens, std::string token) {
    for (const std::string& head : get_terms("compound_head"))
        if (token.starts_with(head) && is_term("compound_tail", std::string_view(token).substr(head.size())) &&
            !is_term("generic_outcome", token)) {
            tokens.push_back(head);
            token.erase(0, head.size());
            break;
        }
    tokens.push_back(std::move(token));
}
}  // namespace

const Names& get_terms(std::string_view category) {
    static const TermsByCategory categories = parse_clinical_terms();
    const auto entry = categories.find(category);
    if (entry == categories.end()) throw std::logic_error("unknown term category " + std::string(category));
    return entry->second;
}

bool is_term(std::string_view category, std::string_view token) {
    return contains_name(token, get_terms(category));
}

bool has_term(std::string_view category, const Names& tokens) {
    const Names& terms = get_terms(category);
    return std::ranges::any_of(tokens, [&](const std::string& token) { return contains_name(token, terms); });
}

Names tokenise_field(std::string_view column) {
    column = remove_export_entities(column);
    if (const size_t bracket = column.find_first_of("([");
        bracket > 0 && column.find_first_of("012", bracket) < column.find_first_of(")]", bracket))
        column = column.substr(0, bracket);
    Names tokens;
    for (std::string& token : tokenise_name(column)) {
        if (token == "up" && !tokens.empty() && tokens.back() == "follow")
            tokens.back() += token;
        else if (tokens.empty() || !is_term("export_channel", token))
            append_split_compound(tokens, std::move(token));
    }
    return tokens;
}

TimeRole classify_time_name(std::string_view column) {
    const Names tokens = tokenise_field(column);
    if (!has_term("duration", tokens) || has_term("date", tokens) || has_term("date_part", tokens) ||
        has_term("negation", tokens))
        return TimeRole::none;
    // Only the last tokens count, so that any prefix is allowed.
    Names tail;
    for (size_t k = tokens.size(); k-- > 0;) {
        const std::string& token = tokens[k];
        const auto is_in = [&](const char* category) { return is_term(category, token); };
        if (std::ranges::none_of(std::array{"duration", "connective", "death", "recurrence", "contact"}, is_in)) break;
        tail.push_back(token);
    }
    if (!has_term("unit", tail) && !contains_name("time", tail)) return TimeRole::none;
    if (has_term("death", tail)) return has_term("recurrence", tokens) ? TimeRole::none : TimeRole::death;
    if (has_term("recurrence", tail)) return TimeRole::recurrence;
    return has_term("contact", tail) && !has_term("endpoint", tokens) ? TimeRole::last_contact : TimeRole::none;
}

Vector parse_numeric_cells(TextColumn column) {
    for (std::string& cell : column.cells)
        if (!is_numeric_text(cell)) cell.clear();
    return column.parse_numbers();
}

const TextColumn* find_vital_status_column(const TextTable& table) {
    for (const TextColumn& column : table.columns)
        if (const std::string key = make_field_key(column.name); key.ends_with("vitalstatus") || key == "vital")
            return &column;
    const auto is_vital_value = [](const std::string& cell) {
        const std::string key = make_name_key(cell);
        return is_term("death", key) || is_term("alive", key);
    };
    for (const TextColumn& column : table.columns)
        if (std::ranges::all_of(
                column.cells, [&](const std::string& cell) { return is_missing_text(cell) || is_vital_value(cell); }) &&
            std::ranges::any_of(column.cells, is_vital_value))
            return &column;
    return nullptr;
}

bool has_tumour_term(const Names& tokens) {
    return has_term("tumour", tokens) || std::ranges::any_of(tokens, [](const std::string& token) {
               return token.ends_with("oma") && !is_term("not_tumour_oma", token);
           });
}

bool is_reference_channel(const TextTable& table, const TextColumn& column) {
    const auto is_second_channel = [](const TextColumn& other) { return to_lower_case(other.name).ends_with("ch2"); };
    const auto is_tumour = [](const std::string& cell) {
        return has_tumour_term(tokenise_name(cell)) && !is_normal_tissue_label(cell);
    };
    return is_second_channel(column) && std::ranges::any_of(table.columns, [&](const TextColumn& other) {
               return !is_second_channel(other) && make_field_key(other.name) == make_field_key(column.name) &&
                      std::ranges::all_of(other.cells, is_tumour);
           });
}

bool has_patients_in_columns(const TextTable& table) {
    return table.columns.size() > 2 && std::ranges::none_of(get_names(table.columns), is_clinical_name) &&
           has_clinical_columns(table.columns.front().cells, {});
}
}  // namespace progsig
