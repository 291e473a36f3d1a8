#include "io/clinical_columns.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_terms.hpp"

namespace progsig {
namespace {
bool has_name_token(std::string_view column, std::initializer_list<std::string_view> keywords) {
    const Names tokens = tokenise_name(column);
    return std::any_of(tokens.begin(), tokens.end(),
                       [&](const std::string& token) { return is_one_of(token, keywords); });
}

size_t count_non_missing_cells(const TextColumn& column) {
    return column.cells.size() - std::count_if(column.cells.begin(), column.cells.end(), is_missing_text);
}

bool is_time_column_name(std::string_view column) {
    return parse_unit_from_name(column) != TimeUnit::from_name || has_term("time", tokenise_field(column));
}

bool is_event_column_name(std::string_view column) {
    return has_term("event_name", tokenise_field(column));
}

bool are_all_terms(std::string_view category, const Names& tokens) {
    return std::ranges::all_of(tokens, [&](const std::string& token) { return is_term(category, token); });
}

bool has_event_codes(const TextColumn& column) {
    const Names values = column.get_distinct_values();
    const auto is_code = [](const std::string& value) { return value == "2" || !std::isnan(parse_event_code(value)); };
    return !values.empty() && std::all_of(values.begin(), values.end(), is_code);
}

/// True if `column` is an outcome column of `endpoint`. An empty `endpoint` matches generic names such as `status`.
bool belongs_to_endpoint(const TextColumn& column, std::string_view endpoint) {
    if (parse_endpoint_from_name(column.name) != endpoint) return false;
    const Names tokens = tokenise_field(column.name);
    return !endpoint.empty() || has_term("survival", tokens) || contains_name("followup", tokens) ||
           are_all_terms("generic_outcome", tokens) || make_name_key(column.name) == "timetoevent";
}

/// True for the bare name of an endpoint, which is the event in TCGA and the time elsewhere, or with `marker`: `t.os`.
bool is_bare_endpoint_name(const TextColumn& column, std::string_view endpoint, const std::string& marker) {
    Names tokens = tokenise_field(column.name);
    std::erase(tokens, marker);
    const std::string key = join_strings(tokens, "");
    return !key.empty() && (key == endpoint || key == "overallsurvival" || key == "survival");
}

const TextColumn* find_event_column(const TextTable& table, std::string_view endpoint) {
    const TextColumn* ambiguous = nullptr;
    for (const TextColumn& column : table.columns) {
        if (!belongs_to_endpoint(column, endpoint) ||
            !(is_event_column_name(column.name) || is_bare_endpoint_name(column, endpoint, "e")) ||
            !has_event_codes(column))
            continue;
        if (!is_event_coding_ambiguous(column)) return &column;
        if (ambiguous == nullptr) ambiguous = &column;
    }
    return ambiguous;
}

const TextColumn* find_time_column(const TextTable& table, std::string_view endpoint) {
    const auto has_role = [&](TimeRole role) {
        return std::ranges::any_of(table.columns,
                                   [&](const TextColumn& column) { return classify_time_name(column.name) == role; });
    };
    const auto has_unit = [](const TextColumn& time) { return parse_unit_from_name(time.name) != TimeUnit::from_name; };
    const TextColumn* best = nullptr;
    for (const TextColumn& column : table.columns) {
        if (!belongs_to_endpoint(column, endpoint) ||
            !(is_time_column_name(column.name) || is_bare_endpoint_name(column, endpoint, "t")) ||
            !column.is_numeric() || has_event_codes(column))
            continue;
        // `year_of_death` is a date, and the times to death are half of a pair of columns.
        const Names tokens = tokenise_field(column.name);
        if (endpoint.empty() && has_term("date_part", tokens) && !has_term("survival", tokens) &&
            (contains_name("of", tokens) || !has_term("time", tokens)))
            continue;
        if (classify_time_name(column.name) == TimeRole::death && endpoint.empty() && has_role(TimeRole::last_contact))
            continue;
        if (best == nullptr || (has_unit(column) && !has_unit(*best))) best = &column;
    }
    return best;
}

/// Returns the first column that satisfies `predicate` and has at least half of its values. A constant one, such as a
/// reference channel's, yields to one that varies.
template <class Predicate>
const TextColumn* find_populated_column(const TextTable& table, Predicate predicate) {
    const TextColumn* constant = nullptr;
    for (size_t j = 0; j < table.columns.size(); ++j) {
        const TextColumn& column = table.columns[j];
        if (!predicate(j) || 2 * count_non_missing_cells(column) < column.cells.size()) continue;
        if (column.get_distinct_values().size() > 1) return &column;
        if (constant == nullptr) constant = &column;
    }
    return constant;
}

const TextColumn* find_column_by_key(const TextTable& table, const Names& keys) {
    Names field_keys = get_names(table.columns);
    for (std::string& name : field_keys) name = make_field_key(name);
    for (const std::string& key : keys)
        if (const TextColumn* column = find_populated_column(table, [&](size_t j) { return field_keys[j] == key; }))
            return column;
    return nullptr;
}

/// True if most values are numbers, and none is too large for years of age. The GDC gives `age_at_diagnosis` in days.
bool has_ages_in_years(const TextColumn& column) {
    return 2 * static_cast<size_t>(std::ranges::count_if(column.cells, is_numeric_text)) >
               count_non_missing_cells(column) &&
           std::ranges::none_of(column.cells,
                                [](const std::string& cell) { return parse_number(cell).value_or(0) >= 125; });
}
}  // namespace

TimeUnit parse_unit_from_name(std::string_view column) {
    Names tokens = tokenise_name(column);
    append(tokens, tokenise_field(column));
    if (has_term("days", tokens)) return TimeUnit::days;
    if (has_term("weeks", tokens)) return TimeUnit::weeks;
    if (has_term("months", tokens)) return TimeUnit::months;
    return has_term("years", tokens) ? TimeUnit::years : TimeUnit::from_name;
}

TimeUnit find_declared_unit(const TextTable& table, std::string_view column) {
    if (const TimeUnit name_unit = parse_unit_from_name(column); name_unit != TimeUnit::from_name) return name_unit;
    const TextColumn* unit_column =
        table.find_any_column({std::string(column) + "_unit", parse_endpoint_from_name(column) + "_unit"});
    const Names units = unit_column == nullptr ? Names() : unit_column->get_distinct_values();
    return units.size() == 1 ? parse_unit_from_name(units.front()) : TimeUnit::from_name;
}

std::string make_field_key(std::string_view column) {
    return make_name_key(join_strings(tokenise_field(column), ""));
}

std::string parse_endpoint_from_name(std::string_view column) {
    for (const std::string& token : tokenise_field(column))
        if (is_term("endpoint", token)) return token;
    const std::string key = make_name_key(column);
    for (const auto& [phrase, endpoint] :
         std::initializer_list<std::pair<const char*, const char*>>{{"overallsurvival", "os"},
                                                                    {"diseasespecific", "dss"},
                                                                    {"diseasefree", "dfs"},
                                                                    {"progressionfree", "pfs"},
                                                                    {"progressfree", "pfs"},
                                                                    {"relapsefree", "rfs"},
                                                                    {"recurrencefree", "rfs"}})
        if (key.starts_with(phrase) || (key.size() > 12 && key.find(phrase) != std::string::npos)) return endpoint;
    return {};
}

double parse_event_code(std::string_view cell) {
    if (cell.starts_with("0:") || cell.starts_with("1:")) return cell[0] - '0';  // cBioPortal
    for (const Decimal mark : {Decimal::point, Decimal::comma})
        if (const double number = parse_number(cell, mark).value_or(missing); number == 0 || number == 1) return number;
    const std::string key = make_name_key(cell);
    if (is_term("event_value", key) || is_term("affirmative", key)) return 1;
    return is_term("censored_value", key) || is_term("negative", key) ? 0 : missing;
}

bool is_event_coding_ambiguous(const TextColumn& column) {
    // "disease free" in `disease_free_status` names the endpoint and negates nothing.
    Names tokens = tokenise_field(column.name);
    if (const auto free = std::ranges::find(tokens, "free"); free != tokens.end() && free != tokens.begin())
        tokens.erase(free - 1, free + 1);
    if (has_term("event_affirming", tokens) && !has_term("event_doubting", tokens)) return false;
    return std::ranges::any_of(column.cells, [](const std::string& cell) {
        const std::string key = make_name_key(cell);
        return is_numeric_text(cell) || is_term("affirmative", key) || is_term("negative", key);
    });
}

std::vector<OutcomeColumns> detect_outcome_columns(const TextTable& table) {
    Names endpoints{"os", ""};
    for (const TextColumn& column : table.columns) endpoints.push_back(parse_endpoint_from_name(column.name));
    std::vector<OutcomeColumns> outcomes;
    for (const std::string& endpoint : compute_name_union(endpoints, {})) {
        if (endpoint.empty() && !outcomes.empty()) continue;
        const TextColumn* time = find_time_column(table, endpoint);
        const TextColumn* event = find_event_column(table, endpoint);
        // Overall survival may name only one of its two columns.
        if (endpoint == "os" && time != nullptr && event == nullptr) event = find_event_column(table, "");
        if (endpoint == "os" && time == nullptr && event != nullptr && find_event_column(table, "") == nullptr)
            time = find_time_column(table, "");
        if (time != nullptr && event != nullptr)
            outcomes.push_back({endpoint.empty() ? "survival" : endpoint, time->name, event->name});
    }
    return outcomes;
}

const TextColumn* find_standard_variable(const TextTable& table, std::string_view variable) {
    const std::string category(variable);
    if (const TextColumn* column = find_column_by_key(table, get_terms(category + "_name"))) return column;
    return find_populated_column(table, [&](size_t j) {
        Names tokens = tokenise_field(table.columns[j].name);
        return std::erase_if(tokens, [&](const std::string& token) { return is_term(category + "_head", token); }) ==
                   1 &&
               are_all_terms("variable_qualifier", tokens) && !contains_name("last", tokens) &&
               (variable != "age" || has_ages_in_years(table.columns[j]));
    });
}

bool is_normal_tissue_label(std::string_view cell) {
    const Names tokens = tokenise_name(cell);
    for (size_t k = 0; k < tokens.size(); ++k) {
        if (k + 1 < tokens.size() && is_term("not_tissue_after_normal", tokens[k + 1])) continue;
        if (is_term("normal", tokens[k]) || (is_term("control", tokens[k]) && !has_tumour_term(tokens))) return true;
    }
    const std::string key = make_name_key(cell);
    return std::ranges::any_of(get_terms("normal_fragment"),
                               [&](const std::string& part) { return key.contains(part); });
}

const TextColumn* find_tissue_column(const TextTable& table) {
    const TextColumn* source_name = nullptr;  // free text, so any other column is preferred
    for (const TextColumn& column : table.columns) {
        const std::string key = make_field_key(column.name);
        const auto is_suffix = [&](const std::string& suffix) { return key.ends_with(suffix); };
        if (!is_term("tissue_name", key) && std::ranges::none_of(get_terms("tissue_name_suffix"), is_suffix)) continue;
        const size_t normal_count = std::ranges::count_if(column.cells, is_normal_tissue_label);
        if (normal_count == 0 || normal_count == count_non_missing_cells(column) || is_reference_channel(table, column))
            continue;
        if (key != "sourcename") return &column;
        if (source_name == nullptr) source_name = &column;
    }
    return source_name;
}

const TextColumn* find_patient_column(const TextTable& table) {
    return find_column_by_key(table, get_terms("patient_name"));
}

bool is_clinical_name(std::string_view column) {
    if (column.size() > 40 || (column.size() > 4 && column.find_first_of("0123456789") != std::string_view::npos))
        return false;
    const std::string key = make_name_key(column);
    if (is_one_of(key, {"time", "futime", "status", "fustat", "event", "censor", "age", "sex", "gender", "stage",
                        "grade", "survival", "survivaltime", "survivalstatus", "vitalstatus", "followup"}))
        return true;
    if (column.size() > 6 && classify_time_name(column) != TimeRole::none) return true;
    const std::string endpoint = parse_endpoint_from_name(column);
    return (!endpoint.empty() && (is_time_column_name(column) || is_event_column_name(column))) ||
           (endpoint == key && !key.empty() && key != "efs");  // EFS is also a gene symbol
}

bool has_clinical_columns(const Names& header, const Names& declared_columns) {
    const Names keys = make_name_keys(declared_columns);
    const NameIndex declared_index(keys);
    Names clinical;
    for (const std::string& column : header) {
        if (!declared_columns.empty() && declared_index.contains(make_name_key(column))) return true;
        if (is_clinical_name(column)) clinical.push_back(column);
    }
    return compute_name_union(clinical, {}).size() >= 2;
}

bool is_clinical_column(std::string_view column, const Names& declared_columns) {
    const std::string key = make_name_key(column);
    return is_clinical_name(column) ||
           std::any_of(declared_columns.begin(), declared_columns.end(),
                       [&](const std::string& name) { return make_name_key(name) == key; }) ||
           has_name_token(column,
                          {"survival", "surv",     "time",  "days",  "weeks", "months",     "years",   "status",
                           "event",    "censored", "death", "dead",  "died",  "recurrence", "relapse", "progression",
                           "followup", "age",      "stage", "grade", "batch", "response",   "purity",  "id"});
}
}  // namespace progsig
