#include "interpret/clinical_values.hpp"

#include <algorithm>
#include <array>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/clinical_terms.hpp"

namespace progsig {
namespace {
constexpr std::array stage_numerals{"0", "I", "II", "III", "IV"};

/// Parses "Stage IIB", "iv", "3c" or "FIGO grade 1" to 0-4; returns `invalid_index` for anything else.
size_t parse_stage_number(std::string_view cell) {
    if (const double number = parse_number(cell).value_or(missing); !std::isnan(number))
        return number >= 0 && number <= 4 && number == std::floor(number) ? static_cast<size_t>(number) : invalid_index;
    std::string key = make_name_key(cell);
    if (cell.find('/') != std::string_view::npos) return invalid_index;
    for (const std::string_view prefix : {"ajcc", "figo", "who", "tnm", "stage", "grade", "g"})
        if (key.starts_with(prefix)) key.erase(0, prefix.size());
    for (size_t stage_number = stage_numerals.size(); stage_number-- > 0;)
        for (const std::string& form : {to_lower_case(stage_numerals[stage_number]), std::to_string(stage_number)}) {
            if (!key.starts_with(form)) continue;
            const std::string suffix = key.substr(form.size());
            if (suffix.empty() || is_one_of(suffix, {"s", "is"}) ||
                (suffix.size() <= 2 && suffix[0] >= 'a' && suffix[0] <= 'd'))
                return stage_number;
        }
    return invalid_index;
}

/// Parses an age with a unit or an open end: "61 years", ">89", "90+", "90 or older". Returns empty for other text.
std::string parse_age_text(std::string_view cell) {
    const size_t begin = cell.find_first_of("0123456789");
    if (begin == std::string_view::npos) return {};
    const size_t end = std::min(cell.find_first_not_of("0123456789.", begin), cell.size());
    const std::string_view prefix = trim_whitespace(cell.substr(0, begin));
    const double age = parse_number(cell.substr(begin, end - begin)).value_or(missing);
    const auto is_age_suffix = [](const std::string& token) {
        return token == "y" || is_term("years", token) || is_term("open_interval", token);
    };
    if (std::isnan(age) || !is_one_of(prefix, {"", ">", ">=", "\u2265"}) ||
        !std::ranges::all_of(tokenise_name(cell.substr(end)), is_age_suffix))
        return {};
    return format_text("{}", prefix == ">" ? age + 1 : age);
}

/// Returns the rows that fail `is_regular`, if they are at most 5% (or one) of 10 or more values, and no spelling
/// occurs more than twice. A more frequent spelling is a level of its own.
template <class Predicate>
Indices find_stray_rows(const TextColumn& column, Predicate is_regular) {
    const Indices present = find_indices(column.cells.size(), [&](size_t row) { return !column.is_missing(row); });
    Indices rows = present;
    std::erase_if(rows, [&](size_t row) { return is_regular(column.cells[row]); });
    if (present.size() < 10 || rows.size() > std::max<size_t>(1, present.size() / 20)) return {};
    for (const size_t row : rows)
        if (std::ranges::count(column.cells, column.cells[row]) > 2) return {};
    return rows;
}
}  // namespace

TextColumn clear_missing_words(TextColumn column) {
    for (std::string& cell : column.cells)
        if (!is_missing_text(cell) && is_term("missing_value", make_name_key(cell))) cell.clear();
    return column;
}

std::string normalise_level(const std::string& variable_name, const std::string& cell) {
    const std::string name = make_name_key(variable_name);
    const std::string key = make_name_key(cell);
    if (is_one_of(name, {"sex", "gender"})) {
        if (is_one_of(key, {"f", "female", "woman"})) return "female";
        return is_one_of(key, {"m", "male", "man"}) ? "male" : cell;
    }
    const bool is_grade = name.find("grade") != std::string::npos;
    if (is_grade || name.find("stage") != std::string::npos) {
        if (is_one_of(key, {"x", "gx", "gb", "stagex", "iiinos"})) return {};
        if (const size_t stage_number = parse_stage_number(cell); stage_number != invalid_index)
            return is_grade ? format_text("G{}", stage_number) : stage_numerals[stage_number];
    }
    const std::string tnm = key.size() > 2 && (key[0] == 'p' || key[0] == 'c') ? key.substr(1) : key;
    const bool is_tnm = name.find("stage") != std::string::npos ||
                        is_one_of(tokenise_name(" x " + variable_name).back(), {"t", "n", "m"});
    if (!is_tnm || tnm.size() < 2 || std::string_view("tnm").find(tnm[0]) == std::string_view::npos) return cell;
    if (tnm[1] == 'x') return {};
    return tnm[1] >= '0' && tnm[1] <= '4' ? to_upper_case(tnm.substr(0, 2)) : tnm == "tis" ? "T0" : cell;
}

bool is_stage_level(std::string_view level) {
    return std::find(stage_numerals.begin(), stage_numerals.end(), level) != stage_numerals.end() ||
           (level.size() == 2 && std::string_view("GTNM").find(level[0]) != std::string_view::npos && level[1] >= '0' &&
            level[1] <= '4');
}

Vector parse_stage_ranks(const TextColumn& column) {
    Vector ranks;
    ranks.reserve(column.cells.size());
    for (const std::string& cell : column.cells) {
        const size_t stage_number = parse_stage_number(cell);
        ranks.push_back(stage_number == invalid_index ? missing : static_cast<double>(stage_number));
    }
    return ranks;
}

Vector parse_metastasis_ranks(const TextColumn& column) {
    Vector ranks(column.cells.size(), missing);
    for (size_t row = 0; row < ranks.size(); ++row) {
        const std::string level = column.is_missing(row) ? "" : normalise_level("m", column.cells[row]);
        if (level.empty()) continue;
        if (level != "M0" && level != "M1") return {};
        ranks[row] = level == "M1" ? 1 : 0;
    }
    return ranks;
}

Inference<CleanValues> infer_clinical_values(const std::string& variable_name, const TextColumn& column) {
    CleanValues clean{clear_missing_words(column)};
    Names& cells = clean.column.cells;
    Names evidence;
    const auto describe_changes = [&](const Names& previous, std::string_view treatment) {
        const Indices rows = find_indices(cells.size(), [&](size_t row) { return cells[row] != previous[row]; });
        Names spellings = compute_name_union(select_elements(previous, rows), {});
        for (std::string& spelling : spellings) spelling = quote_cell(spelling);
        if (!rows.empty())
            evidence.push_back(format_text("{} read as {} in {}", format_truncated_list(spellings, 3), treatment,
                                           format_count(rows.size(), "cell")));
    };
    describe_changes(column.cells, "missing");

    // Few distinct values, such as "<=65" and ">65", are age groups.
    if (has_term("age_head", tokenise_field(variable_name)) && clean.column.get_distinct_values().size() >= 8) {
        const Names previous = cells;
        for (std::string& cell : cells)
            if (std::string age = is_numeric_text(cell) ? "" : parse_age_text(cell); !age.empty())
                cell = std::move(age);
        const auto number_count = std::ranges::count_if(cells, is_numeric_text);
        if (5 * number_count < 4 * (std::ssize(cells) - std::ranges::count_if(cells, is_missing_text)))
            cells = previous;
        describe_changes(previous, "years");
    }

    const auto is_stage = [&](const std::string& cell) {
        const std::string level = normalise_level(variable_name, cell);
        return level.empty() || (is_stage_level(level) && cell != "0");
    };
    const auto is_regular = [&](const std::string& cell) { return is_numeric_text(cell) || is_stage(cell); };
    // Numbers with few distinct values are codes, among which text is one more level.
    const Names values = clean.column.get_distinct_values();
    if (values.size() >= 8 || std::ranges::count_if(values, is_stage) >= 2)
        clean.stray_rows = find_stray_rows(clean.column, is_regular);
    const Names previous = cells;
    for (const size_t row : clean.stray_rows) cells[row].clear();
    describe_changes(previous, "missing");
    return {std::move(clean), Origin::values, join_strings(evidence, "; ")};
}
}  // namespace progsig
