#include "report/exclusions.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "results/tables/study.hpp"

namespace progsig {
namespace {
bool has_digit(const std::string& token) {
    return token.find_first_of("0123456789") != std::string::npos;
}

/// Returns the grouping key of a reason: its tokens without a plural "s", and "#" for tokens with a digit.
Names make_reason_pattern(Names tokens) {
    for (std::string& token : tokens) {
        if (token.ends_with('s')) token.pop_back();
        if (has_digit(token)) token = "#";
    }
    return tokens;
}

/// Merges token `token_index` of all `reasons` into the common token, a range of counts, the plural or an ellipsis.
std::string merge_reason_tokens(const std::vector<Names>& reasons, size_t token_index) {
    Names tokens;
    for (const Names& reason : reasons) tokens.push_back(reason[token_index]);
    const auto [minimum, maximum] =
        std::ranges::minmax(tokens, {}, [](const std::string& token) { return std::pair(token.size(), token); });
    if (minimum == maximum || !has_digit(maximum)) return maximum;
    const auto is_count = [](const std::string& token) {
        return token.find_first_not_of("0123456789,") == std::string::npos;
    };
    return std::ranges::all_of(tokens, is_count) ? minimum + " to " + maximum : "…";
}
}  // namespace

Table summarise_exclusions(const Table& excluded) {
    struct Group {
        size_t first_row;
        std::vector<Names> reasons;  // tokenised
        Names names;
    };
    std::vector<Group> groups;
    std::map<Names, size_t> group_indices;
    for (size_t row = 0; row < excluded.row_count(); ++row) {
        const Names tokens = split_string(excluded.get_string(row, schema::excluded.reason), ' ');
        Names key{excluded.get_string(row, column::cohort), excluded.get_string(row, schema::excluded.kind)};
        append(key, make_reason_pattern(tokens));
        const auto [entry, inserted] = group_indices.emplace(key, groups.size());
        if (inserted) groups.push_back({row});
        groups[entry->second].reasons.push_back(tokens);
        groups[entry->second].names.push_back(excluded.get_string(row, schema::excluded.name));
    }
    TypedTable<ExclusionGroups> summary;
    for (const auto& [row, reasons, names] : groups) {
        Names tokens(reasons.front().size());
        for (size_t token_index = 0; token_index < tokens.size(); ++token_index)
            tokens[token_index] = merge_reason_tokens(reasons, token_index);
        summary.add_row({excluded.get_string(row, column::cohort), excluded.get_string(row, schema::excluded.kind),
                         join_strings(tokens, " "), names.size(), format_truncated_list(names, 3)});
    }
    return summary;
}
}  // namespace progsig
