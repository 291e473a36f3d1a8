#include <algorithm>

#include "cohort/sample_sheet.hpp"
#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "interpret/clinical_values.hpp"
#include "stats/summary.hpp"

namespace progsig {
namespace {
/// Parsed form of NAME=COLUMN:LOW<HIGH, in which only the column is required.
struct ClinicalVariableSpec {
    std::string name;
    std::string column;
    Names levels;

    explicit ClinicalVariableSpec(std::string_view text) {
        if (const size_t colon = text.rfind(':', text.find('<'));
            text.find('<') != std::string_view::npos && colon != std::string_view::npos) {
            for (const std::string& level : split_string(text.substr(colon + 1), '<'))
                levels.emplace_back(trim_whitespace(level));
            text = text.substr(0, colon);
        }
        name = trim_whitespace(text.substr(0, text.find('=')));
        column = trim_whitespace(text.substr(text.find('=') + 1));
    }
    /// A standard variable is also matched under its common alternative names.
    [[nodiscard]] const TextColumn& resolve_column(const TextTable& table) const {
        const bool is_standard = std::find(std::begin(standard_variables), std::end(standard_variables), column) !=
                                 std::end(standard_variables);
        const TextColumn* match =
            is_standard && table.find_column(column) == nullptr ? find_standard_variable(table, column) : nullptr;
        return match != nullptr ? *match : table.get_column(column);
    }
};

struct RowCondition {
    std::string subject;
    std::string comparison;
    Names values;

    explicit RowCondition(std::string_view text) {
        const size_t start = std::min(text.find_first_of("=!<>"), text.size());
        const size_t end = std::min(text.find_first_not_of("=!<>", start), text.size());
        subject = trim_whitespace(text.substr(0, start));
        comparison = text.substr(start, end - start);
        for (std::string value : split_string(text.substr(end), '|')) {
            std::erase_if(value, [](char c) { return c == '"' || c == '\''; });
            if (!trim_whitespace(value).empty()) values.emplace_back(trim_whitespace(value));
        }
        if (subject.empty() || values.empty() || !is_one_of(comparison, {"=", "==", "!=", "<", "<=", ">", ">="}))
            throw InputError(
                "`keep`: {} is not a condition. Write, for example, \"stage == III|IV\", \"treated != Yes\" "
                "or \"age >= 18\".",
                quote_cell(text));
    }
};

bool is_baseline_level(const std::string& level) {
    return is_one_of(make_name_key(level),
                     {"no", "false", "negative", "absent", "none", "low", "normal", "control", "wt", "wildtype", "mss",
                      "nr", "nonresponder", "resistant", "alive", "living"});
}

ClinicalVariable make_variable_with_levels(const ClinicalVariableSpec& spec, const TextColumn& column) {
    ClinicalVariable variable{spec.name, Vector(column.cells.size(), missing), spec.levels, spec.levels.size() > 2};
    for (size_t level = 0; level < spec.levels.size(); ++level) {
        const Names members = split_string(to_lower_case(spec.levels[level]), '|');
        const NameIndex member_index(members);
        for (size_t row = 0; row < column.cells.size(); ++row)
            if (member_index.contains(to_lower_case(column.cells[row])) ||
                member_index.contains(to_lower_case(normalise_level(spec.name, column.cells[row]))))
                variable.values[row] = static_cast<double>(level);
        if (std::find(variable.values.begin(), variable.values.end(), level) == variable.values.end())
            throw InputError("{}, column {}: no patient has the level {}; the column contains {}.", column.source,
                             quote_cell(column.name), quote_cell(spec.levels[level]),
                             format_truncated_list(compute_name_union(column.cells, {})));
    }
    return variable;
}

ClinicalVariable make_clinical_variable(const ClinicalVariableSpec& spec, const TextColumn& raw_column) {
    if (!spec.levels.empty()) return make_variable_with_levels(spec, raw_column);
    const TextColumn column = infer_clinical_values(spec.name, raw_column).value.column;
    Names cells;
    for (const std::string& cell : column.cells)
        cells.push_back(is_missing_text(cell) ? "" : normalise_level(spec.name, cell));
    ClinicalVariable variable{spec.name, {}, compute_name_union(cells, {})};
    std::erase(variable.levels, "");
    variable.ordered = variable.levels.size() > (NameIndex(variable.levels).contains("0") ? 1 : 0) &&
                       std::all_of(variable.levels.begin(), variable.levels.end(), is_stage_level);
    const size_t number_count = std::count_if(variable.levels.begin(), variable.levels.end(), is_numeric_text);
    // Repeated text among many numbers is a data entry error, which parse_numbers() reports.
    if (!variable.ordered &&
        (column.is_numeric() || (number_count >= 8 && 5 * number_count >= 4 * variable.levels.size()))) {
        variable = {spec.name, column.parse_numbers()};
        if (std::all_of(variable.values.begin(), variable.values.end(),
                        [](double x) { return !(x != 0 && x != 1) || std::isnan(x); }))
            variable.levels = {"0", "1"};
        return variable;
    }
    Names spellings = variable.levels;  // levels that differ only in case take the first spelling
    Names lower_case_levels;
    for (const std::string& level : spellings) lower_case_levels.push_back(to_lower_case(level));
    const NameIndex first_spelling(lower_case_levels);
    const auto get_spelling = [&](const std::string& cell) {
        return spellings[first_spelling.find(to_lower_case(cell))];
    };
    std::erase_if(variable.levels, [&](const std::string& level) { return get_spelling(level) != level; });
    std::sort(variable.levels.begin(), variable.levels.end(), [](const std::string& a, const std::string& b) {
        return std::pair(!is_baseline_level(a), to_lower_case(a)) < std::pair(!is_baseline_level(b), to_lower_case(b));
    });
    const NameIndex level_index(variable.levels);
    for (const std::string& cell : cells)
        variable.values.push_back(cell.empty() ? missing : static_cast<double>(level_index.find(get_spelling(cell))));
    return variable;
}

void record_variable(const ClinicalVariableSpec& spec, const TextColumn& column, Origin origin, const DataLog& log) {
    std::string evidence = origin == Origin::user ? "the study names it" : "a usual name for " + spec.name;
    if (spec.levels.empty()) {
        const Inference<CleanValues> clean = infer_clinical_values(spec.name, column);
        if (!clean.evidence.empty()) evidence += "; " + clean.evidence;
        for (const size_t row : clean.value.stray_rows)
            log.add_warning(format_text("{}, row {}, column {}: {} is unlike the other values, and counts as missing",
                                        column.source, column.line_numbers[row], quote_cell(column.name),
                                        quote_cell(column.cells[row])));
    }
    record_inference(log.results, log.label, "trait " + spec.name, "traits",
                     {quote_cell(column.name), origin, evidence});
}

// A variable that was not requested is skipped if it is invalid or implausible, instead of failing the run.
std::optional<ClinicalVariable> read_standard_variable(const TextTable& clinical, std::string_view name,
                                                       const DataLog& log) {
    const TextColumn* column = find_standard_variable(clinical, name);
    if (column == nullptr) return std::nullopt;
    try {
        ClinicalVariable variable = make_clinical_variable(ClinicalVariableSpec(name), *column);
        if (is_constant(remove_missing_values(variable.values))) return std::nullopt;
        if (name != "age" ||
            (variable.levels.empty() && compute_quantile(remove_missing_values(variable.values), 1) < 125)) {
            record_variable(ClinicalVariableSpec(name), *column, Origin::name, log);
            return variable;
        }
        log.add_note(format_text("{} is not used as age, since it does not hold years", quote_cell(column->name)));
    } catch (const InputError& error) {
        std::string_view cause = error.what();
        if (cause.ends_with('.')) cause.remove_suffix(1);
        log.add_warning(format_text("{} is left out of the traits. {}", name, cause));
    }
    return std::nullopt;
}

/// A misspelt stage would otherwise silently change every adjusted estimate.
void warn_if_levels_unordered(const ClinicalVariable& variable, const DataLog& log) {
    Names unrecognised_levels = variable.levels;
    std::erase_if(unrecognised_levels, is_stage_level);
    if (!variable.ordered && !unrecognised_levels.empty() && variable.levels.size() > 2 * unrecognised_levels.size())
        log.add_warning(format_text("the levels of {} are taken as unordered, since no stage or grade is spelt like {}",
                                    variable.name, format_truncated_list(unrecognised_levels)));
}

bool satisfies_comparison(double value, std::string_view comparison, double threshold) {
    return (value < threshold && comparison.starts_with('<')) || (value > threshold && comparison.starts_with('>')) ||
           (value == threshold && comparison.ends_with('='));
}
}  // namespace

std::string parse_variable_name(std::string_view spec) {
    return ClinicalVariableSpec(spec).name;
}

std::vector<ClinicalVariable> read_clinical_variables(const TextTable& clinical, const Names& requested,
                                                      const DataLog& log) {
    std::vector<ClinicalVariable> variables;
    for (const std::string& text : requested) {
        const ClinicalVariableSpec spec(text);
        if (find_by_name(variables, spec.name) != nullptr) continue;
        const TextColumn& column = spec.resolve_column(clinical);
        variables.push_back(make_clinical_variable(spec, column));
        record_variable(spec, column, Origin::user, log);
    }
    for (const std::string_view name : standard_variables)
        if (auto variable = requested.empty() ? read_standard_variable(clinical, name, log) : std::nullopt)
            variables.push_back(std::move(*variable));
    for (const ClinicalVariable& variable : variables) warn_if_levels_unordered(variable, log);
    return variables;
}

Exclusions evaluate_row_condition(const std::string& text, const TextTable& clinical, const Names& variables) {
    const RowCondition condition(text);
    ClinicalVariableSpec spec(condition.subject);
    for (const std::string& variable : variables)
        if (ClinicalVariableSpec(variable).name == condition.subject) spec = ClinicalVariableSpec(variable);
    const TextColumn& column = spec.resolve_column(clinical);
    const ClinicalVariable variable = make_clinical_variable(spec, column);
    const bool is_inequality = condition.comparison[0] == '<' || condition.comparison[0] == '>';
    std::vector<bool> satisfied(clinical.row_count());
    for (const std::string& value : condition.values) {
        // "IIB" selects only that substage; "II" and "Stage II" select the whole stage.
        const std::string level = normalise_level(spec.name, value);
        const bool is_main_level =
            !variable.ordered || std::string_view("abcd").find(to_lower_case(value).back()) == std::string_view::npos;
        double threshold = variable.levels.empty() ? parse_number(value).value_or(missing) : missing;
        for (size_t k = 0; is_main_level && k < variable.levels.size(); ++k)
            if (to_lower_case(variable.levels[k]) == to_lower_case(level)) threshold = static_cast<double>(k);
        if (is_inequality && (std::isnan(threshold) || (!variable.levels.empty() && !variable.ordered)))
            throw InputError("`keep`: {} needs a number, or a stage or grade that some patient has.", quote_cell(text));
        bool any_match = is_inequality || variable.levels.empty();
        for (size_t row = 0; row < satisfied.size(); ++row) {
            const bool same_text =
                !is_inequality && (make_name_key(column.cells[row]) == make_name_key(value) ||
                                   make_name_key(column.cells[row]) == "stage" + make_name_key(value));
            const bool is_match =
                (same_text && !variable.levels.empty()) ||
                satisfies_comparison(variable.values[row], is_inequality ? condition.comparison : "=", threshold);
            satisfied[row] = satisfied[row] || is_match;
            any_match = any_match || is_match;
        }
        if (!any_match && condition.values.size() == 1 && !variable.ordered)
            throw InputError("{}, column {}: no patient has the value {}, which `keep` names. {}", column.source,
                             quote_cell(column.name), quote_cell(value), format_suggestion(value, variable.levels));
    }
    Exclusions exclusions(satisfied.size());
    for (size_t row = 0; row < satisfied.size(); ++row)
        if (condition.comparison == "!=" ? satisfied[row] || std::isnan(variable.values[row]) : !satisfied[row])
            exclusions[row] = Exclusion{ExclusionReason::fails_condition, text};
    return exclusions;
}

Names list_referenced_columns(const CohortSource& source) {
    Names columns{source.id, source.patient, source.tissue, source.outcome.time, source.outcome.event};
    for (const EndpointSource& outcome : source.additional_outcomes)
        append(columns, Names{outcome.time, outcome.event});
    for (const std::string& variable : source.clinical_variables)
        columns.push_back(ClinicalVariableSpec(variable).column);
    for (const std::string& condition : source.row_conditions) columns.push_back(RowCondition(condition).subject);
    append(columns, source.additional_variables);
    std::erase(columns, "");
    return columns;
}
}  // namespace progsig
