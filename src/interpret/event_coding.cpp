#include "interpret/event_coding.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "config/settings.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "interpret/clinical_values.hpp"
#include "io/clinical_columns.hpp"
#include "io/clinical_terms.hpp"
#include "stats/summary.hpp"
#include "survival/cox_screen.hpp"

namespace progsig {
namespace {
/// A flag, such as 1 or yes, is an event only if the column's name says so. Any other status is one in any column.
struct StatusValue {
    double code = missing;
    bool is_flag = false;
};

bool is_same_status(std::string_view cell, std::string_view value) {
    if (to_lower_case(cell) == to_lower_case(value) ||
        (cell.size() > 2 && cell[1] == ':' && is_same_status(cell.substr(2), value)))
        return true;
    return is_numeric_text(value) && parse_number(cell) == parse_number(value);
}

StatusValue parse_status_value(const std::string& cell) {
    const std::string key = make_name_key(cell);
    return {parse_event_code(cell), is_numeric_text(cell) || is_term("affirmative", key) || is_term("negative", key)};
}

/// Returns 1 for a phrase such as "Died of Disease", 0 for "alive with tumour", and otherwise `missing`.
double parse_vital_phrase(const Names& tokens) {
    const bool is_dead = has_term("death", tokens);
    if (is_dead == has_term("alive", tokens)) return missing;
    return is_dead != (!tokens.empty() && is_term("negation", tokens.front())) ? 1 : 0;
}

StatusValue parse_coding_label(const Names& tokens) {
    if (const StatusValue status = parse_status_value(join_strings(tokens, "")); !std::isnan(status.code))
        return status;
    // "alive with recurrence" and "death from other causes" depend on the endpoint.
    if (has_term("recurrence", tokens) && has_term("alive", tokens)) return {};
    if (has_term("censoring", tokens)) return {0};
    if (tokens.size() == 2 && has_term("negation", tokens) && has_term("event_value", tokens)) return {0};
    return {contains_name("other", tokens) ? missing : parse_vital_phrase(tokens)};
}

/// Parses the coding in a name such as `Censor (alive=0; dead=1)`, `status 0=death` or R's `OS..1.dead..0.alive.`.
std::map<std::string, StatusValue> parse_header_coding(std::string_view name) {
    const size_t bracket = name.find_last_of("([", name.find_first_of("0123456789"));
    const bool is_bracketed = bracket != std::string_view::npos;
    if (is_bracketed) name = name.substr(bracket, name.find_first_of(")]", bracket) - bracket);
    Names codes;
    std::vector<Names> labels(1);  // labels[k] precedes codes[k]
    for (const std::string& token : tokenise_name(name)) {
        if (token.size() == 1 && is_numeric_text(token)) {
            codes.push_back(token);
            labels.emplace_back();
        } else if (!is_term("export_channel", token)) {
            labels.back().push_back(token);
        }
    }
    // A lone digit without a delimiter is the suffix of a duplicated name, as in `death.1`.
    if (codes.empty() || (codes.size() == 1 && !name.contains('=') && !(is_bracketed && name.contains(':')))) return {};
    const bool is_label_first = labels.back().empty();
    if (Names& first = labels.front(); is_label_first && !is_bracketed && first.size() > 1)
        first.erase(first.begin(), first.end() - (is_term("negation", first[first.size() - 2]) ? 2 : 1));
    std::map<std::string, StatusValue> coding;
    for (size_t k = 0; k < codes.size(); ++k) {
        const Names& label = labels[is_label_first ? k : k + 1];
        if (label.empty()) return {};
        coding[codes[k]] = parse_coding_label(label);
    }
    // Of two codes, a known label implies the other, as in "0=alive, 1=DOD".
    if (coding.size() == 2) {
        StatusValue& first = coding.begin()->second;
        StatusValue& second = coding.rbegin()->second;
        if (std::isnan(first.code)) first = {1 - second.code, second.is_flag};
        if (std::isnan(second.code)) second = {1 - first.code, first.is_flag};
    }
    return coding;
}

/// Returns the status of each of `values`. A header that labels one of two values implies the other.
std::vector<StatusValue> parse_status_values(const Names& values, const std::map<std::string, StatusValue>& header) {
    std::vector<StatusValue> statuses;
    statuses.reserve(values.size());
    for (const std::string& value : values) {
        const auto entry =
            std::ranges::find_if(header, [&](const auto& pair) { return is_same_status(value, pair.first); });
        if (entry != header.end())
            statuses.push_back(entry->second);
        else if (header.empty() || !is_numeric_text(value))
            statuses.push_back(parse_status_value(value));
        else if (const StatusValue other = header.begin()->second; header.size() == 1 && values.size() <= 2)
            statuses.push_back({1 - other.code, other.is_flag});
        else
            statuses.emplace_back();
    }
    return statuses;
}

Vector encode_status_cells(const TextColumn& column, const Names& values, Values codes) {
    Vector events(column.cells.size(), missing);
    for (size_t row = 0; row < events.size(); ++row)
        if (const auto value = std::ranges::find(values, column.cells[row]); value != values.end())
            events[row] = codes[value - values.begin()];
    return events;
}

/// Returns 1 for each row in which `column` records a death, 0 for the living, and otherwise `missing`.
Vector read_death_indicator(const TextColumn& column) {
    const Names tokens = tokenise_field(column.name);
    const bool names_death = has_term("death", tokens) && !has_term("event_doubting", tokens);
    Vector by_phrase;
    by_phrase.reserve(column.cells.size());
    for (const std::string& cell : column.cells) by_phrase.push_back(parse_vital_phrase(tokenise_name(cell)));
    if (std::ranges::contains(by_phrase, 0) && std::ranges::contains(by_phrase, 1)) return by_phrase;
    if (!names_death || !parse_header_coding(column.name).empty()) return {};
    const bool is_detail = has_term("unit", tokens) || has_term("date", tokens) || contains_name("cause", tokens);
    Vector deaths;
    deaths.reserve(column.cells.size());
    for (const std::string& cell : column.cells)
        deaths.push_back(is_detail ? !is_missing_text(cell) && parse_event_code(cell) != 0 : parse_event_code(cell));
    return deaths;
}

/// The association of an event coding with the deaths that another column records.
struct DeathAgreement {
    const TextColumn* column = nullptr;
    double correlation = 0;
    size_t equal_count = 0;
    size_t row_count = 0;

    [[nodiscard]] std::string format_evidence() const {
        return format_text("agrees with {} in {} of {}", quote_cell(column->name),
                           correlation > 0 ? equal_count : row_count - equal_count, format_count(row_count, "patient"));
    }
};

/// Returns the columns with the lowest and the highest correlation, among those at least 3 standard errors from 0.
std::array<DeathAgreement, 2> compare_with_deaths(const TextTable& clinical, const TextColumn& column, Values events) {
    std::array<DeathAgreement, 2> extremes;
    for (const TextColumn& other : clinical.columns) {
        if (other.name == column.name) continue;
        const Vector deaths = read_death_indicator(other);
        const Indices rows = find_indices(deaths.size(), [&](size_t i) { return !std::isnan(deaths[i] + events[i]); });
        if (rows.size() < 9) continue;
        const DeathAgreement agreement{
            &other, compute_pearson_correlation(select_elements(deaths, rows), select_elements(events, rows)),
            static_cast<size_t>(std::ranges::count_if(rows, [&](size_t i) { return deaths[i] == events[i]; })),
            rows.size()};
        if (!(std::abs(agreement.correlation) * std::sqrt(rows.size()) >= 3)) continue;
        if (agreement.correlation < extremes[0].correlation) extremes[0] = agreement;
        if (agreement.correlation > extremes[1].correlation) extremes[1] = agreement;
    }
    return extremes;
}

/// Returns a line of TOML for each of two `values`, or for the first of more.
std::string format_event_value_choices(const Names& values) {
    Names lines;
    for (size_t k = 0; k < (values.size() == 2 ? 2 : std::min<size_t>(values.size(), 1)); ++k)
        lines.push_back("event_value = " + format_toml_string(values[k]));
    return format_text("Set `event_value` to the value that means the event happened{} {}",
                       values.size() == 2 ? ":" : ", or a list of them, such as", join_strings(lines, " or "));
}

EventCoding make_event_coding(const TextColumn& column, const Names& values, Values codes) {
    std::array<Names, 2> by_status;
    for (size_t k = 0; k < values.size(); ++k) by_status.at(codes[k] == 1).push_back(values[k]);
    const std::string censored = format_truncated_list(by_status[0]);
    return {encode_status_cells(column, values, codes),
            by_status[1].empty() ? censored + " means no event"
                                 : format_text("{} means an event{}", format_truncated_list(by_status[1]),
                                               censored.empty() ? "" : ", " + censored + " none")};
}

Inference<EventCoding> apply_event_values(const TextColumn& column, const Names& values, const Names& event_values) {
    Vector codes;
    codes.reserve(values.size());
    for (const std::string& value : values)
        codes.push_back(
            std::ranges::any_of(event_values, [&](const std::string& event) { return is_same_status(value, event); }));
    if (!std::ranges::contains(codes, 1))
        throw InputError("{}, column {}: no row has the `event_value` {}; the column contains {}.", column.source,
                         quote_cell(column.name), format_truncated_list(event_values), format_truncated_list(values));
    return {make_event_coding(column, values, codes), Origin::user, "`event_value` is set"};
}

/// Returns the Cox score z of `severity`, positive if higher values have the status `event_code` earlier.
double compute_severity_z(Values severity, Values times, Values events, double event_code) {
    const Indices rows =
        find_indices(times.size(), [&](size_t i) { return times[i] > 0 && !std::isnan(severity[i] + events[i]); });
    Matrix x(rows.size(), 1);
    Survival y{select_elements(times, rows), std::vector<std::uint8_t>(rows.size())};
    for (size_t k = 0; k < rows.size(); ++k) {
        x(k, 0) = severity[rows[k]];
        y.event[k] = events[rows[k]] == event_code;
    }
    // The normal approximation fails with few events, or with few patients outside the most common level.
    const double median = compute_median(x.column(0));
    const auto uncommon_count = std::ranges::count_if(x.column(0), [&](double value) { return value != median; });
    return y.event_count() < 10 || uncommon_count < 10 ? 0 : cox_scores(x, y).get_z_score(0);
}
}  // namespace

Inference<EventCoding> infer_event_coding(const TextTable& clinical, const TextColumn& column,
                                          const Names& event_values) {
    const Names values = clear_missing_words(column).get_distinct_values();
    if (!event_values.empty()) return apply_event_values(column, values, event_values);

    const auto header = parse_header_coding(column.name);
    const std::vector<StatusValue> statuses = parse_status_values(values, header);
    Vector codes;
    codes.reserve(statuses.size());
    for (const StatusValue& status : statuses) codes.push_back(status.code);
    const auto unknown = std::ranges::find_if(codes, [](double code) { return std::isnan(code); });
    const bool has_flags = std::ranges::any_of(statuses, &StatusValue::is_flag);
    if (unknown == codes.end() && !has_flags && header.empty())
        return {make_event_coding(column, values, codes), Origin::values, "the values name the status"};

    constexpr double min_conflicting_correlation = 0.5;
    constexpr double min_deciding_correlation = 0.8;
    if (unknown == codes.end() && !(has_flags && is_event_coding_ambiguous(column))) {
        EventCoding coding = make_event_coding(column, values, codes);
        const auto [lowest, highest] = compare_with_deaths(clinical, column, coding.events);
        if (lowest.correlation <= -min_conflicting_correlation)
            throw InputError("{}, column {}: by its name, {}, but the opposite coding {}. {}", column.source,
                             quote_cell(column.name), coding.description, lowest.format_evidence(),
                             format_event_value_choices(values));
        if (!header.empty()) return {std::move(coding), Origin::name, "the column's name states the coding"};
        if (highest.correlation >= min_deciding_correlation)
            return {std::move(coding), Origin::values, highest.format_evidence()};
        coding.is_conventional = true;
        return {std::move(coding), Origin::name, format_text("the convention for {}", quote_cell(column.name))};
    }

    // Two codes, whatever their spelling, are settled by another column that records the deaths.
    if (values.size() == 2) {
        const auto [lowest, highest] =
            compare_with_deaths(clinical, column, encode_status_cells(column, values, Vector{1, 0}));
        const bool is_first_event = highest.correlation > -lowest.correlation;
        const DeathAgreement& stronger = is_first_event ? highest : lowest;
        const DeathAgreement& weaker = is_first_event ? lowest : highest;
        if (std::abs(stronger.correlation) >= min_deciding_correlation &&
            std::abs(weaker.correlation) < min_conflicting_correlation)
            return {make_event_coding(column, values, is_first_event ? Vector{1, 0} : Vector{0, 1}), Origin::values,
                    stronger.format_evidence()};
    }
    if (unknown == codes.end())
        throw InputError("{}, column {}: with this column name, its values ({}) are ambiguous. {}", column.source,
                         quote_cell(column.name), format_truncated_list(values), format_event_value_choices(values));
    const std::string& value = values[unknown - codes.begin()];
    column.throw_cell_error(std::ranges::find(column.cells, value) - column.cells.begin(),
                            format_text("{} is not a known status; the column contains {}. {}", quote_cell(value),
                                        format_truncated_list(values), format_event_value_choices(values)));
}

void validate_event_direction(const TextTable& clinical, const TextColumn& column, const Inference<EventCoding>& coding,
                              Values times) {
    if (coding.origin == Origin::user) return;
    const TextColumn* stage = find_standard_variable(clinical, "stage");
    for (const TextColumn& other : clinical.columns) {
        const Vector severity = &other == stage ? parse_stage_ranks(other) : parse_metastasis_ranks(other);
        if (severity.empty()) continue;
        const double event_z = compute_severity_z(severity, times, coding.value.events, 1);
        // Under an inverted coding the "events" are censorings, which need not depend on stage at all. The sign is then
        // that stage predicts the "censorings" and not the "events".
        const double censoring_z =
            coding.value.is_conventional ? compute_severity_z(severity, times, coding.value.events, 0) : 0;
        const bool is_protective = event_z <= -3.5;
        if (!is_protective && (censoring_z < 4 || event_z > 1)) continue;
        throw InputError("{}, column {}: the coding is in doubt. If {}, advanced {} goes with {} (Cox z = {:.1f}). {}",
                         column.source, quote_cell(column.name), coding.value.description, quote_cell(other.name),
                         is_protective ? "longer survival" : "earlier censoring and not with earlier events",
                         is_protective ? event_z : censoring_z,
                         format_event_value_choices(column.get_distinct_values()));
    }
}
}  // namespace progsig
