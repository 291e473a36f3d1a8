#include "io/matrix_terms.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "core/assets.hpp"
#include "core/text.hpp"

namespace progsig {
const Names& get_matrix_terms(std::string_view category) {
    static const auto terms_by_category = [] {
        std::map<std::string, Names, std::less<>> terms;
        for (const std::string& line : split_string(get_asset("matrix-terms.tsv"), '\n'))
            if (const Names fields = split_string(line, '\t'); fields.size() == 2)
                terms[fields[0]] = split_string(fields[1], ' ');
        return terms;
    }();
    const auto entry = terms_by_category.find(category);
    if (entry == terms_by_category.end())
        throw std::logic_error("matrix-terms.tsv has no category " + std::string(category));
    return entry->second;
}

bool is_matrix_term(std::string_view category, std::string_view token) {
    return std::ranges::any_of(get_matrix_terms(category), [&](std::string_view term) {
        return term.ends_with('*') ? token.starts_with(term.substr(0, term.size() - 1)) : token == term;
    });
}

bool has_matrix_term(std::string_view category, const Names& tokens) {
    return std::ranges::any_of(tokens, [&](const std::string& token) { return is_matrix_term(category, token); });
}
}  // namespace progsig
